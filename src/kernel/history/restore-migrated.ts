import type { Draft } from "../commit/draft.js";
import { fieldsUnder } from "../fields/reading.js";
import { Field } from "../fields/records.js";
import { isUnderPrefix } from "../names.js";
import type { Records } from "../state/snapshot.js";
import { COLLISION, countBytes } from "../templates/fields.js";
import { Misfits } from "../templates/misfits.js";
import { type PathMove, type Step, changeOfPath } from "../templates/steps.js";
import { type MigratedField, holdsAlready, migrateField } from "../templates/values.js";
import type { ChangedField } from "./changed-fields.js";
import { wasErased } from "./erase.js";

export interface FieldToRestore extends ChangedField {
  /** What the steps make of `after`, if any concerns it. */
  readonly migrated?: MigratedField & { readonly moves: readonly PathMove[] };
}

/** How the present fields differ from those of `past`, once the steps since then are applied to those. */
export async function changesSinceMigrated(
  draft: Draft,
  past: Records,
  steps: readonly Step[],
  prefix = "",
): Promise<FieldToRestore[]> {
  const { state } = draft;
  const misfits = new Misfits(draft, draft.access);
  const paths = new Set<string>();
  const changes: FieldToRestore[] = [];
  let bytes = 0;
  for await (const after of past.scan(Field)) {
    const change = changeOfPath(steps, after.key);
    const path = change ? change.to : after.key;
    if (path === undefined || !isUnderPrefix(path, prefix)) continue;
    if (paths.has(path)) misfits.add(path, COLLISION);
    paths.add(path);
    const before = await state.get(Field, path);
    if (!change && before?.version === after.version) continue;
    if (await wasErased(state, after.key, after.version)) {
      changes.push({ path, before, after });
      continue;
    }
    bytes = countBytes(bytes, after);
    const next = await misfits.catching(path, migrateField(draft, past, after, path, change?.patches ?? []));
    if (!next || (await holdsAlready(state, before, next))) continue;
    changes.push({ path, before, after, ...(change && { migrated: { ...next, moves: change.moves } }) });
  }
  await misfits.refuseIfAny();
  for await (const before of fieldsUnder(state, prefix))
    if (!paths.has(before.key)) changes.push({ path: before.key, before, after: undefined });
  return changes;
}
