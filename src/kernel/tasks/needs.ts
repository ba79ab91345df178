import { Lease } from "../access/lease.js";
import { type RecordKind, joinKey } from "../state/records.js";
import { Task, TaskPins, TaskPlan, TaskText, type TextPart } from "./records.js";

// What operations on a task read, for their `needs`. Storing a record reads it too.

type Needed = [RecordKind, string][];

export function taskRecords(id: string): Needed {
  return [
    [Task, id],
    [TaskPlan, id],
  ];
}

export function heldTaskRecords(id: string): Needed {
  return [...taskRecords(id), [Lease, id], [TaskPins, id]];
}

/** The records of those `texts` that are given. */
export function textRecords(id: string, texts: Partial<Record<TextPart, unknown>>): Needed {
  return Object.entries(texts).flatMap(([part, text]): Needed =>
    text === undefined ? [] : [[TaskText, joinKey(id, part)]],
  );
}
