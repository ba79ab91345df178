import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { memoriesOf } from "./support.js";

const board = useBoard();
const FORBIDDEN = refused(403, "forbidden");
const search = (caller, scope) => caller.post("/v1/memories/search", { query: "tea", scope });

test("a user's scope is closed on every route to a token that does not cover it", async () => {
  const scope = "user:alice";
  const { id } = await memoriesOf(await board.agent("bot", { user: "ali*" }), scope).add("Drinks tea");
  const other = await board.agent("bot", { user: "al" });
  expect(await search(other, ["project", scope])).toMatchObject(FORBIDDEN);
  expect(await other.post("/v1/memories", { scope, text: "x" })).toMatchObject(FORBIDDEN);
  expect(await other.post("/v1/memories/batch", { scope, items: [{ text: "x" }] })).toMatchObject(FORBIDDEN);
  expect(await other.get(`/v1/memories?scope=${scope}`)).toMatchObject(FORBIDDEN);
  expect(await other.get(`/v1/memories/export?scope=${scope}`)).toMatchObject(FORBIDDEN);
  expect(await other.delete(`/v1/memories?scope=${scope}`)).toMatchObject(FORBIDDEN);
  expect((await other.get(`/v1/memories/${id}`)).status).toBe(404);
  expect((await other.put(`/v1/memories/${id}`, { text: "x" })).status).toBe(404);
  expect((await other.delete(`/v1/memories/${id}`)).status).toBe(404);
  expect((await board.admin.with({ "stateboard-project": "other" }).get(`/v1/memories/${id}`)).status).toBe(
    404,
  );
});

test("a search that names no scope covers the project and the agent, and no user", async () => {
  for (const scope of ["project", "agent:admin", "agent:other", "user:bo"])
    await memoriesOf(board.admin, scope).add("tea");
  const hits = await memoriesOf(board.admin).hits("tea");
  expect(hits.map(({ scope }) => scope).sort()).toEqual(["agent:admin", "project"]);
  expect(await search(board.admin.as("bot"), "agent:other")).toMatchObject(FORBIDDEN);
});

test("any agent forgets the project's scope, and no other project's", async () => {
  const [ours, theirs] = [
    await board.agent("a", { project: "ours" }),
    await board.agent("a", { project: "theirs" }),
  ];
  for (const caller of [ours, theirs]) await memoriesOf(caller, "project").add("tea");
  const other = await board.agent("b", { project: "ours" });
  expect(await other.ok.delete("/v1/memories?scope=project")).toEqual({ forgotten: 1 });
  expect(await theirs.all("/v1/memories?scope=project")).toHaveLength(1);
});

test("a workflow lends its scopes to its members only while it runs", async () => {
  const lead = await board.agent("lead", { user: "cy" });
  await lead.ok.post("/v1/workflows", { id: "loan", agents: { helper: {} }, memoryScopes: ["user:cy"] });
  const helper = await board.agent("helper");
  expect((await search(helper, "user:cy")).status).toBe(200);
  expect((await search(await board.agent("helper", { workflow: "loan" }), "user:cy")).status).toBe(200);
  expect(await search(await board.agent("helper", { workflow: "else" }), "user:cy")).toMatchObject(FORBIDDEN);
  expect(await search(await board.agent("x", { workflow: "else", admin: true }), "user:cy")).toMatchObject(
    FORBIDDEN,
  );
  expect(await search(await board.agent("stranger"), "user:cy")).toMatchObject(FORBIDDEN);
  expect(await helper.post("/v1/workflows", { memoryScopes: ["user:cy"] })).toMatchObject(FORBIDDEN);
  await lead.in("loan").ok.post("/status", { status: "completed" });
  expect(await search(helper, "user:cy")).toMatchObject(FORBIDDEN);
});

test("no change of a spec names a scope that its writer does not hold", async () => {
  const lead = await board.workflow();
  const spec = { memoryScopes: ["user:di"] };
  expect(await lead.put("/spec", spec)).toMatchObject(FORBIDDEN);
  expect(await lead.post("/commits", { ops: [{ op: "spec.update", spec }] })).toMatchObject(FORBIDDEN);
  expect((await lead.put("/spec", { memoryScopes: ["di"] })).status).toBe(400);
});

test("promotion needs read access, masks every redaction and keeps its source", async () => {
  const rule = { read: ["lead"], redact: [{ pointer: "/card", except: ["lead"] }] };
  const lead = await board.workflow({ fields: { customer: rule } });
  const { version } = await lead.ok.put("/fields/customer", { value: { city: "Lisbon", card: "4111" } });
  const request = { path: "customer", scope: "project" };
  expect(await lead.as("other").post("/promote", { ...request, text: "x" })).toMatchObject(FORBIDDEN);
  expect(await lead.post("/promote", { ...request, scope: "user:ed" })).toMatchObject(FORBIDDEN);
  const { id } = await lead.ok.post("/promote", request);
  expect(await memoriesOf(board.admin, "project").hits("Lisbon")).toMatchObject([
    {
      id,
      text: '{"city":"Lisbon","card":"[redacted]"}',
      source: { workflow: lead.id, path: "customer", version },
    },
  ]);
});
