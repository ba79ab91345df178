import {
  type Expression,
  type Insertable,
  type InsertQueryBuilder,
  type SelectQueryBuilder,
  sql,
} from "kysely";
import { admissionLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import { secondsAfter } from "../../kernel/schemas.js";
import { type Database, type Session, sqlState } from "../database/index.js";
import type { Tables } from "../tables.js";
import type { BlobStore, ByteRange, HeldContent, ObjectReader } from "./blob-store.js";
import { CHUNK_BYTES, chunkDigest, eachChunk } from "./chunks.js";
import { readChecked, selectBlob } from "./read.js";
import { withinDiskRoom } from "./disk-room.js";
import { sweepBlobs } from "./sweep.js";

/** Each chunk renews it, so this is how long a crashed server's upload stays. */
export const HOLD_SECONDS = 600;
const REPAIRED_BYTES_PER_STATEMENT = 32 * CHUNK_BYTES;
const UNIQUE_VIOLATION = "23505";

export interface Hold {
  readonly id: number;
  readonly blob: number;
}

type BlobQuery =
  SelectQueryBuilder<Tables, "blobs", { id: number }> | InsertQueryBuilder<Tables, "blobs", { id: number }>;

/** Bytes as rows of `blob_chunks`, a statement for each. */
export class DatabaseBlobs implements BlobStore {
  readonly uploadBytes: number = admissionLimits.streamBytes;

  constructor(
    protected readonly database: Database,
    protected readonly now: () => number,
    private readonly objects?: ObjectReader,
  ) {}

  async write(
    project: string,
    source: AsyncIterable<Buffer>,
    holdSeconds = HOLD_SECONDS,
  ): Promise<HeldContent> {
    const until = (): number => secondsAfter(this.now(), holdSeconds);
    const own = await this.holdNew({ project }, until());
    let kept: Hold | undefined;
    try {
      const content = await eachChunk(source, (chunk, start) =>
        withinDiskRoom(this.database, (session) => this.addChunk(session, own, until(), start, chunk)),
      );
      const hold = (kept = await this.publish(own, project, content.sha256, until()));
      if (hold !== own) await this.repair(hold.blob, own.blob, content.size);
      return { ...content, release: () => this.release(hold) };
    } finally {
      if (kept !== own) await this.release(own);
    }
  }

  async writeWithin(session: Session, project: string, sha256: string, bytes: Buffer): Promise<void> {
    let blob;
    while (!blob) {
      blob =
        (await selectBlob(session, project, sha256).forKeyShare().executeTakeFirst()) ??
        (await session.kysely
          .insertInto("blobs")
          .values({ project, sha256 })
          .onConflict((conflict) => conflict.doNothing())
          .returning("id")
          .executeTakeFirst());
    }
    const { id } = blob;
    await eachChunk([bytes], (chunk, start) =>
      putChunks(
        session,
        id,
        sql`SELECT ${start}::bigint, ${chunk}::bytea, ${chunkDigest(start, chunk)}::text`,
      ),
    );
  }

  read(project: string, sha256: string, range: ByteRange, size = range.end): AsyncIterable<Buffer> {
    return readChecked(this.database, { project, sha256, size }, range, this.objects);
  }

  sweep(): Promise<boolean> {
    return sweepBlobs(this.database, this.now());
  }

  protected async holdNew(row: Insertable<Tables["blobs"]>, until: number): Promise<Hold> {
    const hold = await this.hold(this.database.kysely.insertInto("blobs").values(row).returning("id"), until);
    if (!hold) throw new Error("A new blob took no hold");
    return hold;
  }

  /** Gives the blob its name, or holds the one that has that name already. */
  protected async publish(own: Hold, project: string, sha256: string, until: number): Promise<Hold> {
    for (;;) {
      const existing = await this.hold(selectBlob(this.database, project, sha256).forKeyShare(), until);
      if (existing) return existing;
      try {
        const named = this.renewing(own, until).updateTable("blobs").from("held").set({ sha256 });
        await named.whereRef("id", "=", "blob").returning("id").executeTakeFirstOrThrow(uploadSwept);
        return own;
      } catch (error) {
        if (sqlState(error) !== UNIQUE_VIOLATION) throw error;
      }
    }
  }

  /** Otherwise an upload would succeed, and name a damaged copy that was stored earlier. */
  private async repair(blob: number, from: number, size: number): Promise<void> {
    const chunks = this.database.kysely.selectFrom("blob_chunks").select(["start", "bytes", "digest"]);
    for (let start = 0; start < size; start += REPAIRED_BYTES_PER_STATEMENT) {
      const some = chunks.where((eb) => eb.between("start", start, start + REPAIRED_BYTES_PER_STATEMENT - 1));
      await putChunks(this.database, blob, some.where("blob", "=", from));
    }
  }

  /** Holds the blob that the query gives, if any. */
  private hold(blob: BlobQuery, until: number): Promise<Hold | undefined> {
    return this.database.kysely
      .with("found", () => blob)
      .insertInto("blob_holds")
      .columns(["blob", "until"])
      .expression((eb) => eb.selectFrom("found").select(["id", eb.val(until).as("until")]))
      .returning(["id", "blob"])
      .executeTakeFirst();
  }

  private addChunk(
    session: Session,
    hold: Hold,
    until: number,
    start: number,
    bytes: Buffer,
  ): Promise<unknown> {
    return this.renewing(hold, until, session)
      .insertInto("blob_chunks")
      .columns(["blob", "start", "bytes", "digest"])
      .expression((eb) =>
        eb
          .selectFrom("held")
          .select([
            "blob",
            eb.val(start).as("start"),
            eb.val(bytes).as("bytes"),
            eb.val(chunkDigest(start, bytes)).as("digest"),
          ]),
      )
      .returning("blob")
      .executeTakeFirstOrThrow(uploadSwept);
  }

  /** Starts a statement that also renews the hold. `held` has no row if the hold has been swept. */
  protected renewing({ id }: Hold, until: number, session: Session = this.database) {
    return session.kysely.with("held", (kysely) =>
      kysely.updateTable("blob_holds").set({ until }).where("id", "=", id).returning("blob"),
    );
  }

  protected async release({ id }: Hold): Promise<void> {
    const ending = this.database.kysely.updateTable("blob_holds").set({ until: 0 }).where("id", "=", id);
    // If this fails, the hold runs out by itself.
    await ending.execute().catch(() => undefined);
  }
}

/** Writes those of the `(start, bytes, digest)` that the blob lacks or has wrong, and locks no other chunk. */
function putChunks({ kysely }: Session, blob: number, chunks: Expression<unknown>): Promise<unknown> {
  const given = sql<Tables["blob_chunks"]>`(${chunks})`.as<"given">(sql`given (start, bytes, digest)`);
  const differing = kysely
    .selectFrom(given)
    .select((eb) => [eb.val(blob).as("blob"), "start", "bytes", "digest"])
    .where((eb) => {
      const same = eb
        .selectFrom("blob_chunks as kept")
        .where("kept.blob", "=", blob)
        .where(
          sql<boolean>`(kept.start, kept.bytes, kept.digest) = (given.start, given.bytes, given.digest)`,
        );
      return eb.not(eb.exists(same.select("kept.blob")));
    });
  return kysely
    .insertInto("blob_chunks")
    .columns(["blob", "start", "bytes", "digest"])
    .expression(differing)
    .onConflict((conflict) =>
      conflict
        .columns(["blob", "start"])
        .doUpdateSet((eb) => ({ bytes: eb.ref("excluded.bytes"), digest: eb.ref("excluded.digest") })),
    )
    .execute();
}

export class UploadSwept extends Refusal {}

export function uploadSwept(): Refusal {
  return new UploadSwept(
    "invalid_request",
    "The upload was so slow that its bytes were swept. Send it again.",
  );
}
