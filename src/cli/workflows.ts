import { Command } from "commander";
import type { QueryOf, ReplyOf } from "../client/index.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { filtersOf, withFilters } from "./filters.js";
import { nameOf, readText } from "./input.js";
import { brief, note, print, printJson, printList, shortTime } from "./output.js";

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
        "There are no workflows. `stateboard demo` makes one.",
      ),
    );

  const create = clientCommand("create", "create a workflow from a spec, and print its id")
    .argument("<file>", "the spec, in JSON or YAML; - is stdin")
    .action(async (file: string, flags: ClientFlags) => {
      const board = connect(flags);
      const spec = await readText(file);
      // The server takes no body as the default spec, which admits every agent.
      if (spec.trim() === "")
        throw new Failure(EXIT.usage, `${nameOf(file)} is empty. Write a spec, or {} for the default one.`);
      const request = { rawBody: spec, contentType: "text/plain" };
      const created = (await board.send("POST /v1/workflows", request)) as ReplyOf<"POST /v1/workflows">;
      await (flags.json ? printJson(created) : print(created.id));
    });

  return new Command("workflows")
    .description("list or create workflows")
    .addCommand(list, { isDefault: true })
    .addCommand(create);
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
