import { sql } from "kysely";
import type { Database } from "../database/index.js";
import { DamagedContent } from "./blob-store.js";
import type { BucketBlobs } from "./bucket-blobs.js";

/** Each holds a part in memory. */
const AT_ONCE = 4;

export interface Moved {
  readonly project: string;
  readonly sha256: string;
  /** Damaged content stays where it is. */
  readonly size: number | "damaged";
}

/** Moves each content that has bytes in the database, under another prefix or in another's object. It keeps no other progress. */
export async function* moveAll({ kysely }: Database, blobs: BucketBlobs): AsyncIterable<Moved> {
  const elsewhere = kysely
    .selectFrom("blobs")
    .select(["id", "project", "sha256"])
    .$narrowType<{ sha256: string }>()
    .where("sha256", "is not", null)
    .where((eb) => {
      const chunks = eb.selectFrom("blob_chunks").select("blob").whereRef("blob", "=", "blobs.id");
      const { url, owner } = blobs.bucket;
      const isOutside = sql<boolean>`regexp_replace(object, '/[^/]*$', '') <> ${url}`;
      return eb.or([isOutside, eb("owner", "<>", owner), eb.exists(chunks.where("bytes", "is not", null))]);
    });
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows: { id: number; project: string; sha256: string }[] = await elsewhere
      .where("id", ">", after)
      .orderBy("id")
      .limit(AT_ONCE)
      .execute();
    const moving = rows.map(({ project, sha256 }) => moveOne(blobs, project, sha256));
    await Promise.allSettled(moving);
    for (const move of moving) yield* await move;
    after = rows.at(-1)?.id;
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
