import { fold } from "./words.js";

/** A day or a month that a text names. Months count from 1. */
export interface WrittenDate {
  readonly year: number | undefined;
  readonly month: number;
  readonly day: number | undefined;
  /** Where it stands in `plainForm(text)`. */
  readonly start: number;
  readonly end: number;
}

const LOCALES = "en de fr es it pt nl sv da nb fi tr ro hu cs sl ru".split(" ");

export const plainForm = (text: string): string => fold(text.normalize("NFKC").toLowerCase());

/** Each month's names, alone and as they are inflected in a date, and their short forms in English. */
export const MONTHS: ReadonlyMap<string, number> = new Map([
  ["sept", 9],
  ...[
    ...LOCALES.flatMap((locale) => [
      new Intl.DateTimeFormat(locale, { month: "long", timeZone: "UTC" }),
      new Intl.DateTimeFormat(locale, { month: "long", day: "numeric", timeZone: "UTC" }),
    ]),
    new Intl.DateTimeFormat("en", { month: "short", timeZone: "UTC" }),
  ].flatMap((format) =>
    Array.from({ length: 12 }, (_, index) => {
      const name = format.formatToParts(Date.UTC(2000, index)).find(({ type }) => type === "month");
      return [plainForm(name?.value ?? ""), index + 1] as const;
    }),
  ),
]);

const NAME = String.raw`(?<!\p{L})(?<month>${[...MONTHS.keys()].join("|")})(?!\p{L})\.?`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th|er)?`;
const YEAR = String.raw`(?<year>[12]\d{3})`;
const THEN_YEAR = String.raw`(?:, ?| | of | de )${YEAR}`;

/** The fuller forms first, since a part of a text is one date at most. */
const FORMS = [
  String.raw`${YEAR}[-/.](?<month>\d\d?)[-/.]${DAY}`,
  String.raw`(?:${YEAR} ?[年년] ?)?(?<month>\d\d?) ?[月월](?: ?${DAY} ?[日号일])?`,
  String.raw`${DAY}\.(?<month>\d\d?)\.${YEAR}`,
  String.raw`${DAY}/(?<month>\d\d?)/${YEAR}`,
  String.raw`${DAY}(?:\. ?| |-| of | de )${NAME}(?:, ?| |-| of | de )${YEAR}`,
  String.raw`${NAME} (?:the )?${DAY}(?!\p{L})(?:${THEN_YEAR})?`,
  String.raw`${DAY}(?:\. ?| | of | de )${NAME}`,
  String.raw`${NAME}${THEN_YEAR}`,
  String.raw`${YEAR}-(?<month>\d\d)(?!-)`,
].map((form) => new RegExp(String.raw`(?<!\d)${form}(?!\d)`, "gu"));

/** 2026-03-01, 1 March 2026, March 1st, 1.3.2026, March 2026 or 2026年3月1日. 1/3/2026 is read both ways. */
export function datesIn(text: string): WrittenDate[] {
  // Every form has a number that starts a word.
  if (!/(?<![a-zA-Z\d])\p{Nd}/u.test(text)) return [];
  let rest = plainForm(text);
  const dates: WrittenDate[] = [];
  for (const form of FORMS) {
    for (const { 0: written, index: start, groups = {} } of rest.matchAll(form)) {
      const [year, day] = [groups.year, groups.day].map((part) => (part ? Number(part) : undefined));
      const month = MONTHS.get(groups.month ?? "") ?? Number(groups.month);
      const date = { year, month, day, start, end: start + written.length };
      dates.push(date);
      if (/^\d\d?\//.test(written) && day && day !== month) dates.push({ ...date, month: day, day: month });
    }
    rest = rest.replace(form, (written) => "\n".repeat(written.length));
  }
  return dates.filter(({ month, day = 1 }) => month >= 1 && month <= 12 && day >= 1 && day <= 31);
}

/** The same terms however the date is written: the most exact first. */
export function termsOfDate({ year, month, day }: WrittenDate): string[] {
  const ofDay = day === undefined ? [] : [`@${month}-${day}`];
  if (year === undefined) return ofDay;
  return day === undefined
    ? [`@${year}-${month}`]
    : [`@${year}-${month}-${day}`, ...ofDay, `@${year}-${month}`];
}
