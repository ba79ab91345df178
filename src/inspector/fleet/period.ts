import { serverNow } from "../api/clock.js";
import { param } from "../app/route.js";

const HOUR = 3_600_000;
const INTERVALS = {
  hour: {
    length: HOUR,
    format: new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" }),
  },
  day: { length: 24 * HOUR, format: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" }) },
};
const PERIODS = [
  { name: "24 hours", interval: "hour", count: 24 },
  { name: "7 days", interval: "day", count: 7 },
  { name: "30 days", interval: "day", count: 30 },
] as const;

export const PERIOD_NAMES = PERIODS.map(({ name }) => name);

export interface Period {
  readonly name: string;
  readonly interval: keyof typeof INTERVALS;
  readonly since: string;
  readonly steps: readonly { label: string; since: string; until: string }[];
}

/** The link's period. It ends with the viewer's present hour or day. */
export function chosenPeriod(): Period {
  const { name, interval, count } = PERIODS.find(({ name }) => name === param("period")) ?? PERIODS[1];
  const { length, format } = INTERVALS[interval];
  const now = new Date(serverNow());
  const first = now.setHours(interval === "day" ? 0 : now.getHours(), 0, 0, 0) - (count - 1) * length;
  const startOf = (step: number): string => new Date(first + step * length).toISOString();
  const steps = Array.from({ length: count }, (_, step) => ({
    // Named by its middle, since a day before a change of the clocks starts an hour off midnight.
    label: format.format(first + (interval === "day" ? step + 0.5 : step) * length),
    since: startOf(step),
    until: startOf(step + 1),
  }));
  return { name, interval, since: startOf(0), steps };
}
