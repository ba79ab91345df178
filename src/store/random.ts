import { randomFillSync, randomInt } from "node:crypto";

// Every revision takes a salt, so bytes are drawn in bulk.
const pool = Buffer.alloc(4096);
let used = pool.length;

/** Unguessable and URL-safe. */
export function randomText(bytes = 18): string {
  if (used + bytes > pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  return pool.toString("base64url", used, (used += bytes));
}

/** For names that people type and paste: no dash to be taken for a flag. */
export function randomId(prefix: string): string {
  return `${prefix}_${Buffer.from(randomText(9), "base64url").toString("hex")}`;
}

/** Random rather than counted, so that a database restored from a backup cannot meet a cached guard again. */
export function newGuard(): number {
  return randomInt(1, 2 ** 48);
}
