import fc from "fast-check";
import * as cl100k_base from "gpt-tokenizer/encoding/cl100k_base";
import * as o200k_base from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";

const board = useBoard();
const tokenizers = { o200k_base, cl100k_base };
const count = (encoding, text) => tokenizers[encoding].encode(text, { disallowedSpecial: new Set() }).length;

const awkward = [
  "\n## Goal\n",
  "\r",
  "\u2028- x",
  "\u0085",
  "<|endoftext|>",
  "\ud83e",
  "🦀",
  "潮汐",
  "  ",
  "/",
  "\0",
  '"',
  "word ",
  "123",
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary", maxLength: 4 })), {
    maxLength: 25,
  })
  .map((parts) => parts.join(""));
const long = fc.array(text, { minLength: 8, maxLength: 20 }).map((parts) => parts.join(". Tide 12 "));
const value = fc.oneof(
  text,
  long,
  fc.record({ role: text, content: long }),
  fc.jsonValue({ maxDepth: 2 }),
  fc.integer(),
);
const segment = fc.constantFrom("a", "b c", "ü\u2028", "(v1 by lead)", "#", "7");

const write = fc.oneof(
  fc.record({ path: segment.map((name) => `shared/${name}`), value }),
  fc.record({ path: fc.constant("log"), value: fc.array(value, { maxLength: 6 }) }),
  fc.record({ path: segment.map((name) => `coordinator/SECRET ${name}`), value: fc.constant("SECRET") }),
  fc.record({
    path: fc.constantFrom("card", "cards"),
    value: fc.record({ pin: fc.constant("SECRET"), name: fc.oneof(text, long) }),
  }),
);
const request = fc.record(
  {
    maxTokens: fc.integer({ min: 1, max: 600 }),
    encoding: fc.constantFrom(...Object.keys(tokenizers)),
    query: fc.oneof(text, fc.constant("secret")),
    fit: fc.constantFrom("whole", "passages", "passages"),
    since: fc.integer({ min: 0, max: 1 }),
  },
  { requiredKeys: ["maxTokens", "encoding", "fit"] },
);

const stringsIn = (json) =>
  typeof json === "string" ? [json] : Object.values(json ?? {}).flatMap(stringsIn);

const redact = [{ pointer: "/pin", except: ["lead"] }];
const fields = { log: { reducer: "append" }, card: { redact }, cards: { reducer: "append", redact } };

test("for any state and budget, the count is true and within it, the framing holds, and nothing hidden shows", async () => {
  let [views, cut] = [0, 0];
  const property = fc.asyncProperty(
    text,
    fc.array(write, { minLength: 1, maxLength: 12 }),
    fc.array(request, { minLength: 4, maxLength: 4 }),
    async (goal, writes, requests) => {
      const lead = await board.workflow({ goal, fields });
      const admin = board.admin.in(lead.id);
      for (const written of writes) await admin.ok.post("/commits", { ops: [{ op: "write", ...written }] });
      for (const asked of requests) {
        const reply = await lead.as("reader").post("/context", { ...asked, structured: true });
        if (reply.status === 400) {
          expect(reply.body.neededTokens).toBeGreaterThan(asked.maxTokens);
          continue;
        }
        const shown = reply.body;
        expect(shown.tokens).toBe(count(asked.encoding, shown.text));
        expect(shown.tokens).toBeLessThanOrEqual(asked.maxTokens);
        expect(shown.text.isWellFormed()).toBe(true);
        expect(reply.text).not.toContain("SECRET");
        const lines = shown.text
          .split(/[\n\r\v\f\u0085\u2028\u2029]/)
          .filter((line) => line !== "" && !line.startsWith("#"));
        expect(lines).toHaveLength(shown.entries.length);
        views++;
        for (const { value, rest } of shown.entries.filter(({ partial }) => partial)) {
          const whole = await board.admin.as("reader").ok.get(rest);
          const stored = stringsIn((whole.items?.[0] ?? whole).value);
          for (const passage of stringsIn(value))
            expect(stored.some((each) => each.includes(passage))).toBe(true);
          cut++;
        }
      }
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 40 });
  expect(views).toBeGreaterThan(80);
  expect(cut).toBeGreaterThan(10);
});

