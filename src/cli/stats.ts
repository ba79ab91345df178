import { type Command, Option } from "commander";
import type { QueryOf } from "../client/index.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { amountsText } from "./cost.js";
import { filtersOf, withFilters } from "./filters.js";
import { printList, shortTime } from "./output.js";

/** Each page is summed up anew. */
const ROWS_PER_PAGE = 1000;

export function statsCommand(): Command {
  return withFilters(
    clientCommand("stats", "sum up outcomes, costs and durations across workflows"),
    "created",
  )
    .option("--by <what>", "a row for each template, task, agent or label:KEY", "template")
    .addOption(new Option("--interval <length>", "also a row for each").choices(["hour", "day"]))
    .option("--status <status>", "only workflows with this status")
    .action((flags: ClientFlags & QueryOf<"GET /v1/stats">) => {
      const { by = "", interval, status } = flags;
      const secondsText = (seconds: number | null) => (seconds === null ? null : `${seconds.toFixed(1)}s`);
      return printList(
        flags,
        connect(flags).stats({ by, interval, status, limit: ROWS_PER_PAGE, ...filtersOf(flags) }),
        {
          ...(interval && { START: ({ start }) => shortTime(start) }),
          [by.toUpperCase()]: ({ key }) => key,
          WORKFLOWS: ({ workflows }) => amountsText(workflows),
          TASKS: ({ tasks }) => amountsText(tasks),
          SPENT: ({ spent }) => amountsText(spent),
          P50: ({ durationSeconds }) => secondsText(durationSeconds.p50),
          P95: ({ durationSeconds }) => secondsText(durationSeconds.p95),
        },
        "There are no such workflows.",
      );
    });
}
