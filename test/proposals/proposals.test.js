import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const write = (path, value, more) => ({ op: "write", path, value, ...more });
const fields = {
  plan: { write: ["owner"], propose: ["*"], schema: { type: "object" } },
  secret: { write: ["owner"], propose: ["*"], read: ["owner"] },
  queue: { write: ["*"], onConflict: "queue" },
  rank: { write: ["*"], onConflict: "priority" },
};

async function team(spec) {
  const lead = await board.workflow({ fields, ...spec });
  const [owner, a, b] = ["owner", "a", "b"].map((name) => lead.as(name));
  const propose = async (ops, more) => `/proposals/${(await a.ok.post("/proposals", { ops, ...more })).id}`;
  return { lead, owner, a, b, propose };
}

test("the owner sees a proposal beside the current value, and accepts it even in a pause", async () => {
  const { lead, owner, a, propose } = await team();
  await owner.ok.put("/fields/plan", { value: { v: 1 } });
  const url = await propose([write("plan", { v: 2 })], { reason: "why\0\ud83e" });
  expect(await owner.ok.get(url)).toMatchObject({
    agent: "a",
    reason: "why\0\ud83e",
    ops: [{ value: { v: 2 } }],
    current: { plan: { value: { v: 1 } } },
  });
  const waiting = await board.admin.as("owner").all("/v1/attention");
  expect(waiting).toContainEqual(expect.objectContaining({ kind: "proposal", workflow: lead.id }));
  expect(await a.ok.post(`${url}/validate`)).toMatchObject({ valid: true });
  expect(await a.post(`${url}/accept`)).toMatchObject(refused(403, "forbidden"));
  await lead.ok.post("/status", { status: "paused" });
  const { seq } = await owner.ok.post(`${url}/accept`);
  expect((await a.ok.get("/fields/plan")).value).toEqual({ v: 2 });
  expect(await owner.post(`${url}/reject`)).toMatchObject(refused(409, "invalid_transition"));
  expect(await a.all(`/proposals?status=pending&at=${seq - 1}`)).toHaveLength(1);
  expect(await a.all("/proposals?status=pending")).toEqual([]);
});

test("a moved base needs ifVersions, and merged operations replace the proposal's", async () => {
  const { owner, a, propose } = await team();
  const url = await propose([write("plan", { a: 1 })]);
  const { version } = await owner.ok.put("/fields/plan", { value: { b: 1 } });
  expect(await owner.post(`${url}/accept`)).toMatchObject(refused(409, "version_conflict"));
  await owner.ok.post(`${url}/accept`, {
    ifVersions: { plan: version },
    ops: [write("plan", { a: 1, b: 1 })],
  });
  expect((await a.ok.get("/fields/plan")).value).toEqual({ a: 1, b: 1 });
  expect(await a.post("/proposals", { ops: [write("plan", 1)] })).toMatchObject(
    refused(422, "schema_violation"),
  );
  expect(await a.post("/proposals", { ops: [write("shared/x", 1)] })).toMatchObject(
    refused(403, "forbidden"),
  );
});

