import type { Session } from "../store/database/index.js";
import { type IdempotencyKey, findReply } from "../store/idempotency.js";
import type { Reader, Store } from "../store/store.js";
import type { Identity } from "./identity.js";

/** All that a service knows of a request. */
export interface Caller {
  readonly store: Store;
  readonly actor: Identity;
  /** The actor, in the workflow that the request names. */
  readonly reader: Reader;
  readonly lease: string | undefined;
  readonly traceparent: string | undefined;
  /** `content` stands for a streamed body, such as its hash. */
  idempotency(content?: string): IdempotencyKey | undefined;
}

export interface LongPoll {
  /** Absent or 0 means one attempt. */
  readonly waitSeconds?: number | undefined;
  /** Wakes when this project-wide link topic gains an entry in any workflow, in place of commits to `workflow`. */
  readonly topic?: string | undefined;
  /** An empty `topic` may be what it waits for. */
  readonly orLosesEntry?: boolean;
  /** The one in the URL by default. */
  readonly workflow?: string | undefined;
  /** Equal for requests that would find the same things. When one finds nothing, the others sleep on. */
  readonly group?: string | undefined;
  /** Attempts made together share their queries, so all may wake at once. */
  readonly sharesQueries?: boolean;
}

/** Changes a resource of the project in one transaction, once per idempotency key. */
export function writeToProject<Reply extends object>(
  caller: Caller,
  work: (session: Session) => Promise<Reply>,
  { replyHoldsSecret = false } = {},
): Promise<Reply> {
  const { store, actor } = caller;
  return store.write({ actor, idempotency: caller.idempotency(), replyHoldsSecret }, work);
}

/** Whether a reply is stored under the caller's idempotency key. */
export async function isRetry(caller: Caller): Promise<boolean> {
  const key = caller.idempotency()?.key;
  return key !== undefined && (await findReply(caller.store.database, caller.actor, key)) !== undefined;
}
