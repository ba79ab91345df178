import { Access } from "../access/access.js";
import { erasablePath, readErasable } from "../fields/erasable.js";
import type { Json } from "../json/index.js";
import { awaitsAttention } from "../state/attention.js";
import { type RecordKind, joinKey } from "../state/records.js";
import type { Records } from "../state/snapshot.js";

export const questionStatuses = ["pending", "answered", "expired", "withdrawn"] as const;
export type QuestionStatus = (typeof questionStatuses)[number];

export interface QuestionMeta {
  readonly status: QuestionStatus;
  readonly askedBy: string;
  readonly to: readonly string[];
  readonly task?: string | undefined;
  readonly createdAt: number;
  readonly expiresAt?: number | undefined;
  readonly answeredBy?: string | undefined;
  readonly actedBy?: string | undefined;
  readonly answeredAt?: number | undefined;
}

export const TASK_QUESTIONS_TOPIC = "task-questions";

/** Keyed by id. What was asked and what was answered are erasable parts. */
export const Question: RecordKind<QuestionMeta> = {
  name: "question",
  keep: "both",
  links: ({ meta: { status, createdAt, task, to } }) => [
    ...(status === "pending" ? awaitsAttention(Question, createdAt, to) : []),
    ...(task === undefined ? [] : [{ topic: TASK_QUESTIONS_TOPIC, sort: joinKey(task, "") }]),
  ],
  dueAt: ({ meta }) => (meta.status === "pending" ? meta.expiresAt : undefined),
};

export interface Asked {
  readonly title: string;
  readonly description?: string | undefined;
  readonly choices?: Json[] | undefined;
  readonly schema?: Json | undefined;
  readonly default?: Json | undefined;
}

export const questionPath = (id: string): string => erasablePath("question", id);

export function askedIn(state: Records, id: string): Promise<Asked | undefined> {
  return readErasable(state, questionPath(id), "asked");
}

/** The answer, or for an expired question its default. */
export async function valueOfQuestion(
  state: Records,
  id: string,
  { status }: QuestionMeta,
): Promise<Json | undefined> {
  if (status === "expired") return (await askedIn(state, id))?.default;
  if (status !== "answered") return undefined;
  return (await readErasable<{ value: Json }>(state, questionPath(id), "answer"))?.value;
}

/** As with a message, a role or a pattern does not name the asker itself. */
export function isAskedOf(access: Access, { askedBy, to }: QuestionMeta): boolean {
  return access.agent === askedBy ? to.includes(askedBy) : access.isNamedBy(to);
}
