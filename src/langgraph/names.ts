import { createHash, randomUUID } from "node:crypto";

// Everything here is storage format: a change would hide what earlier releases wrote.

const CHECKPOINT_ID_BYTES = 200;

/** Hashes the JSON form, which tells lone surrogates apart. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 27);
}

export function isPlain(text: string): boolean {
  return /^[\w-]{1,60}$/.test(text);
}

/** Any text as one segment of a path or id: itself where that is safe, otherwise its hash. */
export function segment(text: string): string {
  return isPlain(text) ? text : `~${digest(text)}`;
}

/** From a UUID, since Node draws those in bulk, and `randomBytes` takes many times as long. */
export function randomSegment(): string {
  return Buffer.from(randomUUID().replaceAll("-", ""), "hex").toString("base64url", 0, 12);
}

/** Fields are listed in ascending order, so inverting the id's bytes puts the newest checkpoint first. */
export function newestFirst(checkpointId: string): string {
  const bytes = Buffer.from(checkpointId);
  if (bytes.length > CHECKPOINT_ID_BYTES)
    throw new Error(
      `A checkpoint id may have ${CHECKPOINT_ID_BYTES} bytes at most. Use LangGraph's own ids.`,
    );
  return `${Buffer.from(bytes.map((byte) => 255 - byte)).toString("hex")}~`;
}

/** Like `segment`, for what people read: it keeps spaces and the letters of any language. */
export function label(text: string): string {
  const fits = Buffer.byteLength(text) <= 60 && text === text.trim();
  return fits && /^(?!\.\.?$)[^\p{Cc}\p{Cs}/*{}~]+$/u.test(text) ? text : `~${digest(text)}`;
}
