import { createHash } from "node:crypto";
import { sql } from "kysely";
import type { Content } from "../../kernel/commit/request.js";
import { Refusal } from "../../kernel/refusal.js";
import type { Session } from "../database/index.js";
import { type ByteRange, DamagedContent, type ObjectReader } from "./blob-store.js";
import { CHUNK_BYTES, chunkDigest } from "./chunks.js";
import { ObjectChunks } from "./object-chunks.js";

export interface StoredContent extends Content {
  readonly project: string;
}

interface Chunk {
  readonly blob: number;
  readonly start: number;
  readonly bytes: Buffer;
  readonly digest: string | null;
}

export function selectBlob({ kysely }: Session, project: string, sha256: string) {
  return kysely.selectFrom("blobs").select("id").where("project", "=", project).where("sha256", "=", sha256);
}

/** The whole content is checked against its hash, and a part of it against its chunks' digests. */
export async function* readChecked(
  session: Session,
  content: StoredContent,
  range: ByteRange,
  objects: ObjectReader | undefined,
): AsyncIterable<Buffer> {
  const isWhole = range.start === 0 && range.end === content.size;
  let hasDigests = isWhole;
  const chunks = (part: ByteRange): AsyncIterable<Chunk> => chunksIn(session, content, part, objects);
  const whole = (): AsyncIterable<Chunk> => checked(content, chunks({ start: 0, end: content.size }));
  for await (const chunk of isWhole ? whole() : chunks(range)) {
    if (chunk.digest === null && !hasDigests) {
      const digests = await addDigests(session, whole());
      if (digests.get(chunk.start) !== chunkDigest(chunk.start, chunk.bytes)) throw new DamagedContent();
      hasDigests = true;
    }
    yield chunk.bytes.subarray(Math.max(0, range.start - chunk.start), range.end - chunk.start);
  }
}

/** The last chunk comes only if the hash is right, so nobody gets all of a wrong content. */
async function* checked(content: Content, chunks: AsyncIterable<Chunk>): AsyncIterable<Chunk> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of chunks) {
    if (chunk.start !== size) throw new DamagedContent();
    hash.update(chunk.bytes);
    size += chunk.bytes.length;
    if (size >= content.size && hash.digest("hex") !== content.sha256) throw new DamagedContent();
    yield chunk;
  }
}

/** Each chunk is looked up when its turn comes, so the bytes may be moved or repaired meanwhile. */
async function* chunksIn(
  session: Session,
  { project, sha256, size }: StoredContent,
  range: ByteRange,
  objects: ObjectReader | undefined,
): AsyncIterable<Chunk> {
  const end = Math.min(size, Math.ceil(range.end / CHUNK_BYTES) * CHUNK_BYTES);
  const fromObject = new ObjectChunks(objects, end);
  let suspect: string | undefined;
  try {
    for (let position = range.start; position < range.end;) {
      const row = await chunkAt(session, project, sha256, position);
      const { blob = 0, start = 0, digest = null, base64 = "", object } = row ?? {};
      const isInObject = base64 === null && typeof object === "string";
      const bytes = isInObject ? await fromObject.at(object, start) : Buffer.from(base64 ?? "", "base64");
      if (start + bytes.length > position && (digest === null || digest === chunkDigest(start, bytes))) {
        position = start + bytes.length;
        yield { blob, start, bytes, digest };
      } else if (isInObject && suspect !== object) {
        // It may have been replaced and deleted since the row was read.
        suspect = object;
      } else {
        if (await selectBlob(session, project, sha256).executeTakeFirst()) throw new DamagedContent();
        throw new Refusal("not_found", "The artifact's bytes were purged while they were being read.");
      }
    }
  } finally {
    await fromObject.close();
  }
}

function chunkAt(session: Session, project: string, sha256: string, position: number) {
  const blob = selectBlob(session, project, sha256);
  return session.kysely
    .selectFrom("blob_chunks")
    .select(["blob", "start", "digest", sql<string | null>`encode(bytes, 'base64')`.as("base64")])
    .select(blob.clearSelect().select("object").as("object"))
    .where("blob", "=", blob)
    .where("start", "<=", position)
    .orderBy("start", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** For content that release 0.1.0 stored. It is read whole, once, so that no digest vouches for wrong bytes. */
async function addDigests(session: Session, whole: AsyncIterable<Chunk>): Promise<Map<number, string>> {
  const digests = new Map<number, string>();
  let id = 0;
  for await (const { blob, start, bytes } of whole) {
    digests.set(start, chunkDigest(start, bytes));
    id = blob;
  }
  await session.kysely
    .updateTable("blob_chunks")
    .set({ digest: sql`${JSON.stringify(Object.fromEntries(digests))}::text::jsonb ->> start::text` })
    .where("blob", "=", id)
    .execute();
  return digests;
}
