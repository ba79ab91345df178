import { createHash, randomUUID } from "node:crypto";
import { sql } from "kysely";
import type { Content } from "../../kernel/commit/request.js";
import { artifactLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import { secondsAfter } from "../../kernel/schemas.js";
import type { Database, Session } from "../database/index.js";
import { BUCKET_LANE, type JobHandler } from "../jobs.js";
import { DamagedContent, type HeldContent } from "./blob-store.js";
import { BucketFailure } from "./bucket-failure.js";
import { deleteDiscardedObjects } from "./bucket-ownership.js";
import type { Bucket } from "./bucket.js";
import { chunkDigest, eachChunk } from "./chunks.js";
import { DatabaseBlobs, HOLD_SECONDS, type Hold, UploadSwept, uploadSwept } from "./database-blobs.js";
import { selectBlob } from "./read.js";

/** The kind of job that moves content which came inside a commit. */
export const MOVE_TO_BUCKET = "artifact.move";

/** Content that is whole in its object. */
interface Sent extends Content {
  readonly object: string;
  readonly digests: readonly { start: number; digest: string }[];
  readonly wasRepeated: boolean;
}

/**
 * Bytes as one object for each blob, with their chunks' digests in the database. The row names its object before the
 * first byte is sent and goes after the last is deleted, so no crash leaves bytes that the sweep cannot find.
 */
export class BucketBlobs extends DatabaseBlobs {
  override readonly uploadBytes = artifactLimits.bucketPartBytes;

  constructor(
    database: Database,
    now: () => number,
    readonly bucket: Bucket,
  ) {
    super(database, now, bucket);
  }

  override write(project: string, source: AsyncIterable<Buffer>, holdSeconds?: number): Promise<HeldContent> {
    return this.store(project, source, { holdSeconds });
  }

  /** A commit never waits for the bucket: its bytes go to the database, and a job moves them. */
  override async writeWithin(
    session: Session,
    project: string,
    sha256: string,
    bytes: Buffer,
  ): Promise<void> {
    await super.writeWithin(session, project, sha256, bytes);
    const job = { kind: MOVE_TO_BUCKET, key: randomUUID(), input: JSON.stringify({ sha256 }) };
    await session.kysely
      .insertInto("jobs")
      .values({ ...job, project, lane: BUCKET_LANE, run_at: this.now() })
      .execute();
  }

  /** Copies a content into the bucket, and reads it back before the old bytes go. Gives its size, unless it is purged. */
  async move(project: string, sha256: string): Promise<number | undefined> {
    const end = this.database.kysely
      .selectFrom("blob_chunks")
      .select(sql<number>`coalesce(max(start + length(bytes)), 0)`.as("end"))
      .where("blob", "=", sql.ref<number>("blobs.id"));
    const blob = await selectBlob(this.database, project, sha256)
      .select((eb) => eb.fn.coalesce("size", end).$notNull().as("size"))
      .executeTakeFirst();
    if (!blob) return undefined;
    try {
      const source = this.read(project, sha256, { start: 0, end: blob.size });
      await (await this.store(project, source, { expected: sha256 })).release();
      return blob.size;
    } catch (error) {
      if (error instanceof Refusal && error.code === "not_found") return undefined;
      throw error;
    }
  }

  readonly moveJob: JobHandler<Pick<Content, "sha256">> = async (project, { sha256 }) => {
    await this.move(project, sha256);
    return undefined;
  };

  override async sweep(): Promise<boolean> {
    return (await super.sweep()) || deleteDiscardedObjects(this.database, this.bucket);
  }

  private async store(
    project: string,
    source: AsyncIterable<Buffer>,
    { holdSeconds = HOLD_SECONDS, expected }: { holdSeconds?: number | undefined; expected?: string },
  ): Promise<HeldContent> {
    await this.bucket.check();
    const until = (): number => secondsAfter(this.now(), holdSeconds);
    const row = { project, object: this.bucket.newObject(), owner: this.bucket.owner };
    const own = await this.holdNew(row, until());
    let kept: Hold | undefined;
    // A request that got no answer may still be carried out, so the sweep waits until the holds run out.
    let mayArriveLate = false;
    const release = async (hold: Hold): Promise<void> => {
      if (!mayArriveLate) await this.release(hold);
    };
    try {
      const sent = await this.send(row.object, source, () => this.renew(own, until()));
      mayArriveLate = sent.wasRepeated;
      if (expected !== undefined) await this.requireSound(sent, expected);
      await describe(this.database, own.blob, sent);
      const hold = await this.publish(own, project, sent.sha256, until());
      if (hold !== own) await this.takeOver(hold, own, sent, until());
      kept = hold;
      return { sha256: sent.sha256, size: sent.size, release: () => release(hold) };
    } catch (error) {
      if (error instanceof BucketFailure) mayArriveLate = true;
      // Bytes may have arrived after the sweep, so it has to come again.
      if (error instanceof UploadSwept)
        await this.database.kysely
          .insertInto("blobs")
          .values({ ...row, discarded: true })
          .execute();
      throw error;
    } finally {
      if (kept !== own) await release(own);
    }
  }

  private async send(
    object: string,
    source: AsyncIterable<Buffer>,
    renew: () => Promise<unknown>,
  ): Promise<Sent> {
    const upload = this.bucket.upload(object);
    // Pages that a small upload does not touch take no memory.
    const part = Buffer.allocUnsafeSlow(this.uploadBytes);
    const digests: Sent["digests"][number][] = [];
    let filled = 0;
    const content = await eachChunk(source, async (chunk, start) => {
      if (start > 0) await renew();
      if (filled === part.length) {
        await upload.add(part).finally(renew);
        filled = 0;
      }
      filled += chunk.copy(part, filled);
      digests.push({ start, digest: chunkDigest(start, chunk) });
    });
    const wasRepeated = await upload.finish(part.subarray(0, filled)).finally(renew);
    return { ...content, object, digests, wasRepeated };
  }

  private async requireSound(sent: Sent, expected: string): Promise<void> {
    if (sent.sha256 !== expected) throw new DamagedContent();
    if (await this.isSound(sent.object, sent)) return;
    throw new BucketFailure("The bucket of artifacts gave back other bytes than it took. Check the store.");
  }

  private async isSound(object: string, { sha256, size }: Content): Promise<boolean> {
    const hash = createHash("sha256");
    for await (const piece of this.bucket.read(object, { start: 0, end: size })) hash.update(piece);
    return hash.digest("hex") === sha256;
  }

  /**
   * Gives a blob that had this content already the digests and the object just sent. `own` takes what it had, to be
   * swept. A sound object of ours stays, because backups name it.
   */
  private async takeOver(existing: Hold, own: Hold, sent: Sent, until: number): Promise<void> {
    const select = ({ kysely }: Session) =>
      kysely.selectFrom("blobs").select(["object", "owner"]).where("id", "=", existing.blob);
    const ourObject = ({ object, owner }: { object: string | null; owner: string | null }) =>
      object !== null && owner === this.bucket.owner ? object : undefined;
    const checked = ourObject(await select(this.database).executeTakeFirstOrThrow(uploadSwept));
    const damaged = checked && !(await this.isSound(checked, sent)) ? checked : undefined;
    await this.database.transaction(async (session) => {
      const { kysely } = session;
      // This lock lets commits go on naming the blob.
      const before = await select(session).forNoKeyUpdate().executeTakeFirstOrThrow(uploadSwept);
      await this.renew(own, until, session);
      await kysely.deleteFrom("blob_chunks").where("blob", "=", own.blob).execute();
      await kysely
        .updateTable("blob_chunks")
        .set({ blob: own.blob })
        .where("blob", "=", existing.blob)
        .execute();
      await describe(session, existing.blob, sent);
      const current = ourObject(before);
      if (current !== undefined && current !== damaged) return;
      const blobs = kysely.updateTable("blobs");
      await blobs
        .set({ object: sent.object, owner: this.bucket.owner })
        .where("id", "=", existing.blob)
        .execute();
      await blobs.set(before).where("id", "=", own.blob).execute();
    });
  }

  private renew(hold: Hold, until: number, session?: Session): Promise<unknown> {
    return this.renewing(hold, until, session)
      .selectFrom("held")
      .select("blob")
      .executeTakeFirstOrThrow(uploadSwept);
  }
}

/** Stores the size, and a chunk with no bytes for each digest. */
async function describe({ kysely }: Session, blob: number, { size, digests }: Sent): Promise<void> {
  await kysely.updateTable("blobs").set({ size }).where("id", "=", blob).execute();
  if (digests.length === 0) return;
  await kysely
    .insertInto("blob_chunks")
    .values(digests.map((chunk) => ({ blob, ...chunk })))
    // A commit that carries the same content has just stored the chunk, and its job will come.
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
