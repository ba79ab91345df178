import type { Access } from "../access/access.js";
import { Field } from "../fields/records.js";
import type { RecordKind } from "../state/records.js";
import type { Records } from "../state/snapshot.js";

/** The record that a path in `reads`, `inputs` or `when` names. */
export function referencedRecord(reference: string): { kind: RecordKind; key: string } {
  return { kind: Field, key: reference };
}

/** The reverse of `referencedRecord`. */
export function referenceTo(_kind: RecordKind, key: string): string {
  return key;
}

/** The kinds that a reference can name: react to these to follow what others depend on. */
export const referenceKinds: readonly RecordKind[] = [Field];

export async function versionOfReference(state: Records, reference: string): Promise<number> {
  const { kind, key } = referencedRecord(reference);
  return (await state.get(kind, key))?.version ?? 0;
}

export function canReadReference(access: Access, reference: string): Promise<boolean> {
  return access.canRead(reference);
}

export function requireReadReference(access: Access, reference: string): Promise<void> {
  return access.requireRead(reference);
}
