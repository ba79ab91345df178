import { createHash } from "node:crypto";
import type { Content } from "../../kernel/commit/request.js";

export const CHUNK_BYTES = 256 * 1024;

/** It covers the chunk's place too. */
export function chunkDigest(start: number, bytes: Buffer): string {
  return createHash("sha256").update(`${start}\n`).update(bytes).digest("hex");
}

/** The source in whole chunks and a last shorter one, each in memory of its own. */
export async function* inChunks(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer, undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of source) {
    pieces.push(piece);
    for (size += piece.length; size >= CHUNK_BYTES; size -= CHUNK_BYTES) {
      yield Buffer.concat(pieces, CHUNK_BYTES);
      pieces = [piece.subarray(piece.length - (size - CHUNK_BYTES))];
    }
  }
  if (size > 0) yield Buffer.concat(pieces);
}

/** Hands `take` the source in whole chunks and a last shorter one. A chunk's memory is reused after `take`. */
export async function eachChunk(
  source: AsyncIterable<Buffer> | Iterable<Buffer>,
  take: (chunk: Buffer, start: number) => Promise<unknown> | undefined,
): Promise<Content> {
  const hash = createHash("sha256");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let size = 0;
  for await (const piece of source) {
    hash.update(piece);
    for (let offset = 0; offset < piece.length;) {
      const copied = piece.copy(chunk, size % CHUNK_BYTES, offset);
      offset += copied;
      size += copied;
      if (size % CHUNK_BYTES === 0) await take(chunk, size - CHUNK_BYTES);
    }
  }
  const rest = size % CHUNK_BYTES;
  if (rest > 0) await take(chunk.subarray(0, rest), size - rest);
  return { sha256: hash.digest("hex"), size };
}
