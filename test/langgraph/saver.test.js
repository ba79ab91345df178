import { randomBytes } from "node:crypto";
import { INTERRUPT, emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { applyDeltas, deltaBetween } from "../../src/langgraph/delta.js";
import { StateboardSaver } from "../../src/langgraph/index.js";
import { useBoard } from "../support/server.js";
import { connect } from "./support.js";

const board = useBoard({ clock: undefined });
let options;
beforeAll(async () => (options = await connect(board)));

const open = (more) => new StateboardSaver({ ...options, ...more });
const on = (thread_id, checkpoint_ns = "") => ({ configurable: { thread_id, checkpoint_ns } });
const valuesAt = async (config, saver = open()) => (await saver.getTuple(config))?.checkpoint.channel_values;

function save(saver, config, channel_values, metadata = {}) {
  const channel_versions = Object.fromEntries(Object.keys(channel_values).map((channel) => [channel, 1]));
  const checkpoint = { ...emptyCheckpoint(), channel_values, channel_versions };
  return saver.put(
    config,
    checkpoint,
    { source: "loop", step: 0, parents: {}, ...metadata },
    channel_versions,
  );
}

test("a thread of LangGraph for Python is refused by name", async () => {
  const serde = { dumpsTyped: async (value) => ["msgpack-json", Buffer.from(JSON.stringify(value))] };
  await save(open({ serde }), on("python"), { plan: "tides" });
  await expect(valuesAt(on("python"))).rejects.toThrow("LangGraph for Python wrote the thread");
});

test("any text names a thread, a namespace and a channel, and none is taken for another", async () => {
  const names = [
    "",
    "..",
    "a/b",
    "a",
    "A",
    " a ",
    "*",
    "{x}",
    "~",
    "x\0y",
    "\ud83e",
    "\ud83f",
    "é".repeat(2000),
    "store",
  ];
  const saver = open({ name: "names/…" });
  for (const name of names) {
    await save(saver, on(name), { [name]: name });
    await save(saver, on("spaces", name), { [name]: name });
  }
  for (const name of names) {
    expect(await valuesAt(on(name), saver)).toEqual({ [name]: name });
    expect(await valuesAt(on("spaces", name), saver)).toEqual({ [name]: name });
  }
  const threads = new Set();
  for await (const { config } of saver.list({})) threads.add(config.configurable.thread_id);
  expect(threads).toEqual(new Set([...names, "spaces"]));
});

test("a number names the same thread as its digits", async () => {
  await save(open(), on(42), { a: 1 });
  expect(await valuesAt(on("42"))).toEqual({ a: 1 });
});

test("values, writes and metadata over the limits of a field and of a request come back equal", async () => {
  const text = `"\\\0${"🌊".repeat(1_100_000)}`;
  const bytes = new Uint8Array(randomBytes(1_500_000));
  const saver = open();
  const config = await save(saver, on("large"), { text, bytes }, { note: "é".repeat(1_100_000) });
  await saver.putWrites(config, [["other", text]], "task");
  const { checkpoint, metadata, pendingWrites } = await open().getTuple(config);
  expect(checkpoint.channel_values.text === text && pendingWrites[0][2] === text).toBe(true);
  expect(Buffer.compare(checkpoint.channel_values.bytes, bytes)).toBe(0);
  expect(metadata.note).toHaveLength(1_100_000);
});

test("pending writes come in order of task path, task and index, whatever order they arrived in", async () => {
  const saver = open();
  const config = await save(saver, on("order"), {});
  const many = Array.from({ length: 12 }, (_, index) => ["c", index]);
  await saver.putWrites(config, [["c", "astral"]], "a", "🌊");
  await saver.putWrites(config, [["c", "wide"]], "b", "～");
  await saver.putWrites(config, many, "z", "first");
  await saver.putWrites(config, [["c", "tie"]], "y", "first");
  const { pendingWrites } = await saver.getTuple(config);
  expect(pendingWrites.map(([, , value]) => value)).toEqual(["tie", ...many.keys(), "wide", "astral"]);
});

test("a task's first write stands, and its latest interrupt", async () => {
  const saver = open();
  const config = await save(saver, on("repeats"), {});
  for (const value of [1, 2])
    await saver.putWrites(
      config,
      [
        ["constructor", value],
        [INTERRUPT, value],
      ],
      "task",
    );
  expect((await saver.getTuple(config)).pendingWrites).toEqual([
    ["task", INTERRUPT, 2],
    ["task", "constructor", 1],
  ]);
});

test.each(["an ordinary", "an admin"])(
  "%s token deletes a thread for good, and its id can be used again",
  async (who) => {
    const saver = open(who === "an admin" ? { token: board.server.adminToken, agent: undefined } : {});
    const value = "secret ".repeat(100);
    await save(saver, on(who), { value });
    await saver.deleteThread(who);
    await saver.deleteThread(who);
    const { items } = await board.admin.ok.get("/v1/purges");
    expect(items.map(({ id }) => id)).toContain(saver.workflowId(who));
    expect(await valuesAt(on(who), saver)).toBeUndefined();
    await save(saver, on(who), { value });
    expect(await valuesAt(on(who), saver)).toEqual({ value });
  },
);

const admin = () => open({ token: board.server.adminToken });
const exportOf = (thread) => board.admin.in(open().workflowId(thread)).get("/export");
const notSaved = { code: "not_found", message: expect.stringMatching(/^Nothing was saved.*was deleted/) };

test("a saver does not build on values of a thread that another has deleted", async () => {
  const saver = open();
  const value = "x".repeat(5000);
  await save(saver, on("gone"), { value });
  await admin().deleteThread("gone");
  await save(saver, on("gone"), { value: `${value}y` });
  expect(await valuesAt(on("gone"))).toEqual({ value: `${value}y` });
});

const late = { value: "zqlate" };
const parents = ({ configurable }) => ({ parents: { "": configurable.checkpoint_id } });

test.each([
  ["put", (saver, config) => save(saver, config, late)],
  ["put by a saver that read its parent", (_, config, reader) => save(reader, config, late)],
  [
    "put after a refused one",
    async (saver, config) => {
      const refused = emptyCheckpoint();
      await expect(saver.put(config, refused, {}, {})).rejects.toMatchObject(notSaved);
      return save(saver, { configurable: { ...config.configurable, checkpoint_id: refused.id } }, late);
    },
  ],
  ["put in parts", (saver, config) => save(saver, config, { value: "zqlate".repeat(500_000) })],
  ["putWrites", (saver, config) => saver.putWrites(config, Object.entries(late), "task")],
  [
    "put of a subgraph",
    (saver, config) => save(saver, on(config.configurable.thread_id, "sub:1"), late, parents(config)),
  ],
])("a late %s neither brings a deleted thread back nor enters the next run", async (thread, write) => {
  const saver = open();
  const config = await save(saver, on(thread), { value: "old".repeat(100) });
  const reader = open();
  await reader.getTuple(config);
  await admin().deleteThread(thread);
  await expect(write(saver, config, reader)).rejects.toMatchObject(notSaved);
  expect((await exportOf(thread)).status).toBe(404);

  await save(saver, on(thread), { value: "new" });
  await expect(write(saver, config, reader)).rejects.toMatchObject(notSaved);
  expect(await valuesAt(on(thread))).toEqual({ value: "new" });
  expect((await exportOf(thread)).text).not.toContain("zqlate");
});

test("writes may come before their checkpoint, but do not bring a deleted thread back", async () => {
  const saver = open();
  const checkpoint = emptyCheckpoint();
  const early = (checkpoint_id) =>
    saver.putWrites({ configurable: { thread_id: "early", checkpoint_id } }, [["c", 1]], "task");
  const put = () => saver.put(on("early"), checkpoint, { source: "input", step: -1, parents: {} }, {});
  await early(checkpoint.id);
  await put();
  expect((await open().getTuple(on("early"))).pendingWrites).toEqual([["task", "c", 1]]);

  await admin().deleteThread("early");
  await expect(early(emptyCheckpoint().id)).rejects.toMatchObject(notSaved);
  expect((await exportOf("early")).status).toBe(404);

  checkpoint.id = emptyCheckpoint().id;
  await Promise.all([early(checkpoint.id), put()]);
  expect((await open().getTuple(on("early"))).pendingWrites).toEqual([["task", "c", 1]]);
});

test.each(["a new id", "an id that the copier deleted"])(
  "a thread is copied newest first to %s",
  async (thread) => {
    const source = open({ name: "original" });
    let config = on(thread);
    for (const step of [1, 2, 3]) {
      config = await save(source, config, { text: "long ".repeat(500 + step) });
      await source.putWrites(config, [["c", step]], "task");
      await save(source, on(thread, `sub:${step}`), { step }, parents(config));
    }
    await save(source, config, { text: "last" });
    async function tuplesOf(saver) {
      const tuples = [];
      for await (const tuple of saver.list({ configurable: { thread_id: thread } })) tuples.push(tuple);
      return tuples;
    }
    const [tuples, copier] = [await tuplesOf(source), admin()];
    if (thread !== "a new id") await copier.deleteThread(thread);
    for (const { config, parentConfig, checkpoint, metadata, pendingWrites } of tuples) {
      const parent = parentConfig ?? on(thread, config.configurable.checkpoint_ns);
      await copier.put(parent, checkpoint, metadata, checkpoint.channel_versions);
      for (const [task, ...write] of pendingWrites) await copier.putWrites(config, [write], task);
    }
    expect(tuples).toHaveLength(7);
    expect(await tuplesOf(admin())).toEqual(tuples);
  },
);

test("a checkpoint may be put under its own config", async () => {
  const { config, checkpoint, metadata } = await open().getTuple(await save(open(), on("source"), { a: 1 }));
  await open({ name: "copy" }).put(config, checkpoint, metadata, checkpoint.channel_versions);
  expect(await valuesAt(config, open({ name: "copy" }))).toEqual({ a: 1 });
});

test("a parent that another saver has put again is still a parent", async () => {
  const saver = open();
  const config = await save(saver, on("again"), { a: 1 });
  const { checkpoint, metadata } = await saver.getTuple(config);
  await open().put(on("again"), checkpoint, metadata, checkpoint.channel_versions);
  await save(saver, config, { a: 2 });
  expect(await valuesAt(on("again"))).toEqual({ a: 2 });
});

test("a thread is closed to other agents unless they are members", async () => {
  const other = open(await connect(board, "other"));
  await save(open(), on("mine"), { a: 1 });
  expect(await valuesAt(on("mine"), other)).toBeUndefined();
  await expect(save(other, on("mine"), { a: 2 })).rejects.toThrow(/belongs to another agent.*`members`/);
  await save(other, await save(open({ members: ["oth*"] }), on("ours"), { a: 1 }), { a: 2 });
  expect(await valuesAt(on("ours"))).toEqual({ a: 2 });
});

test("a wrong token is an error, not an empty thread", async () => {
  await expect(open({ token: "sb_wrong" }).getTuple(on("mine"))).rejects.toThrow(
    /^[^\n]*refused the token[^\n]*$/,
  );
});

test("any run of edits is rebuilt from its deltas", () => {
  const edit = fc.tuple(
    fc.nat(3000),
    fc.nat(50),
    fc.constantFrom("", "a", "é", "è", "ab".repeat(700), "\ufeff🌊"),
  );
  const rebuilds = fc.property(fc.array(edit, { minLength: 1 }), (edits) => {
    let value = Buffer.alloc(0);
    const deltas = edits.map(([at, cut, text]) => {
      const before = value;
      value = Buffer.concat([before.subarray(0, at), Buffer.from(text), before.subarray(at + cut)]);
      return JSON.parse(JSON.stringify(deltaBetween(before, value)));
    });
    return applyDeltas(deltas).equals(value);
  });
  fc.assert(rebuilds, { seed: 1, numRuns: 300 });
});
