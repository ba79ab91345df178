import { BucketBlobs } from "../store/blobs/bucket-blobs.js";
import { openBucket } from "../store/blobs/bucket-ownership.js";
import { DatabaseClock } from "../store/clock.js";
import { type Database, migrate, openDatabase } from "../store/database/index.js";
import { openLog } from "./log.js";
import type { StorageSettings } from "./settings.js";

/** Opens the database and the bucket for a command, without serving. */
export async function withArtifactStore<Result>(
  { database: target, logLevel }: StorageSettings,
  url: string,
  work: (database: Database, blobs: BucketBlobs) => Promise<Result>,
): Promise<Result> {
  const log = openLog(logLevel);
  let database, blobs;
  try {
    database = await openDatabase(target, log.logger);
    await migrate(database);
    const clock = new DatabaseClock();
    await clock.synchronise(database);
    blobs = new BucketBlobs(database, clock.now, await openBucket(database, url));
    await blobs.bucket.check();
    return await work(database, blobs);
  } finally {
    blobs?.bucket.close();
    await database?.close();
    await log.finish();
  }
}
