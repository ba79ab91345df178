import { Command } from "commander";
import type { QueryOf } from "../client/index.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { createCommand } from "./create.js";
import { filtersOf, withFilters } from "./filters.js";
import { brief, note, printList, shortTime } from "./output.js";

export function workflowsCommand(): Command {
  const list = withFilters(clientCommand("list", "list the workflows, newest first"), "created")
    .option("--status <status>", "only those with this status")
    .option("--paused-by <rail>", "only those that this guard rail has paused, such as neverRunnable")
    .option("--search <text>", "only those with this in their id, goal or labels")
    .action((flags: ClientFlags & QueryOf<"GET /v1/workflows">) =>
      printList(
        flags,
        connect(flags).workflows({
          status: flags.status,
          pausedBy: flags.pausedBy,
          search: flags.search,
          ...filtersOf(flags),
        }),
        {
          ID: ({ id }) => id,
          STATUS: ({ status, needsAttention }) => (needsAttention ? `${status}, needs attention` : status),
          SEQ: ({ seq }) => seq,
          TASKS: ({ progress }) => `${progress.completed}/${progress.total}`,
          UPDATED: ({ updatedAt }) => shortTime(updatedAt),
          GOAL: ({ goal }) => goal && brief(goal),
        },
        whenEmpty(flags),
      ),
    );

  return new Command("workflows")
    .description("list or create workflows")
    .addCommand(list, { isDefault: true })
    .addCommand(createCommand());
}

function whenEmpty(flags: QueryOf<"GET /v1/workflows">): string {
  const { status, pausedBy, search } = flags;
  if (
    Object.values<unknown>({ status, pausedBy, search, ...filtersOf(flags) }).every(
      (value) => value === undefined,
    )
  )
    return "There are no workflows. `stateboard demo` makes one.";
  return status === "failed"
    ? "No workflows match. A run that a failed task left at a dead end is paused: try --paused-by neverRunnable in place of --status."
    : "No workflows match.";
}

export function locksCommand(): Command {
  return clientCommand("locks", "list the resources that running tasks have locked")
    .argument("<workflow>")
    .action(async (id: string, flags: ClientFlags) => {
      const workflow = connect(flags).workflow(id);
      const { status, closedAt } = await workflow.call("GET W");
      if (closedAt)
        note(`The workflow is ${status}. Any locks are as they were when it closed, and block nothing.`);
      await printList(
        flags,
        workflow.locks(),
        { RESOURCE: ({ resource }) => resource, TASK: ({ task }) => task, HOLDER: ({ holder }) => holder },
        "Nothing is locked.",
      );
    });
}
