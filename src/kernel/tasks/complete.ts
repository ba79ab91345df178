import { z } from "zod";
import type { HeldLease } from "../access/lease.js";
import { costInput, recordCost } from "../budgets/costs.js";
import { Draft } from "../commit/draft.js";
import { nestedOperations } from "../commit/nested-operations.js";
import { defineOperation } from "../commit/operation.js";
import type { OperationInput } from "../commit/request.js";
import { findViolation } from "../commit/schema-checks.js";
import type { Json } from "../json/index.js";
import { taskLimits } from "../limits.js";
import { type MovedRead, movedReads } from "../references/moved-reads.js";
import { referenceKinds, referenceTo } from "../references/references.js";
import { Refusal, asRefusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { encodeValue } from "../values.js";
import { readable, taskReply } from "./describe.js";
import { heldShape, requireHolder } from "./holder.js";
import { heldTaskRecords, textRecords } from "./needs.js";
import { type TaskMeta, TaskPins } from "./records.js";
import { taskSchema } from "./reply-schemas.js";
import { noteOutput, spreadStaleness } from "./staleness.js";
import { endStep } from "./steps.js";
import { textOf, withText } from "./texts.js";
import { finished, saveTask } from "./transitions.js";

export const completeTask = defineOperation({
  name: "task.complete",
  description: "Finishes the task, and applies `ops` under its lease in the same commit.",
  input: {
    ...heldShape,
    result: schemas.jsonValue.optional().describe("Every member may read it."),
    ops: nestedOperations.optional(),
    ...costInput,
    acceptStale: z
      .boolean()
      .optional()
      .describe("Completes though inputs have moved. The task is marked `stale`."),
  },
  result: taskSchema.extend({ results: z.array(z.looseObject({})).describe("One for each of `ops`.") }),
  allowedWhile: "paused",
  needs: ({ task, result }) => [...heldTaskRecords(task), ...textRecords(task, { result })],
  async apply(draft, input) {
    const { task: id, result, ops = [], acceptStale } = input;
    const claimed = await requireHolder(draft, input);
    if (!acceptStale) await requireFreshInputs(draft, id, claimed.meta);
    await requireFitsSchema(draft, id, claimed.meta, result ?? null);
    const results = await applyUnder(draft, claimed.lease, ops);

    await recordCost(draft, input.cost, id);
    // One of `ops` may have changed or ended the task.
    const { meta } = await requireHolder(draft, input);
    await endStep(draft, meta);
    await saveTask(
      draft,
      id,
      finished(draft, await withText(draft, id, meta, "result", result), "completed"),
      "task.complete",
    );
    if (meta.stale) await spreadStaleness(draft, id);
    return { ...(await taskReply(draft, id)), results };
  },
});

async function applyUnder(draft: Draft, lease: HeldLease, ops: readonly OperationInput[]): Promise<object[]> {
  const holder = Object.assign(new Draft(draft.ledger, draft.actor), { lease });
  const { changes } = draft.ledger;
  // Outputs are noted for the commit's own lease. One that completes several tasks must tell theirs apart here.
  const earlier = draft.lease?.task === lease.task ? undefined : new Set(changes.values());
  const results: object[] = [];
  try {
    for (const input of ops) results.push(await holder.apply(input));
  } catch (error) {
    const refusal = asRefusal(error);
    throw refusal
      ? new Refusal(refusal.code, `ops[${results.length}]: ${refusal.detail}`, refusal.members)
      : error;
  }
  for (const change of earlier ? [...changes.values()] : []) {
    if (!earlier?.has(change) && referenceKinds.includes(change.kind))
      await noteOutput(draft, lease.task, referenceTo(change.kind, change.key));
  }
  return results;
}

async function requireFreshInputs(
  draft: Draft,
  id: string,
  { stale, staleCauses = [] }: TaskMeta,
): Promise<void> {
  if (!stale) return;
  const { pins = [], migrated = [] } = (await draft.state.get(TaskPins, id))?.meta ?? {};
  const pathsNow = new Map(migrated);
  const reads = pins.map(([path, version]) => [pathsNow.get(path) ?? path, version] as const);
  const all = await movedReads(draft.before, Object.fromEntries(reads));
  const reopened = staleCauses.flatMap((cause) => (cause.reopened ? (cause.task ?? []) : []));
  if (all.length + reopened.length === 0) return;
  const visible = new Set(
    await readable(
      draft.access,
      all.map(({ path }) => path),
    ),
  );
  const moved = all.filter(({ path }) => visible.has(path)).slice(0, taskLimits.blockersShown);
  const hidden = all.filter(({ path }) => !visible.has(path));
  const named = [
    ...moved.map(describeMove),
    ...reopened.map((task) => `the dependency ${quote(task)} (reopened)`),
    ...new Set(
      hidden.map(
        ({ path }) =>
          `an input that ${pathsNow.get(path) === null ? "a migration deleted" : "you may not read"}`,
      ),
    ),
  ];
  throw new Refusal(
    "stale_inputs",
    `Changed since task ${quote(id)} was claimed: ${named.join(", ")}. Release it and claim it again, or send \`acceptStale: true\`.`,
    { task: id, ...(moved[0] && { path: moved[0].path }), moved, reopened },
  );
}

function describeMove({ path, version }: MovedRead): string {
  return `${quote(path)} (now ${version === 0 ? "absent" : `version ${version}`})`;
}

async function requireFitsSchema(draft: Draft, id: string, meta: TaskMeta, result: Json): Promise<void> {
  const schema = await textOf(draft.state, id, meta, "outputSchema");
  if (schema === undefined) return;
  const violation = await findViolation(
    draft,
    schema,
    result,
    encodeValue(result, `The result of task ${quote(id)}`),
  );
  if (violation === undefined) return;
  throw new Refusal(
    "schema_violation",
    `The result of task ${quote(id)} does not fit its outputSchema: ${violation}`,
    { task: id },
  );
}
