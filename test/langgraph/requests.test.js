import { setImmediate as nextTurn } from "node:timers/promises";
import { START, StateGraph } from "@langchain/langgraph";
import { emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import pg from "pg";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { StateboardSaver } from "../../src/langgraph/index.js";
import { faultyProxy, inTurn, listen } from "../client/proxy.js";
import { onPostgres, useBoard } from "../support/server.js";
import { State, chain, connect, on } from "./support.js";

const board = useBoard({ clock: undefined });
let options;
beforeAll(async () => (options = await connect(board)));
afterEach(() => vi.restoreAllMocks());

const sync = { durability: "sync" };
// Long enough to be stored as a link.
const note = (name) => name.padEnd(300, ".");
const adding = (name) => () => ({ notes: [note(name)] });
const nodes = { a: adding("a"), b: adding("b"), c: adding("c") };
const open = (more) => new StateboardSaver({ ...options, ...more });
const newGraph = () => chain(nodes).compile({ checkpointer: open() });
const notesIn = async (graph, config) =>
  (await graph.getState(config)).values.notes?.map((text) => text.replace(/\.+$/, "")).join(" ");

/** A saver that lists its requests: a read by its route, and a commit by its reason. */
function listening(send = fetch) {
  const requests = [];
  const listen = (url, init) => {
    const route = new URL(url).pathname.split("/")[4] ?? "create";
    const { dryRun, reason = "checkpoint" } = JSON.parse(init.body) ?? {};
    requests.push(route !== "commits" ? route : dryRun ? "check" : reason);
    return send(url, init);
  };
  return { saver: open({ fetch: listen, retrySeconds: 0 }), requests };
}

test.each([
  ["sync", ["check", "__start__", "checkpoint", "a", "b", "c"]],
  ["async", ["check", "__start__", "a", "b", "c", "checkpoint"]],
  ["exit", ["check", "checkpoint"]],
])(
  "with durability %s, a run takes one check, and a commit for each checkpoint",
  async (durability, expected) => {
    const { saver, requests } = listening();
    const graph = chain(nodes).compile({ checkpointer: saver });
    const config = on(durability, { durability });
    await graph.invoke({ notes: ["1"] }, config);
    requests.length = 0;
    await graph.invoke({ notes: ["2"] }, config);
    expect(requests).toEqual(expected);
    expect(await saver.getTuple(config)).toEqual(await open().getTuple(config));
    expect(await notesIn(graph, config)).toBe("1 a b c 2 a b c");
  },
);

test("a thread's first commit creates its workflow", async () => {
  const { saver, requests } = listening();
  await chain(nodes).compile({ checkpointer: saver }).invoke({}, on("new", sync));
  expect(requests).toEqual(["fields", "create", "checkpoint", "a", "b", "c"]);
});

test("a new thread builds on no value of one that another has deleted", async () => {
  const saver = open();
  const graph = chain(nodes).compile({ checkpointer: saver });
  for (const name of ["1", "2"]) {
    await graph.invoke({ notes: [note(name), note("same")] }, on("again", { durability: "exit" }));
    expect(await notesIn(newGraph(), on("again"))).toBe(`${name} same a b c`);
    await board.admin.in(saver.workflowId("again")).ok.delete("");
  }
});

test.runIf(onPostgres)("a step takes one round trip to Postgres, and the start of a run three", async () => {
  const graph = newGraph();
  const query = vi.spyOn(pg.Client.prototype, "query");
  const counts = [];
  for (let run = 0; run < 6; run++) {
    query.mockClear();
    await graph.invoke({}, on("trips", sync));
    counts.push(query.mock.calls.length);
  }
  // The server's chores can only add to a count.
  expect(Math.min(...counts)).toBe(3 + 3);
});

test("each of several tasks has a commit of its own, and a subgraph's steps take one too", async () => {
  const { saver, requests } = listening();
  const graph = new StateGraph(State)
    .addNode({ x: adding("x"), y: adding("y"), inner: chain({ a: () => ({}), b: () => ({}) }).compile() })
    .addEdge(START, "x")
    .addEdge(START, "y")
    .addEdge(["x", "y"], "inner")
    .compile({ checkpointer: saver });
  await graph.invoke({}, on("tasks", sync));
  const afterStart = requests.slice(requests.indexOf("x")).filter((name) => name !== "fields");
  expect(afterStart).toEqual(["x", "y", "__start__", "checkpoint", "a", "b", "inner"]);
});

/** Puts a task's writes and the next checkpoint together, as LangGraph does. */
async function stepOn(saver, thread) {
  const metadata = { source: "loop", step: 0, parents: {} };
  await saver.getTuple(on(thread));
  const config = await saver.put(on(thread), emptyCheckpoint(), metadata, {});
  return () => [
    saver.putWrites(config, [["plan", "Go"]], "task", "~__pregel_pull, a"),
    saver.put(config, emptyCheckpoint(), metadata, {}),
  ];
}

test("neither call that shares a commit ends before it, and both fail with it", async () => {
  let send = fetch;
  const { saver, requests } = listening((...request) => send(...request));
  const step = await stepOn(saver, "shared");
  let fail;
  send = () => new Promise((_, reject) => (fail = reject));
  const ended = vi.fn();
  requests.length = 0;
  const calls = step();
  for (const call of calls) call.then(ended, ended);
  await expect.poll(() => fail, { timeout: 60_000 }).toBeDefined();
  await nextTurn();
  expect(ended).not.toHaveBeenCalled();
  fail(new Error("Down"));
  for (const call of calls) await expect(call).rejects.toMatchObject({ code: "unreachable" });
  expect(requests).toEqual(["a"]);
});

test("an overtaken step's shared commit stores neither its writes nor its checkpoint", async () => {
  const saver = open();
  const step = await stepOn(saver, "late");
  await newGraph().invoke({}, on("late"));
  const workflow = board.admin.in(saver.workflowId("late"));
  const { seq } = await workflow.ok.get("");
  for (const { reason } of await Promise.allSettled(step())) expect(reason.code).toBe("version_conflict");
  expect((await workflow.ok.get("")).seq).toBe(seq);
});

test.each([
  ["run", (config) => newGraph().invoke({ notes: ["2"] }, config)],
  ["update", (config) => newGraph().updateState(config, { plan: "New" })],
  [
    "write",
    async (config) => open().putWrites((await open().getTuple(config)).config, [["plan", 1]], "task"),
  ],
  ["delete", (_, workflow) => workflow.ok.delete("")],
  [
    "delete and an equal run",
    async (config, workflow) => {
      await workflow.ok.delete("");
      await newGraph().invoke({ notes: ["2"] }, config);
    },
  ],
])("a saver that ended a run sees another's %s", async (name, change) => {
  const [saver, config] = [open(), on(name, sync)];
  await chain(nodes)
    .compile({ checkpointer: saver })
    .invoke({ notes: ["1"] }, config);
  const before = await saver.getTuple(config);
  await change(config, board.admin.in(saver.workflowId(name)));
  const after = await saver.getTuple(config);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await open().getTuple(config));
});

