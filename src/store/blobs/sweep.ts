import { CONTENT_TOPIC } from "../../kernel/artifacts/records.js";
import { Refusal } from "../../kernel/refusal.js";
import { type Database, type Session, sqlState } from "../database/index.js";

const FOREIGN_KEY_VIOLATION = "23503";
const BLOBS_PER_PASS = 200;
const CHUNKS_PER_PASS = 128;

/** For a commit that names stored bytes: the trigger `require_blob` fails it if the sweep took them first. */
export function refuseIfSwept(error: unknown): never {
  if (sqlState(error) !== FOREIGN_KEY_VIOLATION) throw error;
  throw new Refusal(
    "unavailable",
    "An artifact's bytes were swept before the commit could name them, so nothing was applied. Send the request again.",
    { retryAfterSeconds: 1 },
  );
}

export async function sweepBlobs(database: Database, now: number): Promise<boolean> {
  const moreToCheck = await database.transaction((session) => discardUnused(session, now));
  return (await database.transaction(deleteDiscarded)) || moreToCheck;
}

/** Whatever holds or links a blob locks it first, so after our lock the later statements see every claim on it. */
async function discardUnused(session: Session, now: number): Promise<boolean> {
  const ended = await session.query<{ blob: number }>(
    "SELECT blob FROM blob_holds WHERE until <= $1 ORDER BY until LIMIT $2",
    [now, BLOBS_PER_PASS],
  );
  if (ended.length === 0) return false;
  const ids = await lockedIds(session, "id = ANY ($1::bigint[])", [ended.map(({ blob }) => blob)]);
  await session.query(
    `DELETE FROM blob_holds WHERE id IN (
       SELECT id FROM blob_holds WHERE blob = ANY ($1::bigint[]) AND until <= $2 FOR UPDATE SKIP LOCKED)`,
    [ids, now],
  );
  await session.query(
    `UPDATE blobs b SET discarded = true, sha256 = NULL WHERE id = ANY ($1::bigint[])
       AND NOT EXISTS (SELECT FROM blob_holds WHERE blob = b.id)
       AND NOT EXISTS (SELECT FROM links l WHERE l.project = b.project AND l.topic = $2
         AND l.entry > b.sha256 AND l.entry < b.sha256 || '~')`,
    [ids, CONTENT_TOPIC],
  );
  return ended.length === BLOBS_PER_PASS && ids.length > 0;
}

async function deleteDiscarded(session: Session): Promise<boolean> {
  const ids = await lockedIds(session, "discarded", []);
  if (ids.length === 0) return false;
  await session.query(
    "DELETE FROM blob_chunks WHERE (blob, start) IN (SELECT blob, start FROM blob_chunks WHERE blob = ANY ($1::bigint[]) LIMIT $2)",
    [ids, CHUNKS_PER_PASS],
  );
  await session.query(
    "DELETE FROM blobs b WHERE id = ANY ($1::bigint[]) AND NOT EXISTS (SELECT FROM blob_chunks WHERE blob = b.id)",
    [ids],
  );
  return true;
}

async function lockedIds(session: Session, condition: string, params: unknown[]): Promise<number[]> {
  const rows = await session.query<{ id: number }>(
    `SELECT id FROM blobs WHERE ${condition} LIMIT ${BLOBS_PER_PASS} FOR UPDATE SKIP LOCKED`,
    params,
  );
  return rows.map(({ id }) => id);
}
