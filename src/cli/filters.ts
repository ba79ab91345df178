import { type Command, InvalidArgumentError } from "commander";

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

export interface FilterFlags {
  readonly label?: string | undefined;
  readonly template?: string | undefined;
  readonly templateVersion?: number | undefined;
  readonly since?: string | undefined;
  readonly until?: string | undefined;
}

/** `today` and a date start at local midnight. Anything else is for the server to judge. */
function parseTime(text: string): string {
  const [, count, unit = ""] = /^(\d+)([mhd])$/.exec(text) ?? [];
  let time: Date;
  if (count !== undefined) time = new Date(Date.now() - Number(count) * (UNIT_MS[unit] ?? 0));
  else if (text === "today") time = new Date(new Date().setHours(0, 0, 0, 0));
  else if (/^\d{4}-\d\d-\d\d$/.test(text)) time = new Date(`${text}T00:00`);
  else if (/^\d{4}-/.test(text)) return text;
  else time = new Date(NaN);
  if (Number.isNaN(time.getTime()))
    throw new InvalidArgumentError(
      "Write today, 30m, 24h, 7d, a date such as 2030-01-31, or an RFC 3339 time.",
    );
  return time.toISOString();
}

/** The options of every command that spans workflows. `happened` says what `--since` and `--until` are about. */
export function withFilters(command: Command, happened: string): Command {
  return command
    .option("--label <label>", "only workflows with this label")
    .option("--template <name>", "only workflows of this template")
    .option("--template-version <number>", "only workflows on this version of their template")
    .option(
      "--since <time>",
      `only those ${happened} since: today, 30m, 24h, 7d, a date or a time`,
      parseTime,
    )
    .option("--until <time>", `only those ${happened} before`, parseTime);
}

export function filtersOf({ label, template, templateVersion, since, until }: FilterFlags): FilterFlags {
  return { label, template, templateVersion, since, until };
}
