import type { Draft } from "../commit/draft.js";
import { removeField } from "../fields/expiry.js";
import { sizeOfField } from "../fields/reading.js";
import { Field, type FieldMeta } from "../fields/records.js";
import { putWholeField } from "../fields/whole-field.js";
import { describeBytes, limits } from "../limits.js";
import { Refusal } from "../refusal.js";
import type { StateRecord } from "../state/records.js";
import type { FieldRule } from "../workflow/field-rules.js";
import type { CompiledSpec } from "../workflow/spec.js";
import type { Misfits } from "./misfits.js";
import { recordMoves } from "./records.js";
import { type Step, changeOfPath } from "./steps.js";
import { type MigratedField, holdsAlready, migrateField } from "./values.js";

export const MIGRATE = "migrate";
export const COLLISION = "Another field would end up at the same path. Delete one of the two.";

/** By old path, the version that each rewritten, moved or deleted field had. */
export type Rewritten = ReadonlyMap<string, number>;

/** Applies the steps to the draft's fields, and checks them against its spec, which follows `oldSpec`. */
export async function migrateFields(
  draft: Draft,
  steps: readonly Step[],
  oldSpec: CompiledSpec,
  misfits: Misfits,
): Promise<Rewritten> {
  const { state, access } = draft;
  const sources = new Map<string, string>();
  const changed: { old: StateRecord<FieldMeta>; next?: MigratedField }[] = [];
  let bytes = 0;
  for await (const old of state.scan(Field)) {
    await draft.yieldIfBusy();
    const change = changeOfPath(steps, old.key);
    const { to, patches } = change ?? { to: old.key, patches: [] };
    if (to === undefined) {
      changed.push({ old: { ...old, value: undefined } });
      continue;
    }
    const rival = sources.get(to);
    if (rival !== undefined) for (const path of [rival, old.key]) misfits.add(path, COLLISION);
    sources.set(to, old.key);
    if (!change && checksAlike(oldSpec.fields.ruleFor(to), access.spec.fields.ruleFor(to))) continue;
    bytes = countBytes(bytes, old);
    const next = await misfits.catching(old.key, migrateField(draft, state, old, to, patches));
    if (next && change && !(await holdsAlready(state, old, next))) changed.push({ old, next });
  }
  // All leave before any arrives, since one may take another's path.
  for (const { old, next } of changed)
    if (next?.field.key !== old.key) await removeField(draft, old, MIGRATE);
  for (const { old, next } of changed) {
    if (!next) continue;
    // Its author stays, and so may go on replacing it without a version.
    await putWholeField(draft.as(old.agent), next.field, next.items, MIGRATE);
    await recordMoves(draft, changeOfPath(steps, old.key)?.moves ?? []);
  }
  return new Map(changed.map(({ old }) => [old.key, old.version]));
}

function checksAlike(a: FieldRule | undefined, b: FieldRule | undefined): boolean {
  return a?.reducer === b?.reducer && a?.schemaText === b?.schemaText && a?.source.key === b?.source.key;
}

/** Before the field is loaded, so that memory is bounded too. */
export function countBytes(soFar: number, field: StateRecord<FieldMeta>): number {
  const bytes = soFar + sizeOfField(field);
  if (bytes <= limits.commitBytes) return bytes;
  throw new Refusal(
    "too_large",
    `A migration rewrites or checks at most ${describeBytes(limits.commitBytes)} of a workflow's values. ` +
      "Compact its lists, or migrate it a version at a time.",
  );
}
