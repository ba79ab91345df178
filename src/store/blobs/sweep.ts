import { type SelectQueryBuilder, sql } from "kysely";
import { CONTENT_TOPIC } from "../../kernel/artifacts/records.js";
import { Refusal } from "../../kernel/refusal.js";
import { type Database, type Session, sqlState } from "../database/index.js";
import { anyOf } from "../database/sql.js";
import type { Tables } from "../tables.js";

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
async function discardUnused({ kysely }: Session, now: number): Promise<boolean> {
  const endedHolds = kysely.selectFrom("blob_holds").where("until", "<=", now);
  const ended = await endedHolds.select("blob").orderBy("until").limit(BLOBS_PER_PASS).execute();
  if (ended.length === 0) return false;
  const ids = await lockBlobs(
    kysely.selectFrom("blobs").where("id", "=", anyOf(ended.map(({ blob }) => blob))),
  );
  const released = endedHolds.select("id").where("blob", "=", anyOf(ids)).forUpdate().skipLocked();
  await kysely.deleteFrom("blob_holds").where("id", "in", released).execute();
  await kysely
    .updateTable("blobs as b")
    .set({ discarded: true, sha256: null })
    .where("id", "=", anyOf(ids))
    .where((eb) => {
      const holds = eb.selectFrom("blob_holds").whereRef("blob", "=", "b.id");
      const links = eb
        .selectFrom("links as l")
        .whereRef("l.project", "=", "b.project")
        .where("topic", "=", CONTENT_TOPIC)
        .where(sql<boolean>`entry > b.sha256 AND entry < b.sha256 || '~'`);
      return eb.not(eb.exists(holds.select("blob"))).and(eb.not(eb.exists(links.select("entry"))));
    })
    .execute();
  return ended.length === BLOBS_PER_PASS && ids.length > 0;
}

/** A row that names an object stays until that has been deleted. */
async function deleteDiscarded({ kysely }: Session): Promise<boolean> {
  const chunks = kysely.selectFrom("blob_chunks").select(["blob", "start"]);
  const hasChunks = sql<boolean>`EXISTS ${chunks.where("blob", "=", sql.ref<number>("blobs.id"))}`;
  const discarded = kysely.selectFrom("blobs").where(sql.ref<boolean>("discarded"));
  const ids = await lockBlobs(discarded.where((eb) => eb("object", "is", null).or(hasChunks)));
  if (ids.length === 0) return false;
  const some = chunks.where("blob", "=", anyOf(ids)).limit(CHUNKS_PER_PASS);
  await kysely
    .deleteFrom("blob_chunks")
    .where(sql`(blob, start)`, "in", some)
    .execute();
  await kysely
    .deleteFrom("blobs")
    .where("id", "=", anyOf(ids))
    .where("object", "is", null)
    .where((eb) => eb.not(hasChunks))
    .execute();
  return true;
}

async function lockBlobs(blobs: SelectQueryBuilder<Tables, "blobs", object>): Promise<number[]> {
  const rows = await blobs.select("id").limit(BLOBS_PER_PASS).forUpdate().skipLocked().execute();
  return rows.map(({ id }) => id);
}
