import { expect, test } from "vitest";
import { callerWith } from "../support/http.js";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const whoami = (caller) => caller.get("/v1/whoami");
const UNKNOWN = refused(401, "unauthenticated");

test.each(["", "Bearer", "Bearer sb_wrong", "Basic YTpi"])(
  "the header %j is refused",
  async (authorization) => {
    const reply = await whoami(board.admin.with({ authorization }));
    expect(reply).toMatchObject(UNKNOWN);
    expect(reply.headers.get("www-authenticate")).toBe("Bearer");
  },
);

test("a token stops at its expiry on every server", async () => {
  const here = await board.agent("brief", { ttlSeconds: 60 });
  const callers = [here, here.via(await board.secondServer())];
  board.advance(59);
  for (const caller of callers) expect((await whoami(caller)).body.agent).toBe("brief");
  board.advance(1);
  for (const caller of callers) expect(await whoami(caller)).toMatchObject(UNKNOWN);
});

test("a revoked token stops here at once, and elsewhere within 2 seconds", async () => {
  const { id, token } = await board.admin.ok.post("/v1/tokens", { agent: "gone" });
  const [here, there] = [board.server, await board.secondServer()].map((server) => callerWith(server, token));
  for (const caller of [here, there]) expect((await whoami(caller)).status).toBe(200);
  const listed = async () => (await board.admin.all("/v1/tokens?limit=1")).filter((each) => each.id === id);
  expect(await listed()).toEqual([expect.not.objectContaining({ token })]);
  await board.admin.ok.delete(`/v1/tokens/${id}`);
  expect(await whoami(here)).toMatchObject(UNKNOWN);
  board.advance(2);
  expect(await whoami(there)).toMatchObject(UNKNOWN);
  expect(await listed()).toEqual([]);
});

test("only an admin of the whole project manages its tokens, and no other project's", async () => {
  const { id } = await board.admin.ok.post("/v1/tokens", { agent: "kept" });
  for (const caller of [
    await board.agent("plain"),
    await board.agent("narrow", { admin: true, workflow: "w" }),
    board.admin.as("bob"),
  ]) {
    expect((await caller.post("/v1/tokens", { agent: "x" })).status).toBe(403);
    expect((await caller.get("/v1/tokens")).status).toBe(403);
    expect((await caller.delete(`/v1/tokens/${id}`)).status).toBe(403);
  }
  const boss = await board.agent("boss", { project: "acme", admin: true });
  expect((await boss.ok.post("/v1/tokens", { agent: "x" })).project).toBe("acme");
  expect((await boss.post("/v1/tokens", { agent: "x", project: "default" })).status).toBe(403);
  expect((await boss.delete(`/v1/tokens/${id}`)).status).toBe(404);
});

test.each([
  { agent: "system" },
  { agent: "role:coordinator" },
  { agent: "a/b" },
  { agent: "*" },
  { agent: "a", roles: ["coordinator"] },
])("no token is minted for %j", async (body) => {
  expect(await board.admin.post("/v1/tokens", body)).toMatchObject(refused(400, "invalid_request"));
});

test("a token acts as the agents that it covers, and the log records both", async () => {
  const lead = await board.workflow();
  const runner = (await board.agent("runner", { actAs: ["res_*"] })).in(lead.id);
  await runner.as("res_a").ok.put("/fields/agents/res_a/x", { value: 1 });
  expect((await lead.all("/audit"))[1]).toMatchObject({ agent: "res_a", actedBy: "runner" });
  expect((await runner.as("res_a").put("/fields/agents/runner/x", { value: 1 })).status).toBe(403);
  expect((await runner.as("lead").get()).status).toBe(403);
  expect((await whoami(board.admin.as("system"))).status).toBe(400);
});

test("a token limited to one workflow sees and creates no other", async () => {
  const [mine, other] = [await board.workflow(), await board.workflow()];
  const caller = await board.agent("lead", { workflow: mine.id });
  expect((await caller.all("/v1/workflows")).map(({ id }) => id)).toEqual([mine.id]);
  expect((await caller.in(other.id).get("/state")).status).toBe(404);
  expect((await caller.in(other.id).put("/fields/shared/a", { value: 1 })).status).toBe(404);
  expect((await caller.post("/v1/workflows", {})).status).toBe(403);
});
