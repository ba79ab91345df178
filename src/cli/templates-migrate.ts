import { setTimeout } from "node:timers/promises";
import { type Command, Option } from "commander";
import { type Schemas, type Stateboard, isStateboardError } from "../client/index.js";
import { type ClientFlags, clientCommand, connect, repeated, wholeNumber } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { print, printJson, printLines } from "./output.js";

const POLL_MILLISECONDS = 250;

type Job = Schemas["MigrationJob"];
type Problems = { path: string; detail?: string }[];

interface MigrateFlags extends ClientFlags {
  readonly to?: number;
  readonly label?: string[];
  readonly workflow?: string;
  readonly dryRun?: boolean;
}

export function migrateWorkflowsCommand(): Command {
  return clientCommand(
    "migrate",
    "move a template's open workflows to a later version, and wait for the result",
  )
    .argument("<name>")
    .option("--to <version>", "the latest by default", wholeNumber)
    .option("--label <label>", "only those with this label; repeat it for more", repeated)
    .addOption(
      new Option(
        "--workflow <id>",
        "only this one, with the cause for each field that does not fit",
      ).conflicts("label"),
    )
    .option("--dry-run", "change nothing, and say what would be refused and who could then read more")
    .action(async (name: string, flags: MigrateFlags) => {
      const board = connect(flags);
      if (flags.workflow !== undefined) return migrateOne(board, name, flags.workflow, flags);
      const { to: templateVersion, label: labels, dryRun } = flags;
      const { job } = await board.templates.migrate(name, { templateVersion, labels, dryRun });
      if (!flags.json) await print(`Started ${job}. It goes on if you stop waiting.`);
      return reportJob(board, job, flags);
    });
}

export function jobCommand(): Command {
  return clientCommand("job", "wait for a migration that was started earlier, and print its result")
    .argument("<job>")
    .action((job: string, flags: ClientFlags) => reportJob(connect(flags), job, flags));
}

async function migrateOne(
  board: Stateboard,
  name: string,
  id: string,
  { to, dryRun, json }: MigrateFlags,
): Promise<void> {
  const workflow = board.workflow(id);
  if ((await workflow.call("GET W")).template !== name)
    throw new Failure(EXIT.usage, `${id} was not started from the template ${name}.`);
  const result = await workflow.migrate({ templateVersion: to, dryRun }).catch(async (error: unknown) => {
    const problems = (isStateboardError(error) ? error.problem?.problems : undefined) as Problems | undefined;
    if (json && problems) await printJson({ problems });
    else
      await printLines(
        (problems ?? []).map(({ path, detail = "You may not read it." }) => `${path}: ${detail}`),
      );
    throw error;
  });
  if (json) return printJson(result);
  const { from, templateVersion } = result;
  if (from === templateVersion) return print(`${id} is on version ${from} already.`);
  await print(`${dryRun ? "Would migrate" : "Migrated"} ${id} from version ${from} to ${templateVersion}.`);
  return printLines(effectsOf({ ...result, workflow: id }));
}

async function reportJob(board: Stateboard, id: string, { json }: ClientFlags): Promise<void> {
  let job: Job;
  while ((job = await board.templates.job(id)).status === "running") await setTimeout(POLL_MILLISECONDS);
  while (job.next !== null) {
    const { refused, affected, next } = await board.templates.job(id, { after: job.next });
    job = { ...job, refused: [...job.refused, ...refused], affected: [...job.affected, ...affected], next };
  }
  const { migrated, refusedCount, templateVersion, dryRun } = job;
  if (json) await printJson(job);
  else
    await printLines([
      `${dryRun ? "Would migrate" : "Migrated"} ${migrated} to version ${templateVersion}, and ${dryRun ? "refuse" : "refused"} ${refusedCount}.`,
      // Most workflows have the same warnings.
      ...new Set(job.affected.flatMap((each) => [...effectsOf(each)])),
      ...job.refused.map(
        ({ workflow, paths, detail }) =>
          `${workflow}: refused: ${paths ? `${paths.join(", ")} would not fit` : detail}`,
      ),
    ]);
  if (refusedCount > 0)
    throw new Failure(
      EXIT.failed,
      "Those that are refused stay on their version. For one's causes, add --workflow ID --dry-run.",
    );
}

const LISTS = {
  newMembers: "new members",
  staleTasks: "running tasks that go stale",
  staleApprovals: "approvals that go stale",
  expiredProposals: "proposals that expire",
  keptEdits: "edits of its spec that stay",
  replacedEdits: "edits of its spec that the template replaces",
} as const;

function* effectsOf({
  workflow,
  widens = [],
  mayWidenMore,
  warnings = [],
  ...lists
}: Job["affected"][number]): Generator<string> {
  for (const warning of warnings) yield `Warning: ${warning}`;
  for (const { path, movedTo, agents } of widens)
    yield `${workflow}: ${agents.join(", ")} could then read more of ${path}${movedTo ? `, at ${movedTo}` : " or its history"}`;
  if (mayWidenMore) yield `${workflow}: more may become readable than could be checked`;
  for (const [member, words] of Object.entries(LISTS)) {
    const names = lists[member as keyof typeof LISTS] ?? [];
    if (names.length > 0) yield `${workflow}: ${words}: ${names.join(", ")}`;
  }
}
