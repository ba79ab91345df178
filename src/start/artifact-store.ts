import { existsSync } from "node:fs";
import { BucketBlobs } from "../store/blobs/bucket-blobs.js";
import { openBucket } from "../store/blobs/bucket-ownership.js";
import type { Bucket } from "../store/blobs/bucket.js";
import { DatabaseClock } from "../store/clock.js";
import { type Database, StartupError } from "../store/database/index.js";
import { migrationCount, missingMigrations } from "../store/database/migrate.js";
import { readPlacements } from "../store/schemas/placements.js";
import type { StorageSettings } from "./settings.js";
import { migrateEverySchema, withDatabase } from "./with-database.js";

export type BlobsBySchema = AsyncIterable<{ database: Database; blobs: BucketBlobs }>;

/** Opens the database and the bucket for a command, without serving. */
export async function withArtifactStore(
  settings: StorageSettings,
  url: string,
  work: (schemas: BlobsBySchema, bucket: Bucket) => Promise<void>,
): Promise<void> {
  if ("dataDir" in settings.database && !existsSync(settings.dataDir)) throw noDatabase(settings.dataDir);
  await withDatabase(settings, async (shared) => {
    if ((await missingMigrations(shared)).length === (await migrationCount())) throw noDatabase("that place");
    await migrateEverySchema(shared, () => undefined);
    const clock = new DatabaseClock();
    await clock.synchronise(shared);
    const bucket = await openBucket(shared, url);
    const blobsIn = (database: Database) => ({
      database,
      blobs: new BucketBlobs(database, clock.now, bucket),
    });
    async function* schemas(): BlobsBySchema {
      yield blobsIn(shared);
      // Read only now, to find a project that has moved meanwhile.
      for (const { schema, node, moved } of await readPlacements(shared))
        if (moved) yield blobsIn(shared.inSchema(schema, () => node));
    }
    try {
      await bucket.check();
      await work(schemas(), bucket);
    } finally {
      bucket.close();
    }
  });
}

function noDatabase(place: string): StartupError {
  return new StartupError(
    `There is no Stateboard database in ${place}. Give the command the servers' DATABASE_URL or STATEBOARD_DATA_DIR.`,
  );
}
