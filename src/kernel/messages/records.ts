import type { Access } from "../access/access.js";
import { type RecordKind, joinKey } from "../state/records.js";

export interface MessageMeta {
  readonly from: string;
  readonly to: readonly string[];
  readonly type: string;
  readonly task?: string | undefined;
  readonly correlationId?: string | undefined;
  readonly seq: number;
  readonly at: number;
}

export const ADDRESSED_TOPIC = "addressed";

/** Keyed by an id that sorts by age. Its value is the body, and it never changes. */
export const Message: RecordKind<MessageMeta> = {
  name: "message",
  keep: "both",
  links: ({ key, meta }) =>
    meta.to.map((selector) => ({ topic: ADDRESSED_TOPIC, sort: joinKey(selector, key) })),
};

/** Keyed by a selector that messages have gone to, so that one query finds an agent's among all that could name it. */
export const Address: RecordKind<Record<string, never>> = { name: "message-address", keep: "both" };

/** Keyed by `joinKey(message, agent)`. */
export const Acknowledgement: RecordKind<{ readonly sender: string }> = { name: "message-ack", keep: "both" };

/**
 * Keyed by `joinKey(agent, selector, before)`: the agent has acknowledged none of the selector's messages whose ids
 * lie strictly between `after` and `before`, and all that lie in no such run.
 */
export const UnreadRun: RecordKind<{ readonly after: string }> = { name: "message-unread", keep: "both" };

/** A sender gets its own message only by naming itself, so a broadcast does not echo. */
export function isRecipient(access: Access, { from, to }: MessageMeta): boolean {
  return from === access.agent ? to.includes(from) : access.isNamedBy(to);
}

export function canSeeMessage(access: Access, meta: MessageMeta): boolean {
  return access.isCoordinator || meta.from === access.agent || isRecipient(access, meta);
}
