import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { Annotation, DeltaChannel, START, StateGraph, interrupt } from "@langchain/langgraph";
import { beforeAll, expect, test } from "vitest";
import { StateboardSaver } from "../../src/langgraph/index.js";
import { useBoard } from "../support/server.js";
import { State, chain, connect, on } from "./support.js";

const board = useBoard({ clock: undefined });
let options;
beforeAll(async () => (options = await connect(board)));

const open = () => new StateboardSaver(options);
const overtaken = { code: "version_conflict", message: expect.stringMatching(/another run/) };

/** Runs `slow`, during whose node `fast` runs from start to end. */
async function race({ config, savers, state = State, late = () => ({ notes: ["slow"] }) }) {
  const fast = chain({ work: () => ({ notes: ["fast"] }) }, state).compile({ checkpointer: savers.at(-1) });
  async function work() {
    if (config.durability === "async")
      await expect.poll(() => open().status(config), { timeout: 60_000 }).toMatchObject({ next: ["work"] });
    await outside(() => fast.invoke({ notes: [] }, config));
    await outside(() => fast.getState(config));
    return late();
  }
  // Called within a node, a graph would be a subgraph.
  const outside = AsyncLocalStorage.snapshot();
  const slow = chain({ work }, state).compile({ checkpointer: savers[0] });
  await expect(slow.invoke({ notes: [] }, config)).rejects.toMatchObject(overtaken);
  expect((await fast.getState(config)).values.notes).toEqual(["fast"]);
  expect(await open().status(config)).toMatchObject({ status: "done" });
}

test.each(["sync", "async", "exit"])(
  "with durability %s, a run that was overtaken fails",
  async (durability) => {
    await race({ config: on(`${durability}-1`, { durability }), savers: [open()] });
    await race({ config: on(`${durability}-2`, { durability }), savers: [open(), open()] });
  },
);

test("so does one that ends in an interrupt, and its write stays out of a delta channel", async () => {
  const sync = { durability: "sync" };
  await race({ config: on("interrupt", sync), savers: [open()], late: () => interrupt("Send?") });
  const notes = new DeltaChannel((all, writes) => all.concat(...writes));
  await race({ config: on("delta", sync), savers: [open()], state: Annotation.Root({ notes }) });
});

test("of runs that start together, each either fails or is in the final state", async () => {
  const graph = () => chain({ work: () => ({}) }).compile({ checkpointer: open() });
  const names = [..."abcdef"];
  const results = await Promise.allSettled(
    names.map((name) => graph().invoke({ notes: [name] }, on("many"))),
  );
  for (const { reason } of results) if (reason) expect(reason).toMatchObject(overtaken);
  const succeeded = names.filter((_, at) => results[at].status === "fulfilled");
  expect(succeeded).not.toEqual([]);
  expect((await graph().getState(on("many"))).values.notes).toEqual(expect.arrayContaining(succeeded));
});

test.each(["sync", "async", "exit"])(
  "with durability %s, a run that follows an aborted one at once builds on it",
  async (durability) => {
    const [config, stop] = [on(`abort-${durability}`, { durability }), new AbortController()];
    const graph = chain({
      first: () => ({ notes: ["first"] }),
      async last({ notes }) {
        if (notes.at(-2) === "2") await sleep(20, stop.abort());
        return { notes: ["last"] };
      },
    }).compile({ checkpointer: open() });
    await graph.invoke({ notes: ["1"] }, config);
    await expect(graph.invoke({ notes: ["2"] }, { ...config, signal: stop.signal })).rejects.toThrow(
      /abort/i,
    );
    const { notes } = await graph.invoke({ notes: ["3"] }, config);
    expect(notes.join(" ")).toBe("1 first last 2 first 3 first last");
  },
);

test("a run from an earlier checkpoint's id branches on purpose", async () => {
  const graph = chain({ work: () => ({}) }).compile({ checkpointer: open() });
  await graph.invoke({ notes: ["a"] }, on("branch"));
  const { config } = await graph.getState(on("branch"));
  for (const note of ["b", "c"]) await graph.invoke({ notes: [note] }, config);
  expect((await graph.getState(on("branch"))).values.notes).toEqual(["a", "c"]);
});

test("a thread shows that it runs, has failed or is done, and which nodes are next", async () => {
  const config = on("status", { durability: "sync" });
  const seen = [];
  const look = async () => {
    const { status, next } = await open().status(config);
    seen.push([status, ...next].join(" "));
    return {};
  };
  let isDown = true;
  const graph = new StateGraph(State)
    .addNode({ a: look, b: () => ({}), join: () => (isDown ? Promise.reject(new Error("Down")) : {}) })
    .addEdge(START, "a")
    .addEdge(START, "b")
    .addEdge(["a", "b"], "join")
    .compile({ checkpointer: open() });
  await expect(graph.invoke({}, config)).rejects.toThrow("Down");
  await look();
  isDown = false;
  await graph.invoke(null, config);
  await look();
  expect(seen).toEqual(["running a b", "failed join", "done"]);
});
