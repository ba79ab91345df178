import type { Period } from "../../store/memories/filter.js";
import { MONTHS, type WrittenDate, datesIn, plainForm } from "../../views/search/dates.js";

const DAY = 86_400_000;
const WEEK = 7 * DAY;
const ALL_TIME = 8.64e15;
/** A date with no year is that date in each of so many years, up to the next. */
const YEARS_TRIED = 20;
const MOST_MENTIONS = 4;

const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const DAYS_BACK = {
  today: 0,
  heute: 0,
  今天: 0,
  yesterday: 1,
  gestern: 1,
  昨天: 1,
  vorgestern: 2,
  tomorrow: -1,
};
const UNIT_DAYS = { day: 1, week: 7, month: 30.44, year: 365.25 };
/** The first month of each, north of the equator. */
const SEASONS = { spring: 3, summer: 6, autumn: 9, fall: 9, winter: 12 };

const anyKey = (table: object): string => Object.keys(table).join("|");
const COUNT = String.raw`\d{1,3}|an?|a few|a couple of|${NUMBERS.join("|")}`;
const RELATIVE_YEAR = `(?:(?:last|this) year|(?:${COUNT}) years? ago)`;
const THEN_RELATIVE_YEAR = `,? (?:of )?${RELATIVE_YEAR}`;
const pattern = (source: string): RegExp => new RegExp(String.raw`(?<![a-z\d])(?:${source})(?![a-z\d])`, "g");

/** Where the question names a time, and the periods that it can mean. */
interface Mention {
  readonly start: number;
  readonly end: number;
  readonly periods: readonly Period[];
}

type Reader = (parts: string[], now: number) => Period[];

const days = (since: number, count = 1): Period => ({ since, until: since + count * DAY });
const months = (year: number, first: number, count = 1): Period => ({
  since: Date.UTC(year, first - 1),
  until: Date.UTC(year, first - 1 + count),
});
const midnight = (time: number): number => Math.floor(time / DAY) * DAY;
const yearOf = (time: number): number => new Date(time).getUTCFullYear();
const monthOf = (time: number): number => new Date(time).getUTCMonth() + 1;
const lookUp = (table: Record<string, number>, key = ""): number => table[key] ?? 0;

function countOf(word = "a"): number {
  if (word.startsWith("a ")) return word === "a few" ? 3 : 2;
  return Number(word) || Math.max(NUMBERS.indexOf(word), 1);
}

/** The start of the last such weekday, up to and including the day of `time`. Sunday is 0. */
function latestWeekday(weekday: number, time: number): number {
  return midnight(time) - ((new Date(time).getUTCDay() - weekday + 7) % 7) * DAY;
}

function inYears(year: number | undefined, now: number, period: (year: number) => Period): Period[] {
  return year
    ? [period(year)]
    : Array.from({ length: YEARS_TRIED }, (_, back) => period(yearOf(now) + 1 - back));
}

/** The day, week, month or year of the calendar that is `back` before the present one. */
function calendar(unit: string, back: number, now: number): Period {
  if (unit === "day") return days(midnight(now) - back * DAY);
  if (unit === "week") return days(latestWeekday(1, now) - back * WEEK, 7);
  return unit === "month" ? months(yearOf(now), monthOf(now) - back) : months(yearOf(now) - back, 1, 12);
}

