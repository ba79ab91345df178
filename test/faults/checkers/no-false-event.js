import { keyOf } from "./delivered-at-least-once.js";

/** Whatever was sent is an event of a commit in the log, and every copy of one event has the same id. */
export function* noFalseEvent({ webhook, events, log }) {
  const happened = new Set(events.map(keyOf));
  const ids = new Map();
  for (const { id, event } of webhook.received) {
    const key = keyOf(event);
    const isAfterLog = event.data.seq > log.at(-1).seq && event.data.seq <= webhook.head;
    if (!happened.has(key) && !isAfterLog) yield `${key} was sent, and is not in the log`;
    if ((ids.get(key) ?? id) !== id) yield `${key} was sent under two ids`;
    ids.set(key, id);
  }
}