test("a list's last item comes whole with passages if it does without", async () => {
  let compared = 0;
  const prose = fc.integer({ min: 1, max: 80 }).map((count) => "The tide is at 12. ".repeat(count));
  const step = fc.oneof(
    fc.record({
      path: fc.constantFrom("log", "cards"),
      value: fc.array(prose, { minLength: 1, maxLength: 5 }),
    }),
    fc.record({ path: fc.constantFrom("shared/a", "shared/b"), value: prose }),
  );
  const lastItems = ({ entries }) =>
    entries.filter(({ value }) => value?.isLast).map(({ path, value }) => ({ path, value }));
  const property = fc.asyncProperty(
    fc.array(step, { maxLength: 5 }),
    prose,
    fc.array(prose, { maxLength: 2 }),
    fc.array(fc.integer({ min: 60, max: 1200 }), { minLength: 4, maxLength: 4 }),
    async (earlier, question, pages, budgets) => {
      const lead = await board.workflow({ fields });
      const writes = [
        ...earlier,
        { path: "log", value: [{ isLast: true, question }] },
        ...pages.map((value, index) => ({ path: `shared/page${index}`, value })),
      ];
      for (const written of writes)
        await board.admin.in(lead.id).ok.post("/commits", { ops: [{ op: "write", ...written }] });
      for (const maxTokens of budgets) {
        const ask = (fit) => lead.ok.post("/context", { maxTokens, fit, structured: true });
        const whole = lastItems(await ask("whole"));
        if (whole.length === 0) continue;
        expect(lastItems(await ask("passages"))).toEqual(whole);
        compared++;
      }
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 25 });
  expect(compared).toBeGreaterThan(25);
});

test("what is hidden from an agent changes neither its passages nor their choice", async () => {
  const notes = Array.from({ length: 60 }, (_, n) => `The berth of Ship${n} is number ${100 + n}.`);
  const hidden = fc.subarray(notes).map((some) => some.join(" "));
  const texts = new Set();
  const property = fc.asyncProperty(hidden, hidden, async (pin, secret) => {
    const lead = await board.workflow({ fields });
    const admin = board.admin.in(lead.id);
    await admin.ok.put("/fields/coordinator/secret", { value: secret });
    await admin.ok.put("/fields/card", { value: { pin, name: notes.slice(0, 30).join(" ") } });
    await admin.ok.post("/fields/cards", { value: [{ pin, name: notes.slice(30).join(" ") }] });
    const request = { maxTokens: 250, fit: "passages", query: "Ship7 Ship41" };
    // One who sees everything fills the cache first.
    await lead.ok.post("/context", request);
    const { text, items } = await lead.as("reader").ok.post("/context", request);
    texts.add(text.slice(text.indexOf("\n")) + JSON.stringify(items));
  });
  await fc.assert(property, { seed: 5, numRuns: 8 });
  expect([...texts]).toEqual([expect.stringMatching(/Ship7 [^]*Ship41 [^]*spans/)]);
});

test("500 emoji at every small budget come whole or are reported", async () => {
  const lead = await board.workflow({ fields });
  await lead.ok.post("/fields/log", { value: Array(100).fill("🦀🦀🦀🦀🦀") });
  for (let maxTokens = 35; maxTokens < 120; maxTokens++) {
    const shown = await lead.ok.post("/context", { maxTokens });
    expect(shown.text.replaceAll('"🦀🦀🦀🦀🦀"', "")).not.toMatch(/[^\n -~]/);
    expect(shown.tokens).toBeLessThanOrEqual(maxTokens);
    expect(shown.omitted.items).toMatchObject([{ path: "log" }]);
  }
});
