import type { Database } from "../database/index.js";
import { DamagedContent } from "./blob-store.js";
import type { BucketBlobs } from "./bucket-blobs.js";
import { blobPages } from "./bucket-ownership.js";

/** Each holds a part in memory. */
const AT_ONCE = 4;

export interface Moved {
  readonly project: string;
  readonly sha256: string;
  /** Damaged content stays where it is. */
  readonly size: number | "damaged";
}

/** Moves each content that has bytes in the database, or in an object that is not ours. It keeps no other progress. */
export async function* moveAll(database: Database, blobs: BucketBlobs): AsyncIterable<Moved> {
  for await (const rows of blobPages(database)) {
    const elsewhere = rows.flatMap(({ project, sha256, owner, inDatabase }) =>
      sha256 !== null && (inDatabase !== null || (owner !== null && owner !== blobs.bucket.owner))
        ? { project, sha256 }
        : [],
    );
    while (elsewhere.length > 0) {
      const moving = elsewhere
        .splice(0, AT_ONCE)
        .map(({ project, sha256 }) => moveOne(blobs, project, sha256));
      await Promise.allSettled(moving);
      for (const move of moving) yield* await move;
    }
  }
}

async function moveOne(blobs: BucketBlobs, project: string, sha256: string): Promise<Moved[]> {
  try {
    const size = await blobs.move(project, sha256);
    return size === undefined ? [] : [{ project, sha256, size }];
  } catch (error) {
    if (error instanceof DamagedContent) return [{ project, sha256, size: "damaged" }];
    throw error;
  }
}
