import { type Link, joinKey, sortable, type RecordKind, type LinkEntry } from "./records.js";
import type { Snapshot } from "./snapshot.js";

export const ATTENTION_TOPIC = "attention";

/** The records of one kind that wait: all, or those that name this selector. */
export function waitingTopic(kind: string, selector?: string): string {
  return joinKey("waiting", kind, ...(selector === undefined ? [] : [selector]));
}

/** A record's kind returns these links while the record waits for someone's decision. `since` orders the list. */
export function awaitsAttention(kind: RecordKind, since: number, to: readonly string[] = []): Link[] {
  const topics = [undefined, ...to].map((selector) => waitingTopic(kind.name, selector));
  return [ATTENTION_TOPIC, ...topics].map((topic) => ({ topic, sort: sortable(since), projectWide: true }));
}

export async function* awaitingAttention(
  state: Snapshot,
  kind: RecordKind,
  after: string | undefined,
): AsyncIterable<LinkEntry> {
  for await (const link of state.links(ATTENTION_TOPIC, { after })) if (link.kind === kind.name) yield link;
}
