import { sql } from "kysely";
import type { Actor } from "../kernel/access/actor.js";
import { parseJson, stringifyJson } from "../kernel/json/index.js";
import { limits } from "../kernel/limits.js";
import { Refusal, quote } from "../kernel/refusal.js";
import type { Keyring } from "./audit/keyring.js";
import type { Database, Session } from "./database/index.js";
import { anyOf, arrayOf } from "./database/sql.js";
import type { IdempotencyRow } from "./tables.js";

const EXPIRED_PER_PASS = 5000;
const REPLY_DEPTH = 2 * limits.valueDepth;

export interface IdempotencyKey {
  readonly key: string;
  /** A digest of the request. */
  readonly fingerprint: string;
}

export type StoredReply = Pick<IdempotencyRow, "fingerprint" | "reply">;

/** A reply that holds a token is stored encrypted; any other is JSON. */
export function encodeReply(reply: object, holdsSecret: boolean, keyring: Keyring): string {
  const text = stringifyJson(reply);
  return holdsSecret ? keyring.encrypt(text) : text;
}

/**
 * A primary can hold a commit that its synchronous standby lacks, after a restart or a cancelled wait. Locking the
 * row that is found is a write, so the retry waits for the standby before it is answered.
 */
export async function findReply(
  session: Session,
  actor: Actor,
  key: string,
): Promise<StoredReply | undefined> {
  // Raw: hot (see `Session.query`).
  const [row] = await session.query<StoredReply>(
    "SELECT fingerprint, reply FROM idempotency WHERE project = $1 AND agent = $2 AND key = $3 FOR KEY SHARE",
    [actor.project, actor.agent, key],
  );
  return row;
}

export function replay(stored: StoredReply, { key, fingerprint }: IdempotencyKey, keyring: Keyring): unknown {
  if (stored.fingerprint !== fingerprint) {
    throw new Refusal(
      "idempotency_mismatch",
      `The Idempotency-Key ${quote(key)} was used for a different request. Use a new key.`,
    );
  }
  const text =
    stored.reply === null || stored.reply.startsWith("{") ? stored.reply : keyring.decrypt(stored.reply);
  if (text === null || text === undefined) {
    throw new Refusal(
      "already_exists",
      "This request was applied before, but its reply has been erased, or is sealed with a retired audit key. Read the current state.",
    );
  }
  return parseJson(text, REPLY_DEPTH);
}

export interface ProjectWrite {
  readonly actor: Actor;
  readonly idempotency?: IdempotencyKey | undefined;
  readonly replyHoldsSecret?: boolean;
}

/** The write path of resources that belong to no workflow: one transaction, with the key stored in it. */
export function writeOnce<Reply extends object>(
  { database, keyring, now }: { database: Database; keyring: Keyring; now: () => number },
  { actor, idempotency, replyHoldsSecret = false }: ProjectWrite,
  work: (session: Session) => Promise<Reply>,
): Promise<Reply> {
  return database.transaction(async (session) => {
    if (!idempotency) return work(session);
    const owner = { project: actor.project, agent: actor.agent, key: idempotency.key };
    // Taking the key first makes a duplicate in flight wait here for the first request's outcome.
    const taken = await session.kysely
      .insertInto("idempotency")
      .columns(["project", "agent", "key", "fingerprint", "at"])
      // Unlike VALUES, this makes Citus commit in two phases, which a token on its coordinator needs.
      .expression(sql`SELECT ${sql.join([...Object.values(owner), idempotency.fingerprint, now()])}`)
      .onConflict((conflict) => conflict.doNothing())
      .returning("at")
      .executeTakeFirst();
    const stored = taken ? undefined : await findReply(session, actor, idempotency.key);
    if (stored) return replay(stored, idempotency, keyring) as Reply;
    const reply = await work(session);
    await session.kysely
      .updateTable("idempotency")
      .set({ reply: encodeReply(reply, replyHoldsSecret, keyring) })
      .where((eb) => eb.and(owner))
      .execute();
    return reply;
  });
}

/** True if more are waiting. */
export async function dropExpiredKeys({ kysely }: Session, now: number): Promise<boolean> {
  const ctid = sql<string>`ctid`;
  const expired = kysely
    .selectFrom("idempotency")
    .select(ctid.as("ctid"))
    .where("at", "<", now - limits.idempotencySeconds * 1000)
    .orderBy("at")
    .limit(EXPIRED_PER_PASS)
    .forUpdate()
    .skipLocked();
  const [dropped] = await kysely
    .deleteFrom("idempotency")
    .where(ctid, "=", anyOf(arrayOf(expired)))
    .execute();
  return Number(dropped?.numDeletedRows) === EXPIRED_PER_PASS;
}
