import { Command } from "commander";
import { Refusal } from "../kernel/refusal.js";
import type { BlobsBySchema } from "../start/artifact-store.js";
import type { Flags } from "../start/setting-table.js";
import { readArtifactStore, readStorageSettings } from "../start/settings.js";
import type { Bucket } from "../store/blobs/bucket.js";
import { DatabaseUnavailable } from "../store/database/errors.js";
import { EXIT, Failure } from "./failure.js";
import { Progress, describeSize } from "./progress.js";
import { commandWithSettings } from "./setting-options.js";

export function artifactsCommand(): Command {
  return new Command("artifacts")
    .description("look after the bucket that keeps artifacts' bytes")
    .addCommand(
      bucketCommand("move", move).description(
        "move bytes from the database, or from another prefix, into the bucket; servers may run meanwhile",
      ),
    )
    .addCommand(
      bucketCommand("adopt", adopt).description(
        "let a restored database delete its objects under this prefix; only if the original is gone for good",
      ),
    );
}

function bucketCommand(
  name: string,
  work: (schemas: BlobsBySchema, bucket: Bucket) => Promise<void>,
): Command {
  return commandWithSettings(name, ["artifactStore", "databaseUrl", "dataDir", "logLevel"]).action(
    async (flags: Flags) => {
      const settings = readStorageSettings(flags, process.env);
      const url = readArtifactStore(flags, process.env);
      if (!url)
        throw new Failure(EXIT.usage, "Set STATEBOARD_ARTIFACT_STORE to the servers' s3://BUCKET/PREFIX.");
      const { withArtifactStore } = await import("../start/artifact-store.js");
      await withArtifactStore(settings, url, work).catch((error: unknown) => {
        const isOutage = error instanceof Refusal || error instanceof DatabaseUnavailable;
        throw isOutage ? new Failure(EXIT.unreachable, error.message) : error;
      });
    },
  );
}

async function move(schemas: BlobsBySchema, bucket: Bucket): Promise<void> {
  const { moveAll } = await import("../store/blobs/move-all.js");
  const progress = new Progress("Moved");
  let [moved, damaged] = [0, 0];
  try {
    for await (const { database, blobs } of schemas)
      for await (const { project, sha256, size } of moveAll(database, blobs)) {
        if (size === "damaged") {
          damaged++;
          console.log(`Damaged: ${sha256} in the project ${project}`);
        } else {
          moved++;
          progress.bytes += size;
        }
      }
  } finally {
    progress.stop();
    console.log(`Contents moved to ${bucket.url}: ${moved} (${describeSize(progress.bytes)})`);
  }
  if (damaged === 0) return;
  throw new Failure(
    EXIT.broken,
    `Contents that do not match their hash, and were not moved: ${damaged}. Upload each again, which repairs it.`,
  );
}

async function adopt(schemas: BlobsBySchema, bucket: Bucket): Promise<void> {
  const { adoptObjects } = await import("../store/blobs/bucket-ownership.js");
  let adopted = 0;
  for await (const { database } of schemas) adopted += await adoptObjects(database, bucket);
  console.log(`Objects adopted: ${adopted}`);
}
