import type { Command } from "commander";
import type { Schemas } from "../client/index.js";
import { clientCommand, connect } from "./connection.js";
import { type DecisionFlags, decideAbout, withConfirmation } from "./decide.js";
import { EXIT, Failure } from "./failure.js";
import { note, printJson } from "./output.js";
import type { Row } from "./rows.js";
import { fromShellWord } from "./shell-word.js";

interface PurgeFlags extends DecisionFlags {
  readonly label?: string;
  readonly cascade?: boolean;
  readonly dryRun?: boolean;
}

export function purgeCommand(): Command {
  const command = clientCommand("purge", "show what deleting workflows takes and leaves, and delete them")
    .argument("[workflow]", "the workflow's id", fromShellWord)
    .option("--label <label>", "every workflow with this label, in place of one")
    .option("--cascade", "also forks, and the memories promoted from any of them")
    .option("--dry-run", "only show it");
  return withConfirmation(command).action(async (id: string | undefined, flags: PurgeFlags) => {
    const { label, cascade = false } = flags;
    const name = id ?? label;
    if (name === undefined || (id !== undefined && label !== undefined))
      throw new Failure(EXIT.usage, "Name either a workflow or a --label.");
    const board = connect(flags);
    const purge = (dryRun?: true): Promise<Schemas["Purged"]> =>
      id === undefined
        ? board.purgeWorkflows(name, { cascade, dryRun })
        : board.workflow(id).purge({ cascade, dryRun });
    if (flags.dryRun && flags.json) return printJson(await purge(true));
    return decideAbout(flags, [id === undefined ? "Label" : "Workflow", name], async () => {
      const plan = await purge(true);
      const action = {
        question: "Delete it all, with its history? It cannot be undone.",
        async send({ dryRun }: { dryRun?: true }) {
          const reply = await purge(dryRun);
          for (const { id, reason, detail } of reply.remaining ?? [])
            if (reason === "failed") note(`${id}: ${detail}`);
          return { reply, summary: isEmpty(reply) ? "Nothing was purged." : `Purged. ${countsOf(reply)}.` };
        },
      };
      // Nobody is asked about nothing, but a script that said yes still gets its reply.
      const onlyLooks = flags.dryRun ?? (isEmpty(plan) && !flags.yes && flags.confirm === undefined);
      return { subject: planRows(plan), action: onlyLooks ? undefined : action };
    });
  });
}

function isEmpty({ purged, forgotten = 0, remaining = [] }: Schemas["Purged"]): boolean {
  return purged + forgotten + remaining.length === 0;
}

function countsOf({ purged, forgotten = 0 }: Schemas["Purged"]): string {
  return `Workflows: ${purged}, memories: ${forgotten}`;
}

function planRows(plan: Schemas["Purged"]): Row[] {
  if (isEmpty(plan)) return [["In all", "No workflow matches, so there is nothing to delete"]];
  const { workflows = [], memories = [], remaining = [], truncated } = plan;
  return [
    ...workflows.map(({ id, forkOf }): Row => [
      "Goes",
      `workflow ${id}${forkOf ? `, a fork of ${forkOf}` : ""}`,
    ]),
    ...memories.map(({ id, scope }): Row => ["Goes", `memory ${id}, in ${scope}`]),
    ...remaining.map(({ kind, id, detail }): Row => ["Remains", `${kind} ${id}. ${detail}`]),
    ["In all", countsOf(plan) + (truncated ? ". Not all are listed" : "")],
  ];
}