/** Times that `datesIn` does not find, the fuller forms first. */
const FORMS: readonly (readonly [RegExp, Reader])[] = [
  [
    pattern(
      String.raw`(?:(?<=\b(?:in|during|over|the|early|late) )|(last|this) |(?=\w+(?:,? (?:of )?\d{4}|${THEN_RELATIVE_YEAR})))(${anyKey(SEASONS)})(?:,? (?:of )?(\d{4}))?`,
    ),
    ([which, season, year], now) => {
      const all = inYears(Number(year), now, (each) => months(each, lookUp(SEASONS, season), 3));
      if (which === "this") return all.filter(({ since }) => since <= now + 90 * DAY).slice(0, 1);
      return which === "last" ? all.filter(({ until }) => until <= now).slice(0, 1) : all;
    },
  ],
  [
    pattern(String.raw`q([1-4]) (?:of )?(\d{4})`),
    ([quarter, year]) => [months(Number(year), 3 * Number(quarter) - 2, 3)],
  ],
  [
    // Alone, may and march are verbs.
    pattern(
      String.raw`(?:(?<=\b(?:in|im|en|em|of|during|since|until|before|after|between|from|(?:between|from) \w+ (?:and|to)|last|this|early|late|mid)[ -])|(?=\w+${THEN_RELATIVE_YEAR}))(${[...MONTHS.keys()].join("|")})`,
    ),
    ([name = ""], now) => inYears(undefined, now, (year) => months(year, MONTHS.get(name) ?? 1)),
  ],
  [pattern(String.raw`(?<![-#.:/])((?:19|20)\d\d)(?![-.:/]\d)`), ([year]) => [months(Number(year), 1, 12)]],
  [pattern("day before yesterday"), (_, now) => [calendar("day", 2, now)]],
  [pattern(`(${anyKey(DAYS_BACK)})`), ([word], now) => [calendar("day", lookUp(DAYS_BACK, word), now)]],
  [pattern("last night"), (_, now) => [calendar("day", 1, now)]],
  [
    pattern(`(${COUNT}) (${anyKey(UNIT_DAYS)})s? ago`),
    ([count, unit = ""], now) => [calendar(unit, countOf(count), now)],
  ],
  [
    pattern(`(?:the last|past) (?:(${COUNT}|few) )?(${anyKey(UNIT_DAYS)})s?(?! of| before)`),
    ([count, unit], now) => [
      { since: now - countOf(count === "few" ? "3" : count) * lookUp(UNIT_DAYS, unit) * DAY, until: now + 1 },
    ],
  ],
  [
    pattern("(last|this) (week|month|year)(?! of| before)"),
    ([which, unit = ""], now) => [calendar(unit, which === "last" ? 1 : 0, now)],
  ],
  [pattern("last weekend(?! of| before)"), (_, now) => [days(latestWeekday(6, now - 2 * DAY), 2)]],
  [
    pattern(`(?:last|on) (${WEEKDAYS.join("|")})(?!,? (?:before|after|the|\\d))`),
    ([name = ""], now) => [days(latestWeekday(WEEKDAYS.indexOf(name), now - DAY))],
  ],
];

const PARTS = {
  first: 0,
  second: 1,
  third: 2,
  fourth: 3,
  early: 0,
  beginning: 0,
  start: 0,
  mid: 1,
  middle: 1,
  late: 2,
  end: 2,
};

/** Words before a time that narrow or move it. The first that fits counts. */
const QUALIFIERS: readonly (readonly [RegExp, (parts: string[], period: Period) => Period])[] = [
  [
    /\b(first|second|third|fourth|last) week(?:end)? (?:of|in) $/,
    ([which], { since, until }) =>
      days(which === "last" ? until - WEEK : since + lookUp(PARTS, which) * WEEK, 7),
  ],
  [
    /\b(early|beginning|start|mid|middle|late|end)(?: of)?[ -]$/,
    ([which], { since, until }) => {
      const third = (until - since) / 3;
      return days(since + lookUp(PARTS, which) * third, third / DAY);
    },
  ],
  [
    new RegExp(
      String.raw`\b(?:(${COUNT}) )?(${anyKey(UNIT_DAYS)}|weekend|${WEEKDAYS.join("|")})s? (before|prior to|after) (?:the )?$`,
    ),
    ([count, unit, side], { since, until }) => {
      const span = countOf(count) * (lookUp(UNIT_DAYS, unit) || 7);
      return days(side === "after" ? until : since - span * DAY, span);
    },
  ],
  [/\b(?:before|prior to) (?:the )?$/, (_, { since }) => ({ since: -ALL_TIME, until: since })],
  [/\buntil (?:the )?$/, (_, { until }) => ({ since: -ALL_TIME, until })],
  [/\bafter (?:the )?$/, (_, { until }) => ({ since: until, until: ALL_TIME })],
  [/\bsince (?:the )?$/, (_, { since }) => ({ since, until: ALL_TIME })],
];

