import type { Command } from "commander";
import type { ItemOf, QueryOf } from "../client/index.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { filtersOf, withFilters } from "./filters.js";
import { type Columns, brief, printList, shortTime } from "./output.js";
import { assigneeText, attemptText } from "./task-rows.js";

const NONE = "There are no such tasks.";

const columns: Columns<ItemOf<"GET W/tasks">> = {
  ID: ({ id }) => id,
  STATUS: ({ status, stale }) => (stale ? `${status}, stale` : status),
  AGENT: ({ holder, finishedBy }) => holder ?? finishedBy,
  ATTEMPT: attemptText,
};

export function tasksCommand(): Command {
  return withFilters(
    clientCommand("tasks", "list the tasks of one workflow, or of all"),
    "finished or changed",
  )
    .argument("[workflow]")
    .option("--status <status>", "only those with this status")
    .option("--task <id>", "only those with this id")
    .action((id: string | undefined, flags: ClientFlags & QueryOf<"GET /v1/tasks">) => {
      const { status, task } = flags;
      const filters = { task, ...filtersOf(flags) };
      if (id === undefined)
        return printList(
          flags,
          connect(flags).tasks({ status, ...filters }),
          {
            WORKFLOW: ({ workflow }) => workflow,
            ...columns,
            TIME: ({ finishedAt, updatedAt }) => shortTime(finishedAt ?? updatedAt),
            "LAST ERROR": ({ errors = [] }) => errors.map(({ message }) => brief(message)).at(-1),
          },
          NONE,
        );
      if (Object.values<unknown>(filters).some((value) => value !== undefined))
        throw new Failure(
          EXIT.usage,
          "One workflow's tasks take only --status. Leave out the workflow to search all.",
        );
      return printList(
        flags,
        connect(flags).workflow(id).tasks({ status }),
        {
          ...columns,
          TITLE: ({ title }) => title && brief(title),
          "WAITS FOR": ({ status, assignee, blockers = [] }) =>
            status === "ready"
              ? `a claim by ${assigneeText({ assignee })}`
              : blockers[0] && brief(blockers[0].detail),
        },
        NONE,
      );
    });
}
