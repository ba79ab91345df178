import fc from "fast-check";
import { expect, test } from "vitest";
import { rounds, seed } from "../leaks/seed.js";
import { write } from "../leaks/world.js";
import { useBoard } from "../support/server.js";

const board = useBoard();
const options = { seed, numRuns: 60 * rounds, endOnFailure: true };
const pieces = [
  "a",
  "B",
  "é",
  "🌊",
  "*",
  "**",
  "{agent}",
  "{task}",
  "{",
  "%",
  "_",
  ".",
  "..",
  " ",
  "\\",
  "\0",
  "\ud83e",
  ":",
  "?",
  "#",
  "__proto__",
];
const segment = fc.oneof(
  fc.constantFrom("a", "b", "*", "{agent}"),
  fc.string({ unit: fc.constantFrom(...pieces), maxLength: 2 }),
);
const paths = fc.array(segment, { minLength: 1, maxLength: 3 }).map((segments) => segments.join("/"));

test("a path is refused by name, or can be read back by its URL and found by its prefix", async () => {
  const lead = await board.workflow({ fields: { "**": {} } });
  const statuses = new Set();
  const property = fc.asyncProperty(paths, async (path) => {
    const { status } = await lead.post("/commits", { ops: [write(path, path)] });
    statuses.add(status);
    if (status !== 201) return;
    expect(await lead.ok.get(`/fields/${encodeURIComponent(path)}`)).toMatchObject({ path, value: path });
    const listed = await lead.all(`/fields?prefix=${encodeURIComponent(path)}`);
    expect(listed.map((field) => field.path)).toContain(path);
  });
  await fc.assert(property, options);
  expect(statuses).toEqual(new Set([201, 400]));
});

test("a pattern is refused by name, or governs a path made from it", async () => {
  const lead = await board.workflow();
  let taken = 0;
  const property = fc.asyncProperty(paths, async (pattern) => {
    const spec = { defaultFields: false, fields: { [pattern]: {} }, artifacts: { [pattern]: {} } };
    const { status, body } = await lead.post("/../../workflows", spec);
    expect([201, 400, 422]).toContain(status);
    if (status !== 201) return;
    taken++;
    const path = pattern.replace(/(?<=^|\/)(\*\*?|\{\w+\})(?=\/|$)/g, "lead");
    await lead.in(body.id).ok.post("/commits", { ops: [write(path, 1)] });
  });
  await fc.assert(property, options);
  expect(taken).toBeGreaterThan(0);
});

test("a damaged export file is refused and leaves nothing, or imports the same log", async () => {
  const lead = await board.workflow({ ops: [write("shared/a", "é"), { op: "task.create", id: "t" }] });
  await lead.ok.put("/artifacts/notes", "Some bytes");
  const { seq, hash } = await lead.ok.get("/audit/verify");
  const file = Buffer.from((await lead.get("/export")).text);
  let copies = 0;
  const damage = fc.tuple(
    fc.noBias(fc.nat(file.length - 1)),
    fc.constantFrom(0, 1, 40, file.length),
    fc.uint8Array({ maxLength: 3 }),
  );
  const property = fc.asyncProperty(damage, async ([at, removed, added]) => {
    const copy = board.admin.in(`copy-${++copies}`);
    const damaged = Buffer.concat([file.subarray(0, at), added, file.subarray(at + removed)]);
    const { status } = await board.admin.post(`/v1/imports?id=${copy.id}`, damaged);
    expect([201, 400]).toContain(status);
    const verified = await copy.get(`/audit/verify?seq=${seq}&hash=${hash}`);
    expect(verified).toMatchObject(status === 201 ? { body: { ok: true } } : { status: 404 });
  });
  await fc.assert(property, options);
});