test("a proposal can be rejected, withdrawn or left to expire, and hides what its reader may not read", async () => {
  const { owner, a, b, propose } = await team();
  await owner.ok.put("/fields/secret", { value: "hush" });
  const rejected = await propose([write("secret", "guess")]);
  await owner.ok.post(`${rejected}/reject`, { reason: "no" });
  await a.ok.post(`${await propose([write("secret", 2)])}/withdraw`);
  await propose([write("secret", 3)], { ttlSeconds: 5 });
  board.advance(5);
  const listed = await a.all("/proposals?limit=2");
  expect(listed.map(({ status }) => status)).toEqual(["rejected", "withdrawn", "expired"]);
  expect(listed[0].decision.reason).toBe("no");
  expect(JSON.stringify(listed)).not.toContain("hush");
  expect(await b.all("/proposals")).toEqual([]);
  expect((await b.get("/audit")).text).not.toMatch(/guess|secret"[,}]/);
});

test("a grant is the creator's to give, and ends on time", async () => {
  const { lead, owner, a, propose } = await team();
  await owner.ok.put("/fields/secret", { value: "hush" });
  const url = await propose([{ op: "grant", agent: "a", pattern: "secret", access: "read", ttlSeconds: 60 }]);
  expect(await owner.post(`${url}/accept`)).toMatchObject(refused(403, "forbidden"));
  await lead.ok.post(`${url}/accept`);
  expect((await a.ok.get("/fields/secret")).value).toBe("hush");
  board.advance(60);
  expect(await a.get("/fields/secret")).toMatchObject(refused(403, "forbidden"));
  expect((await a.all("/audit")).at(-1).ops).toMatchObject([
    { op: "grant.expire", grants: [{ agent: "a" }] },
  ]);
});

test("a queued commit applies nothing and keeps all its values", async () => {
  const { a, b } = await team();
  await a.ok.put("/fields/queue", { value: 1 });
  const ops = [write("agents/b/x", "x"), write("queue", 2, { ifVersion: 0 }), write("agents/b/y", "y")];
  const reply = await b.post("/commits", { ops });
  expect(reply).toMatchObject(refused(409, "queued", { opIndex: 1 }));
  expect((await b.ok.get("/state")).fields).toEqual({ queue: 1 });
  expect(await b.ok.get(`/proposals/${reply.body.proposal.id}`)).toMatchObject({
    ops,
    lost: { cause: "stale" },
  });
  const smuggled = await b.post("/commits", { ops: [ops[1], write("shared/x", 1)] });
  expect(smuggled).toMatchObject(refused(403, "forbidden", { opIndex: 1 }));
});

test("the higher priority wins, a capped one ties, and each loser is listed", async () => {
  const { lead, a, b } = await team({ agents: { "*": {}, b: { maxPriority: 1 } } });
  const put = (agent, value, priority) => agent.put("/fields/rank", { value, priority, ifVersion: 0 });
  await put(a, "first", 1);
  expect(await put(b, "capped", 3)).toMatchObject(refused(409, "queued"));
  expect((await put(lead, "top", 2)).status).toBe(200);
  await put(a, "low", 0);
  expect(
    (await a.all("/proposals")).map(({ agent, ops, lost }) => [agent, ops[0].value, lost.cause]),
  ).toEqual([
    ["b", "capped", "tie"],
    ["a", "first", "displaced"],
    ["a", "low", "lower_priority"],
  ]);
});

test.each(["queue", "rank"])("racing writers on %s lose no value", async (path) => {
  const { lead } = await team();
  const servers = [board.server, await board.secondServer()];
  const values = Array.from({ length: 24 }, (_, index) => index);
  const send = (n) =>
    lead
      .as(`w${n}`)
      .via(servers[n % 2])
      .put(`/fields/${path}`, { value: n, ifVersion: 0, priority: n % 4 });
  await Promise.all(values.map(send));
  const written = (await lead.all(`/history/${path}`)).map(({ value }) => value);
  const proposed = (await lead.all("/proposals")).map(({ ops }) => ops[0].value);
  expect(new Set([...written, ...proposed])).toEqual(new Set(values));
  expect(proposed).toHaveLength(values.length - 1);
});

test("a queued completion keeps its values, those of its task too, and leaves the task running", async () => {
  const { lead, a, b } = await team({ fields: { ...fields, "drafts/{task}": { write: ["{task}"] } } });
  await lead.ok.post("/tasks", { id: "t" });
  await a.ok.put("/fields/queue", { value: 1 });
  const { token } = (await b.ok.post("/tasks/t/claim")).lease;
  const ops = [write("drafts/t", "draft"), write("queue", 2)];
  for (const reply of [
    await b.post("/tasks/t/complete", { token, ops }),
    await b.post("/commits", { ops: [{ op: "task.complete", task: "t", token, ops }] }),
  ]) {
    expect(reply).toMatchObject(
      refused(409, "queued", { detail: expect.stringContaining("other operations") }),
    );
    expect((await b.ok.get(`/proposals/${reply.body.proposal.id}`)).ops).toMatchObject(ops);
  }
  expect((await b.ok.get("/state")).fields).toEqual({ queue: 1 });
  await b.ok.post("/tasks/t/complete", { token });
});

test("a revoked grant closes history and views too, and leaves other grants standing", async () => {
  const { lead, owner, a } = await team();
  await owner.ok.put("/fields/secret", { value: "hush" });
  const read = { agent: "a", pattern: "secret", access: "read" };
  await lead.ok.post("/grants", { ...read, ttlSeconds: 60 });
  await lead.ok.post("/grants", { ...read, pattern: "shared/**", access: "write", ttlSeconds: 60 });
  const everything = async () => {
    const replies = ["/state", "/audit", "/diff", "/history/secret", "/explain/2"].map((url) => a.get(url));
    return Promise.all([...replies, a.post("/context", { maxTokens: 500 })]);
  };
  for (const { text } of await everything()) expect(text).toContain("hush");
  expect(await a.post("/grants/revoke", read)).toMatchObject(refused(403, "forbidden"));
  await lead.ok.post("/grants/revoke", read);
  for (const { text } of await everything()) expect(text).not.toContain("hush");
  expect(await lead.post("/grants/revoke", read)).toMatchObject(refused(404, "not_found"));
  await a.ok.put("/fields/shared/x", { value: 1 });
  board.advance(60);
  expect(await a.put("/fields/shared/x", { value: 2 })).toMatchObject(refused(403, "forbidden"));
  expect(await a.all("/grants")).toEqual([]);
});

test("a proposal whose other reads have moved is accepted only by naming their versions", async () => {
  const { lead, owner, propose } = await team();
  const url = await propose([write("plan", { v: 1 })], { reads: { "shared/fact": 0 } });
  const { version } = await lead.ok.put("/fields/shared/fact", { value: 1 });
  expect(await owner.post(`${url}/accept`)).toMatchObject(refused(409, "stale_read"));
  await owner.ok.post(`${url}/accept`, { ifVersions: (await owner.ok.get(url)).moved });
  expect((await owner.ok.get("/state")).versions).toEqual({ "shared/fact": version, plan: version + 1 });
});
