import { Field } from "../fields/records.js";
import type { Snapshot } from "../state/snapshot.js";

/** A client may split a large value over the fields under `parts/ID`, and store this in its place. */
const POINTER = /^\{"\$parts":"(parts\/[\w-]+)"\}$/;

/** The fields that have held parts of any version of the field. */
export async function partsOf(state: Snapshot, path: string, beforeSeq = Infinity): Promise<Set<string>> {
  const parts = new Set<string>();
  const range = { from: 0, to: Math.min(state.seq, beforeSeq - 1) };
  for await (const { value, seq, agent } of state.revisions(Field, path, range)) {
    const folder = POINTER.exec(value ?? "")?.[1];
    if (folder === undefined) continue;
    // Only the agent's own, or it could have an admin erase another's fields unawares.
    for await (const part of state.at(seq).scan(Field, { prefix: `${folder}/` }))
      if (part.agent === agent) parts.add(part.key);
  }
  return parts;
}
