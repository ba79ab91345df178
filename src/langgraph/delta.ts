import { isUtf8 } from "node:buffer";

/** Bytes in JSON: readable where they are text. */
export type Packed = { text: string } | { base64: string };

/** Keeps the first `head` and the last `tail` bytes of a value, and replaces what lies between. */
export type Delta = Packed & { head: number; tail: number };

const BLOCK = 1024;

export function pack(bytes: Buffer): Packed {
  return isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString("base64") };
}

export function unpack(packed: Packed): Buffer {
  return "text" in packed ? Buffer.from(packed.text) : Buffer.from(packed.base64, "base64");
}

/** The longest length up to `most` for which `same(from, to)` holds throughout, found a block at a time. */
function commonLength(most: number, same: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [BLOCK, 32, 1])
    while (length + step <= most && same(length, length + step)) length += step;
  return length;
}

export function deltaBetween(before: Buffer, after: Buffer): Delta {
  const shorter = Math.min(before.length, after.length);
  const head = commonLength(shorter, (from, to) => before.compare(after, from, to, from, to) === 0);
  const tail = commonLength(
    shorter - head,
    (from, to) =>
      before.compare(
        after,
        after.length - to,
        after.length - from,
        before.length - to,
        before.length - from,
      ) === 0,
  );
  return { head, tail, ...pack(after.subarray(head, after.length - tail)) };
}

/** Applies the deltas, oldest first, in one buffer, so that a long run of appends costs only what they add. */
export function applyDeltas(deltas: readonly Delta[]): Buffer {
  const steps = deltas.map((delta) => ({ ...delta, middle: unpack(delta) }));
  const buffer = Buffer.alloc(
    steps.reduce((most, { head, middle, tail }) => Math.max(most, head + middle.length + tail), 0),
  );
  let length = 0;
  for (const { head, middle, tail } of steps) {
    buffer.copyWithin(head + middle.length, length - tail, length);
    buffer.set(middle, head);
    length = head + middle.length + tail;
  }
  return buffer.subarray(0, length);
}
