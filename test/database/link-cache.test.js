import fc from "fast-check";
import { expect, test } from "vitest";
import { Overlay } from "../../src/kernel/state/overlay.js";
import { collect, inRange } from "../../src/kernel/state/snapshot.js";
import { StoredSnapshot } from "../../src/store/reading/stored-snapshot.js";
import { WorkflowCache } from "../../src/store/reading/workflow-cache.js";

const entryOf = (n) => `${n % 3}/${String(n).padStart(4, "0")}\x1fkind\x1fkey`;
const span = fc.record({ from: fc.nat(1500), length: fc.nat(700) });
const step = fc.oneof(
  fc.record({ add: span }),
  fc.record({ drop: span }),
  fc.record({ dropFirst: fc.nat(400) }),
  fc.record({ read: fc.integer({ min: 1, max: 1200 }), prefix: fc.constantFrom(undefined, undefined, "1/") }),
);

test("a topic read through the cache is what the table holds, whatever was written and read before", async () => {
  const property = fc.asyncProperty(fc.nat(1), fc.array(step, { size: "+1" }), async (seq, steps) => {
    const table = new Set();
    const stored = (range) => [...table].filter((entry) => inRange(entry, range)).sort();
    const query = async (_text, [size, , , prefix, after]) => [
      { entries: stored({ prefix, after: after ?? undefined }).slice(0, size) },
    ];
    const cache = new WorkflowCache({ pk: 1, seq });
    for (const { add, drop, dropFirst, read, prefix } of steps) {
      const snapshot = new StoredSnapshot({ session: { query } }, cache);
      if (read) {
        const links = await collect(snapshot.links("topic", { prefix }), read);
        expect(links.map(({ entry }) => entry)).toEqual(stored({ prefix }).slice(0, read));
        if (table.size > 0) expect(snapshot.mayHaveLinks("topic")).toBe(true);
        continue;
      }
      const { from, length } = add ?? drop ?? {};
      const entries =
        from === undefined
          ? stored({}).slice(0, dropFirst)
          : Array.from({ length }, (_, n) => entryOf(from + n));
      const written = new Overlay(snapshot);
      for (const entry of entries) {
        written.setLink("topic", entry, add && { entry });
        table[add ? "add" : "delete"](entry);
      }
      cache.advance({ pk: 1, seq: cache.head.seq + 1 }, written);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
