import { Access } from "../access/access.js";
import { carriedPart } from "../approvals/records.js";
import type { Draft } from "../commit/draft.js";
import { kindsByName } from "../decide/registry.js";
import { effectsFeature } from "../effects/index.js";
import { effectPath, EffectAttempt, type AttemptMeta } from "../effects/records.js";
import { sizeOfField } from "../fields/reading.js";
import { Field, type FieldMeta, FieldCopy } from "../fields/records.js";
import { type Items, putWholeField, readItems } from "../fields/whole-field.js";
import { wasErased } from "../history/erase.js";
import { Origin, type OriginMeta } from "../history/origin.js";
import { requireSameShape, withRenewedExpiry } from "../history/restore.js";
import { describeBytes, limits } from "../limits.js";
import { referencedRecord } from "../references/references.js";
import { Refusal } from "../refusal.js";
import { ONLY, type RecordKind, type StateRecord, recordId, splitKey } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { stepsAfter } from "../templates/records.js";
import { migrateState } from "../templates/state.js";
import type { Step } from "../templates/steps.js";
import { Workflow } from "../workflow/records.js";
import { type CompiledSpec, loadSpec } from "../workflow/spec.js";
import { FORK_SEQ, type ForkPoint, forkRules, kindsLeftBehind, settleForkedTasks } from "./fork-rules.js";

const RECORD_OVERHEAD_BYTES = 200;

/** What a fork starts from. It is read whole beforehand, because no commit depends on two workflows. */
export interface ForkSource {
  readonly records: ReadonlyMap<RecordKind, readonly StateRecord[]>;
  readonly lists: ReadonlyMap<string, Items>;
  /** If the origin has been migrated since the point: the spec that it had then, and the steps. */
  readonly migration: { readonly spec: CompiledSpec; readonly steps: readonly Step[] } | undefined;
}

export async function readForkSource(
  present: Records,
  past: Records,
  withEffects: boolean,
): Promise<ForkSource> {
  const records = new Map<RecordKind, StateRecord[]>();
  const lists = new Map<string, Items>();
  let bytes = 0;
  for (const kind of kindsByName.values()) {
    if (kind.keep !== "both" || kindsLeftBehind.has(kind.name)) continue;
    const found: StateRecord[] = [];
    for await (const record of recordsToCopy(kind, past, withEffects ? present : undefined)) {
      const field = kind.name === Field.name ? (record as StateRecord<FieldMeta>) : undefined;
      if (field && (await wasErased(present, field.key, field.version))) continue;
      bytes +=
        RECORD_OVERHEAD_BYTES +
        record.key.length +
        (field ? sizeOfField(field) : (record.value?.length ?? 0));
      if (bytes > limits.commitBytes) {
        throw new Refusal(
          "too_large",
          `The state is over ${describeBytes(limits.commitBytes)}, which is the most that a fork copies. Compact its lists, or export and import it.`,
        );
      }
      if (field?.meta.list) lists.set(field.key, await readItems(past, field.key, field.meta.list));
      found.push(record);
    }
    records.set(kind, found);
  }
  return { records, lists, migration: await migrationSince(present, past) };
}

async function migrationSince(present: Records, past: Records): Promise<ForkSource["migration"]> {
  const [now, then] = await Promise.all([present.get(Workflow, ONLY), past.get(Workflow, ONLY)]);
  if (!then || then.meta.templateVersion === now?.meta.templateVersion) return undefined;
  const steps = await stepsAfter(present, then.meta.templateVersion);
  return { spec: await loadSpec(past, then.meta), steps: steps.map((step) => ({ ...step, seq: FORK_SEQ })) };
}

/** What was done outside is not undone by going back, so effects come from the present, or not at all. */
async function* recordsToCopy(
  kind: RecordKind,
  past: Records,
  present: Records | undefined,
): AsyncIterable<StateRecord> {
  const prefix = effectPath("");
  const isOfEffect = ({ key }: StateRecord): boolean =>
    key.startsWith(prefix) && !splitKey(key)[1]?.startsWith(carriedPart(""));
  if (effectsFeature.kinds?.includes(kind)) yield* present?.scan(kind) ?? [];
  else
    for await (const record of past.scan(kind)) if (kind !== FieldCopy || !isOfEffect(record)) yield record;
  if (kind === FieldCopy && present)
    for await (const record of present.scan(kind, { prefix })) if (isOfEffect(record)) yield record;
}

/** Fills a workflow's first commit. Each record keeps its author, and the workflow its origin's creator. */
export async function seedFork(
  draft: Draft,
  source: ForkSource,
  origin: OriginMeta,
  creator: string,
): Promise<void> {
  await draft.put(Origin, ONLY, { meta: origin }, "workflow.fork");
  await draft.put(Workflow, ONLY, { meta: { ...draft.access.workflow, creator } });
  const point = pointOf(source, draft.now);
  for (const [kind, records] of source.records) {
    for (const record of forkRules.get(kind.name)?.(records, point) ?? records) {
      const author = draft.as(record.agent);
      if (kind.name !== Field.name) await author.put(kind, record.key, record);
      else await copyField(author, record as StateRecord<FieldMeta>, source);
      // What follows from a record was copied with it, so nothing is to react.
      draft.ledger.unseen.delete(recordId(kind.name, record.key));
    }
  }
  await settleForkedTasks(draft);
  if (!source.migration) return;
  const { spec, steps } = source.migration;
  await migrateState(draft, steps, new Access(draft.state, draft.actor, draft.access.workflow, spec));
}

function pointOf({ records }: ForkSource, now: number): ForkPoint {
  const versions = new Map<string, number>();
  for (const [kind, ofKind] of records)
    for (const { key, version } of ofKind) versions.set(recordId(kind.name, key), version);
  const attempts = (records.get(EffectAttempt) ?? []) as readonly StateRecord<AttemptMeta>[];
  const opened = new Map(attempts.map(({ key, meta }) => [meta.approval, splitKey(key)[0]]));
  return {
    now,
    effectOpenedBy: (approval) => opened.get(approval),
    versionOf(reference) {
      const { kind, key } = referencedRecord(reference);
      return versions.get(recordId(kind.name, key)) ?? 0;
    },
    recordsOf: <Meta>(kind: RecordKind<Meta>) => (records.get(kind) ?? []) as readonly StateRecord<Meta>[],
  };
}

async function copyField(draft: Draft, field: StateRecord<FieldMeta>, source: ForkSource): Promise<void> {
  const rule = draft.access.spec.fields.ruleFor(field.key);
  if (rule && !source.migration) requireSameShape(rule, field);
  await putWholeField(draft, withRenewedExpiry(draft, field), source.lists.get(field.key), "fork");
}
