import type { Command } from "commander";
import type { Schemas, Workflow } from "../client/index.js";
import { stringifyJson } from "../kernel/json/stringify.js";
import { type ClientFlags, clientCommand, connect, wholeNumber } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { entryLines, operationText } from "./log.js";
import {
  brief,
  briefJson,
  print,
  printJson,
  printLines,
  printTable,
  printWrapped,
  shortTime,
} from "./output.js";
import { type Row, rowLines } from "./rows.js";
import { blockerRows, taskRows } from "./task-rows.js";

interface ExplainFlags extends ClientFlags {
  readonly depth?: number;
  readonly task?: string;
}

export function explainCommand(): Command {
  return clientCommand("explain", "show what an agent had seen when it made a commit, and what led to it")
    .argument("<workflow>")
    .argument("[seq]", "the commit", wholeNumber)
    .option("--depth <number>", "how many steps of causes to follow", wholeNumber)
    .option("--task <id>", "in place of one commit: this task, and each commit of it")
    .action((id: string, seq: number | undefined, flags: ExplainFlags) => {
      const { task, depth } = flags;
      if (seq !== undefined && task === undefined)
        return explainCommit(connect(flags).workflow(id), seq, flags);
      if (task !== undefined && (seq ?? depth) === undefined)
        return explainTask(connect(flags).workflow(id), task, flags);
      throw new Failure(EXIT.usage, "Give either a commit's seq, with any --depth, or --task.");
    });
}

async function explainCommit(workflow: Workflow, seq: number, { depth, json }: ExplainFlags): Promise<void> {
  const explanation = await workflow.call("GET W/explain/{seq}", { params: { seq }, query: { depth } });
  if (json) return printJson(explanation);
  const { commit, task, saw, causes, moreCauses } = explanation;
  await printWrapped([
    ...entryLines(commit),
    ...(task ? ["", `Task ${task.id}, attempt ${task.attempt}`] : []),
    "",
  ]);
  await printTable(
    saw,
    {
      SAW: ({ path }) => path,
      VERSION: ({ version, changedSince }) => (changedSince ? `${version}, changed since` : version),
      BY: ({ updatedBy }) => updatedBy,
      VALUE: ({ value }) => briefJson(value),
    },
    "The commit cites no receipt, reads or task inputs that you may see.",
  );
  await printWrapped(saw.filter(isInPart).map((seen) => `Saw only part of ${seen.path}: ${partText(seen)}`));
  await printWrapped(
    saw.flatMap(({ path, passages = [] }) =>
      passages.map(
        ({ item, version, updatedBy, value }) =>
          `Passages of ${path}${item === undefined ? "" : ` item ${item}`}, v${version} by ${updatedBy}: ${stringifyJson(value)}`,
      ),
    ),
  );
  await print("");
  await printTable(
    causes,
    {
      CAUSE: ({ seq }) => seq,
      DEPTH: ({ depth }) => depth,
      BY: ({ agent }) => agent,
      DID: ({ ops }) => brief(ops.map(operationText).join(", ")),
      REASON: ({ reason }) => reason && brief(reason),
    },
    "No earlier commit is known to have caused it.",
  );
  if (moreCauses) await print("There are more causes: explain one of these.");
}

function isInPart({ itemsLeftOut, partial }: Schemas["Seen"]): boolean {
  return itemsLeftOut !== undefined || partial === true;
}

function partText({ wholeItems = [], partial, itemsLeftOut }: Schemas["Seen"]): string {
  const whole = wholeItems.length > 0 && `items ${rangesOf(wholeItems)} whole`;
  return [whole, partial && "passages", itemsLeftOut && `${itemsLeftOut} left out`]
    .filter(Boolean)
    .join("; ");
}

/** Rising numbers, as in `1, 5-9`. */
function rangesOf(numbers: readonly number[]): string {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return starts
    .map((start, index) => (start === ends[index] ? start : [start, ends[index]].join("-")))
    .join(", ");
}

async function explainTask(workflow: Workflow, id: string, { json }: ExplainFlags): Promise<void> {
  const task = await workflow.task(id);
  const steps = await workflow.list("GET W/trace", { query: { task: id } }).all();
  // A step's operations name only fields and tasks. The audit log's name effects and approvals too.
  const entries = await workflow.audit({ task: id }).all();
  const opsAt = new Map(entries.map(({ seq, ops = [] }) => [seq, ops]));
  const approvals = await approvalsOf(workflow, task, [...opsAt.values()].flat());
  if (json) return printJson({ task, steps, approvals });
  const decisions = approvals.flatMap(({ id: approval, decisions }) =>
    decisions
      .filter(({ seq }) => !opsAt.has(seq))
      .map(({ decision: op, reason = null, ...commit }) => ({
        ...commit,
        reason,
        ops: [{ op, approval }],
        saw: [],
        causes: [],
      })),
  );
  const commits = [...steps.map((step) => ({ ...step, ops: opsAt.get(step.seq) ?? step.ops })), ...decisions];
  commits.sort((a, b) => a.seq - b.seq);
  await printLines(rowLines([...taskRows(task), ...blockerRows(task), ...commits.flatMap(stepRows)]));
}

/** Those that the task waits for, asked for or used. */
async function approvalsOf(
  workflow: Workflow,
  task: Schemas["Task"],
  ops: readonly Schemas["AuditOperation"][],
): Promise<Schemas["Approval"][]> {
  const named = ops.filter(({ op }) => op.startsWith("approval.")).map(({ approval }) => approval);
  const ids = new Set([task.approval, ...named].filter((id) => id !== undefined));
  // A task may wait for one that nobody has asked for yet.
  return ids.size === 0 ? [] : (await workflow.approvals().all()).filter(({ id }) => ids.has(id));
}

function stepRows({
  seq,
  agent,
  at,
  ops,
  reason,
  saw,
  causes,
}: Omit<Schemas["Step"], "correlationId">): Row[] {
  return [
    ["Commit", `${seq}, by ${agent} at ${shortTime(at)}`],
    ["  Did", ops.map((op) => operationText({ ...op, value: undefined })).join(", ")],
    ["  Reason", reason],
    ...saw.map((seen): Row => [
      "  Saw",
      `${seen.path}, version ${seen.version}${isInPart(seen) ? ", in part" : ""}${seen.changedSince ? ", changed since" : ""}`,
    ]),
    ["  Causes", causes.length > 0 && causes.join(", ")],
  ];
}
