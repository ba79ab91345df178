import type { Logger } from "pino";
import type { Database, Session } from "../database/index.js";
import { anyOf } from "../database/sql.js";
import type { Bucket } from "./bucket.js";

const OBJECTS_PER_PASS = 32;
const ADOPTED_PER_STATEMENT = 1000;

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
          "if this installation has replaced that one, run `stateboard artifacts adopt`",
  );
}

/** Makes `owner` the owner of every object that the database names, and counts those that had another. */
export async function adoptObjects({ kysely }: Database, owner: string): Promise<number> {
  const others = kysely
    .selectFrom("blobs")
    .select("id")
    .where("object", "is not", null)
    .where("owner", "<>", owner);
  for (let count = 0, after = 0; ;) {
    const some = others.where("id", ">", after).orderBy("id").limit(ADOPTED_PER_STATEMENT);
    const rows = await kysely
      .updateTable("blobs")
      .set({ owner })
      .where("id", "in", some)
      .returning("id")
      .execute();
    if (rows.length === 0) return count;
    count += rows.length;
    after = Math.max(...rows.map(({ id }) => id));
  }
}

function discardedObjects({ kysely }: Pick<Session, "kysely">) {
  return kysely
    .selectFrom("blobs")
    .where((eb) => eb.ref("discarded"))
    .where("object", "is not", null);
}
