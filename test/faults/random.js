import { createHash } from "node:crypto";

/** A repeatable stream of choices. Each client has its own, so one's timing does not change another's choices. */
export function seeded(...seed) {
  let drawn = 0;
  const fraction = () => createHash("sha256").update(`${seed}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return {
    below,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[below(items.length)],
    shuffled: (items) =>
      items
        .map((item) => [fraction(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}