test.each(["during", "after"])("a value that is erased %s a run is not read from memory", async (when) => {
  const saver = open();
  const workflow = board.admin.in(saver.workflowId(when));
  async function erase() {
    const first = (await workflow.all("/fields?prefix=values")).find(({ path }) => path.endsWith("/0"));
    await workflow.ok.post("/erase", { path: first.path });
  }
  const last = async () => (when === "during" && (await erase()), {});
  await chain({ ...nodes, last })
    .compile({ checkpointer: saver })
    .invoke({}, on(when, sync));
  if (when === "after") await erase();
  await expect(saver.getTuple(on(when))).rejects.toThrow(/is gone/);
});

test("a program that changes what it has read does not change the next read", async () => {
  const graph = newGraph();
  (await graph.invoke({}, on("copy"))).notes.push("x");
  (await graph.getState(on("copy"))).values.notes.push("y");
  expect(await notesIn(graph, on("copy"))).toBe("a b c");
});

test("a saver's requests go through the dispatcher that is set for fetch", async () => {
  const [before, agent] = [getGlobalDispatcher(), new Agent()];
  const dispatch = vi.spyOn(agent, "dispatch");
  setGlobalDispatcher(agent);
  onTestFinished(() => (setGlobalDispatcher(before), agent.close()));
  expect(await open().getTuple(on("none"))).toBeUndefined();
  expect(dispatch).toHaveBeenCalledOnce();
});

test("a saver uses a global fetch that was replaced", async () => {
  const saver = open();
  const replaced = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => replaced.mockRestore());
  expect(await saver.getTuple(on("none"))).toBeUndefined();
  expect(replaced).toHaveBeenCalledOnce();
});

test("a shared commit whose reply is lost or cut is sent again, and stored once", async () => {
  const busy = (response) => response.writeHead(503, { "retry-after": "0" }).end();
  const { url } = await faultyProxy(board.url, inTurn(/commits/, undefined, "drop", "cut", busy));
  const saver = open({ url });
  const graph = chain(nodes).compile({ checkpointer: saver });
  await graph.invoke({}, on("lost", sync));
  expect(await notesIn(graph, on("lost"))).toBe("a b c");
  expect(await board.admin.in(saver.workflowId("lost")).all("/fields?prefix=writes")).toHaveLength(4);
});

test("a saver names a redirect, a server that hangs and one that is gone", async () => {
  const { url, close } = await listen((request, response) => {
    if (request.url.includes("moved")) response.writeHead(301, { location: "/new" }).end();
  });
  const read = (thread, timeoutSeconds) =>
    open({ url, retrySeconds: 0, timeoutSeconds }).getTuple(on(thread));
  await expect(read("moved")).rejects.toThrow("a redirect to /new");
  await expect(read("hangs", 0.05)).rejects.toThrow("no reply in 0.05 s");
  close();
  await expect(read("gone")).rejects.toMatchObject({ code: "unreachable" });
});
