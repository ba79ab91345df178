import type { Draft } from "../commit/draft.js";
import type { Json } from "../json/index.js";
import { quote } from "../refusal.js";
import { joinKey } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { encodeValue } from "../values.js";
import { type ErrorMeta, TaskError, type TaskMeta, TaskText, type TextPart, errorKey } from "./records.js";

/** Stores one of a task's large values, or with undefined removes it. The caller saves the returned meta. */
export async function withText(
  draft: Draft,
  id: string,
  meta: TaskMeta,
  part: TextPart,
  json: Json | undefined,
): Promise<TaskMeta> {
  const value = json === undefined ? undefined : encodeValue(json, `The ${part} of task ${quote(id)}`);
  if (value !== undefined) await draft.put(TaskText, joinKey(id, part), { meta: {}, value });
  else if (meta.texts[part] !== undefined) await draft.remove(TaskText, joinKey(id, part));
  return { ...meta, texts: { ...meta.texts, [part]: value?.length } };
}

export async function textOf(
  state: Records,
  id: string,
  { texts }: TaskMeta,
  part: TextPart,
): Promise<string | undefined> {
  return texts[part] === undefined ? undefined : (await state.get(TaskText, joinKey(id, part)))?.value;
}

export interface Failure extends Pick<ErrorMeta, "cause" | "retryable"> {
  readonly report: Json;
}

export async function withError(
  draft: Draft,
  id: string,
  meta: TaskMeta,
  { cause, retryable, report }: Failure,
): Promise<TaskMeta> {
  await draft.put(TaskError, errorKey(id, meta.errorCount), {
    meta: { attempt: meta.attempt, agent: meta.holder, cause, retryable },
    value: encodeValue(report, "The error"),
  });
  return { ...meta, errorCount: meta.errorCount + 1 };
}
