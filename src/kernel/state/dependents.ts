import { type Link, type LinkEntry, joinKey } from "./records.js";
import type { Snapshot } from "./snapshot.js";

const TOPIC = "dependents";

/** The one reverse index: a record links to what it depends on, be it a field, an artifact or a task. */
export function dependsOn(kind: string, key: string): Link {
  return { topic: TOPIC, sort: joinKey(kind, key, "") };
}

export function dependentsOf(state: Snapshot, kind: string, key: string): AsyncIterable<LinkEntry> {
  return state.links(TOPIC, { prefix: joinKey(kind, key, "") });
}

export function mayHaveDependents({ state }: { state: Snapshot }): boolean {
  return state.mayHaveLinks(TOPIC);
}
