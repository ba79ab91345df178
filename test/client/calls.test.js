import { Readable } from "node:stream";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { bigintJson, isStateboardError } from "../../src/client/index.js";
import { useBoard } from "../support/server.js";
import { clientAt, failure } from "./support.js";

const board = useBoard();
const create = (spec) => clientAt(board.url).createWorkflow(spec);

test("the client loads nothing of the server or of Node", async () => {
  const { metafile } = await build({
    entryPoints: ["src/client/index.ts"],
    bundle: true,
    write: false,
    metafile: true,
  });
  expect(
    Object.keys(metafile.inputs).filter((file) => !/^src\/client\/|eventsource-parser/.test(file)),
  ).toEqual([]);
});

test("paths, queries and agents' names arrive as they were written", async () => {
  const workflow = (await create({ id: "é ?#%" })).as("研究 é");
  const path = "agents/研究 é/a b/100%/?x=1&y#+";
  await workflow.put(path, "x\0\ud83e");
  expect(await workflow.get(path)).toMatchObject({ path, value: "x\0\ud83e", updatedBy: "研究 é" });
  expect(await workflow.fields({ prefix: path }).all()).toHaveLength(1);
});

test.each(["", ".", "..", "\ud83e"])(
  "the path %j is refused before it can name another route",
  async (path) => {
    const workflow = (await create()).as("admin");
    expect(await failure(workflow.delete(path))).toMatchObject({
      code: "invalid_request",
      status: undefined,
    });
  },
);

test("64-bit integers keep their digits, also through update()", async () => {
  const workflow = await create();
  const value = {
    id: 9007199254740993n,
    low: -9223372036854775807n,
    big: 1e20,
    text: '\\" 9007199254740993',
    part: 0.12345678901234568,
  };
  await workflow.put("shared/a", value);
  await workflow.update("shared/a", (old) => ({ ...old, seen: true }));
  expect((await workflow.get("shared/a")).value).toEqual({ ...value, seen: true });
  expect(await (await workflow.raw("GET W/state")).text()).toContain('"id":9007199254740993,');
  expect(Object.keys(bigintJson.parse('{"__proto__": 9007199254740993}'))).toEqual(["__proto__"]);
});

test.each([NaN, new Set([1])])("%s is refused, not stored as something else", async (value) => {
  await expect((await create()).put("shared/a", { score: value })).rejects.toThrow(/"score" is .*JSON/);
});

test("an error has the server's code and members", async () => {
  const workflow = await create();
  await workflow.put("shared/a", 1);
  const error = await failure(workflow.commit([{ op: "write", path: "shared/a", value: 2, ifVersion: 0 }]));
  expect([isStateboardError(error, "version_conflict"), isStateboardError(error, "forbidden")]).toEqual([
    true,
    false,
  ]);
  expect(error).toMatchObject({ status: 409, problem: { opIndex: 0, current: { value: 1 } } });
});

test.each(["reject", "overwrite", "queue"])(
  "parallel updates all count where onConflict is %s",
  async (onConflict) => {
    const workflow = await create({ fields: { count: { write: ["*"], onConflict } } });
    await Promise.all(
      Array.from({ length: 10 }, (_, n) => workflow.as(`a${n}`).update("count", (count = 0) => count + 1)),
    );
    expect((await workflow.get("count")).value).toBe(10);
  },
);

test("update() gives up on a field that always moves, and at once on another stale read", async () => {
  const workflow = await create();
  const interfering = () => workflow.put("shared/a", Math.random());
  await expect(workflow.update("shared/a", interfering, { attempts: 2 })).rejects.toThrow(
    /each of 2 attempts/,
  );
  const stale = workflow.update("shared/b", () => 1, { reads: { "shared/a": 0 } });
  expect(await failure(stale)).toMatchObject({ code: "stale_read" });
  await expect(workflow.update("shared/b", () => undefined)).rejects.toThrow(/must return/);
});

test("a list pages itself", async () => {
  const workflow = await create({ fields: { log: { reducer: "append" } } });
  await workflow.append("log", [1, 2, 3, 4, 5]);
  expect((await workflow.items("log", { limit: 2 }).all()).map(({ value }) => value)).toEqual([
    1, 2, 3, 4, 5,
  ]);
});

test("any route can be called by name", async () => {
  const workflow = await create();
  await workflow.put("shared/a", { x: 1 });
  const params = { path: "shared/a" };
  await workflow.call("PATCH W/fields/{path}", {
    params,
    body: { y: 2 },
    contentType: "application/merge-patch+json",
  });
  const field = await clientAt(board.url).call("GET /v1/workflows/{id}/fields/{path}", {
    params: { ...params, id: workflow.id },
  });
  expect(field.value).toEqual({ x: 1, y: 2 });
  expect(
    await clientAt(board.url).call("POST /v1/claims", { body: { workflow: workflow.id } }),
  ).toBeUndefined();
});

test("artifacts stream in and out", async () => {
  const { artifacts } = await create();
  await artifacts.put("notes/a.txt", Readable.from([Buffer.from("ebb "), Buffer.from("flow")]), {
    contentType: "text/plain",
  });
  expect(await artifacts.get("notes/a.txt")).toMatchObject({ size: 8, contentType: "text/plain" });
  expect(await (await artifacts.content("notes/a.txt", { headers: { Range: "bytes=4-" } })).text()).toBe(
    "flow",
  );
  expect(await artifacts.list().all()).toHaveLength(1);
});

test("context and memories have helpers", async () => {
  const { memories } = clientAt(board.url);
  const { id } = await memories.remember({ scope: "project", text: "The moon pulls the sea" });
  expect(await memories.search("moon")).toMatchObject([{ id }]);
  const file = await (await memories.export("project")).text();
  expect(await memories.import("agent:lead", file)).toEqual({ imported: 1, skipped: 0 });
  await memories.forget(id);
  expect(await memories.list({ scope: "project" }).all()).toEqual([]);
  const workflow = await create({ goal: "Explain the tides" });
  expect((await workflow.context({ maxTokens: 500 })).text).toContain("Explain the tides");
});
