import { Refusal } from "../../kernel/refusal.js";
import { secondsAfter } from "../../kernel/schemas.js";
import { type Database, type Session, sqlState } from "../database/index.js";
import type { BlobStore, ByteRange, HeldContent } from "./blob-store.js";
import { eachChunk } from "./chunks.js";
import { sweepBlobs } from "./sweep.js";

/** Each chunk renews it, so this is how long a crashed server's upload stays. */
const HOLD_SECONDS = 600;
const UNIQUE_VIOLATION = "23505";

interface Hold {
  readonly id: number;
  readonly blob: number;
}

/** Bytes as rows of `blob_chunks`, a statement for each. */
export class DatabaseBlobs implements BlobStore {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  async write(
    project: string,
    source: AsyncIterable<Buffer>,
    holdSeconds = HOLD_SECONDS,
  ): Promise<HeldContent> {
    const until = (): number => secondsAfter(this.now(), holdSeconds);
    const own = await this.hold("INSERT INTO blobs (project) VALUES ($2) RETURNING id", [until(), project]);
    if (!own) throw new Error("A new blob took no hold");
    let kept: Hold | undefined;
    try {
      const content = await eachChunk(source, (chunk, start) =>
        this.whileHeld(own, until(), "INSERT INTO blob_chunks SELECT blob, $3, $4 FROM held RETURNING blob", [
          start,
          chunk,
        ]),
      );
      const hold = (kept = await this.publish(own, project, content.sha256, until()));
      return { ...content, release: () => this.release(hold) };
    } finally {
      if (kept !== own) await this.release(own);
    }
  }

  async writeWithin(session: Session, project: string, sha256: string, bytes: Buffer): Promise<void> {
    const named = [project, sha256];
    while ((await session.query(LOCK_EXISTING, named)).length === 0) {
      const [added] = await session.query<{ id: number }>(
        "INSERT INTO blobs (project, sha256) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id",
        named,
      );
      if (!added) continue;
      await eachChunk([bytes], (chunk, start) =>
        session.query("INSERT INTO blob_chunks VALUES ($1, $2, $3)", [added.id, start, chunk]),
      );
    }
  }

  async *read(project: string, sha256: string, { start, end }: ByteRange): AsyncIterable<Buffer> {
    for (let position = start; position < end;) {
      const [chunk] = await this.database.query<{ start: number; base64: string }>(
        `SELECT start, encode(bytes, 'base64') AS base64 FROM blob_chunks
         WHERE blob = (SELECT id FROM blobs WHERE project = $1 AND sha256 = $2) AND start <= $3
         ORDER BY start DESC LIMIT 1`,
        [project, sha256, position],
      );
      const bytes =
        chunk && Buffer.from(chunk.base64, "base64").subarray(position - chunk.start, end - chunk.start);
      if (!bytes?.length)
        throw new Refusal("not_found", "The artifact's bytes were purged while they were being read.");
      position += bytes.length;
      yield bytes;
    }
  }

  sweep(): Promise<boolean> {
    return sweepBlobs(this.database, this.now());
  }

  /** Gives the blob its name, or holds the one that has that name already. */
  private async publish(own: Hold, project: string, sha256: string, until: number): Promise<Hold> {
    for (;;) {
      const twin = await this.hold("SELECT id FROM blobs WHERE project = $2 AND sha256 = $3 FOR KEY SHARE", [
        until,
        project,
        sha256,
      ]);
      if (twin) return twin;
      try {
        await this.whileHeld(
          own,
          until,
          "UPDATE blobs SET sha256 = $3 FROM held WHERE id = blob RETURNING id",
          [sha256],
        );
        return own;
      } catch (error) {
        if (sqlState(error) !== UNIQUE_VIOLATION) throw error;
      }
    }
  }

  /** Holds the blob that `select` gives, if any, until `$1`. */
  private async hold(select: string, params: readonly unknown[]): Promise<Hold | undefined> {
    const [hold] = await this.database.query<Hold>(
      `WITH found AS (${select}) INSERT INTO blob_holds (blob, until) SELECT id, $1 FROM found RETURNING id, blob`,
      params,
    );
    return hold;
  }

  /** Renews the hold, and runs `statement` on it as `held`. Its own parameters start at `$3`. */
  private async whileHeld({ id }: Hold, until: number, statement: string, params: unknown[]): Promise<void> {
    const rows = await this.database.query(
      `WITH held AS (UPDATE blob_holds SET until = $2 WHERE id = $1 RETURNING blob) ${statement}`,
      [id, until, ...params],
    );
    if (rows.length === 0)
      throw new Refusal(
        "invalid_request",
        "The upload was so slow that its bytes were swept. Send it again.",
      );
  }

  private async release({ id }: Hold): Promise<void> {
    // If this fails, the hold runs out by itself.
    await this.database.query("UPDATE blob_holds SET until = 0 WHERE id = $1", [id]).catch(() => undefined);
  }
}

const LOCK_EXISTING = "SELECT id FROM blobs WHERE project = $1 AND sha256 = $2 FOR KEY SHARE";