/** The times that a question names, in UTC. "Yesterday" and the like count from `now`. */
export function periodsIn(question: string, now: number): Period[] {
  const text = plainForm(question);
  const mentions = mentionsIn(text, now);
  return mentions
    .flatMap((mention, index) => {
      const before = text.slice(Math.max(mention.start - 40, 0), mention.start);
      const next = mentions[index + 1];
      const opensRange =
        next &&
        /\b(?:between|from) (?:the )?$/.test(before) &&
        /^ (?:and|to|until) (?:the )?$/.test(text.slice(mention.end, next.start));
      const periods = opensRange ? spanning(mention.periods, next.periods) : mention.periods;
      for (const [form, apply] of QUALIFIERS) {
        const parts = form.exec(before)?.slice(1);
        if (!parts) continue;
        const moved = periods.map((period) => apply(parts, period));
        // "Since March" means the latest March, where "early March" can be any.
        const isOpen = moved.some(({ since, until }) => until - since > ALL_TIME / 2);
        return isOpen && periods.length > 1
          ? moved.filter((_, at) => (periods[at]?.since ?? 0) <= now).slice(0, 1)
          : moved;
      }
      return periods;
    })
    .map(({ since, until }) => ({ since: Math.round(since), until: Math.round(until) }));
}

function mentionsIn(text: string, now: number): readonly Mention[] {
  const mentions: Mention[] = datesIn(text).map((date) => ({ ...date, periods: periodsOfDate(date, now) }));
  for (const [form, read] of FORMS) {
    for (const match of text.matchAll(form)) {
      const [start, end] = [match.index, match.index + match[0].length];
      if (mentions.some((other) => other.start < end && start < other.end)) continue;
      mentions.push({ start, end, periods: read(match.slice(1), now) });
    }
  }
  return joinYear(text, mentions.sort((a, b) => a.start - b.start).slice(0, MOST_MENTIONS));
}

const IS_RELATIVE_YEAR = new RegExp(`^${RELATIVE_YEAR}$`);
/** What can stand between two parts of one time. */
const WITHIN_A_TIME =
  /^,? (?:(?:of|in|on|at|during|from|between|the|early|mid|late|start|beginning|middle|end)[ -])*$/;

/** "July last year" and "last year in July" name one time, and not each July beside a whole year. */
function joinYear(text: string, mentions: readonly Mention[]): readonly Mention[] {
  const lacksYear = (mention: Mention): boolean => mention.periods.length === YEARS_TRIED;
  const adjoin = (a: Mention, b: Mention): boolean =>
    WITHIN_A_TIME.test(text.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)));
  const year = mentions.find(
    (mention) =>
      IS_RELATIVE_YEAR.test(text.slice(mention.start, mention.end)) &&
      mentions.some((other) => lacksYear(other) && adjoin(mention, other)),
  );
  const [whole] = year?.periods ?? [];
  if (!whole) return mentions;
  const isInYear = ({ since }: Period): boolean => yearOf(since) === yearOf(whole.since);
  return mentions
    .filter((mention) => mention !== year)
    .map((mention) =>
      lacksYear(mention) ? { ...mention, periods: mention.periods.filter(isInYear) } : mention,
    );
}

function periodsOfDate({ year, month, day }: WrittenDate, now: number): Period[] {
  return inYears(year, now, (each) => (day ? days(Date.UTC(each, month - 1, day)) : months(each, month)));
}

/** From the nearest start before each end. Periods of several years are latest first. */
function spanning(starts: readonly Period[], ends: readonly Period[]): Period[] {
  return ends.flatMap(({ until }) => {
    const start = starts.find(({ since }) => since < until);
    return start && (starts.length > 1 || ends.length === 1 || until - start.since < 366 * DAY)
      ? { since: start.since, until }
      : [];
  });
}

/** People tell of a thing in the days after it, and seldom long before. */
const HALF_LIFE = { before: DAY, after: WEEK };
const HALF_LIVES = 3;

/** 1 within a period. Outside it starts from a half, and falls with the distance. */
export function closeness(time: number, periods: readonly Period[]): number {
  return periods.reduce((most, { since, until }) => {
    if (time >= since && time < until) return 1;
    const halvings = time < since ? (since - time) / HALF_LIFE.before : (time - until) / HALF_LIFE.after;
    return halvings > HALF_LIVES ? most : Math.max(most, 0.5 ** (1 + halvings));
  }, 0);
}

/** All the time in which `closeness` is above 0. */
export function widened({ since, until }: Period): Period {
  return { since: since - HALF_LIVES * HALF_LIFE.before, until: until + HALF_LIVES * HALF_LIFE.after };
}
