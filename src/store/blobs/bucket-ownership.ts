import { sql } from "kysely";
import type { Logger } from "pino";
import type { Database, Session } from "../database/index.js";
import { anyOf } from "../database/sql.js";
import type { Bucket } from "./bucket.js";

const OBJECTS_PER_PASS = 32;
const BLOBS_PER_PAGE = 200;

/** Loads the SDK, so a server with no bucket never does. It sends no request. */
export async function openBucket(session: Session, url: string): Promise<Bucket> {
  const { Bucket } = await import("./bucket.js");
  // Raw: the catalogue. A standby has the same identity, and a database that was restored from a dump another.
  const rows = await session.query<{ identity: string }>(`
    SELECT system_identifier || '/' || oid AS identity FROM pg_control_system(), pg_database
    WHERE datname = current_database()`);
  return new Bucket(url, rows.map(({ identity }) => identity).join());
}

/** The bucket is never listed: only an object that a row of ours names is deleted. True if it deleted any. */
export async function deleteDiscardedObjects({ kysely }: Database, bucket: Bucket): Promise<boolean> {
  const rows = await discardedObjects({ kysely })
    .select(["id", "object"])
    .$narrowType<{ object: string }>()
    .where("owner", "=", bucket.owner)
    // So objects that cannot be deleted hold up no others, and servers seldom take the same.
    .orderBy((eb) => eb.fn("random"))
    .limit(OBJECTS_PER_PASS)
    .execute();
  if (rows.length === 0) return false;
  const outcomes = await Promise.allSettled(rows.map(({ object }) => bucket.delete(object)));
  const deleted = rows.filter((_row, index) => outcomes[index]?.status === "fulfilled").map(({ id }) => id);
  if (deleted.length === 0) throw (outcomes[0] as PromiseRejectedResult).reason;
  await kysely.updateTable("blobs").set({ object: null }).where("id", "=", anyOf(deleted)).execute();
  return true;
}

/** Says so if a purge has not reached the bucket, and will not by itself. */
export async function warnOfOthersObjects(
  database: Database,
  owner: string | undefined,
  log: Logger,
): Promise<void> {
  const { objects } = await discardedObjects(database)
    .select((eb) => eb.fn.countAll<number>().as("objects"))
    .where("owner", "is distinct from", owner ?? null)
    .executeTakeFirstOrThrow();
  if (objects === 0) return;
  log.warn(
    { objects },
    owner === undefined
      ? "unused artifact bytes stay in a bucket, because STATEBOARD_ARTIFACT_STORE is not set"
      : "unused artifact bytes stay in the bucket, because they were stored for another database or prefix; " +
          'see "Who may delete an object" in docs/s3.md',
  );
}

/**
 * Takes over the objects under our prefix, and counts them. Those under another prefix are never ours to delete, so the
 * unused ones are forgotten.
 */
export async function adoptObjects({ kysely }: Database, { url, owner }: Bucket): Promise<number> {
  const isUnderPrefix = sql<boolean>`regexp_replace(object, '/[^/]*$', '') = ${url}`;
  let count = 0;
  for await (const rows of blobPages({ kysely })) {
    const others = kysely
      .updateTable("blobs")
      .where("id", "=", anyOf(rows.map(({ id }) => id)))
      .where("owner", "<>", owner);
    count += Number(
      (await others.set({ owner }).where(isUnderPrefix).executeTakeFirstOrThrow()).numUpdatedRows,
    );
    await others.set({ object: null }).where("discarded", "=", true).execute();
  }
  return count;
}

/** Every blob, in statements that each stay short. */
export async function* blobPages({ kysely }: Pick<Session, "kysely">) {
  const blobs = kysely.selectFrom("blobs").select(["id", "project", "sha256", "owner"]);
  const withBytes = blobs.select((eb) => {
    const chunks = eb.selectFrom("blob_chunks").select("blob").whereRef("blob", "=", "blobs.id");
    return chunks.where("bytes", "is not", null).limit(1).as("inDatabase");
  });
  for (let after = 0; ;) {
    const rows = await withBytes.where("id", ">", after).orderBy("id").limit(BLOBS_PER_PAGE).execute();
    if (rows.length === 0) return;
    yield rows;
    after = Math.max(...rows.map(({ id }) => id));
  }
}

function discardedObjects({ kysely }: Pick<Session, "kysely">) {
  return kysely
    .selectFrom("blobs")
    .where((eb) => eb.ref("discarded"))
    .where("object", "is not", null);
}
