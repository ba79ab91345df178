import { expect, test } from "vitest";
import { WaitQueue } from "../../src/store/feed/wait-queue.js";
import { Store } from "../../src/store/store.js";
import { refused, useBoard } from "../support/server.js";
import { approval, freshProject, ids, many, question, spyOn } from "./support.js";

const board = useBoard();

/** Starts a long poll, and once it sleeps makes the change. */
async function pollAcross(caller, query, change) {
  const wait = WaitQueue.prototype.wait;
  let looked;
  const asleep = new Promise((resolve) => (looked = resolve));
  const spy = spyOn(WaitQueue.prototype, "wait").mockImplementation(function (attempt, ...rest) {
    return wait.call(this, () => attempt().finally(looked), ...rest);
  });
  const reply = caller.ok.get(`/v1/attention?waitSeconds=300&${query}`);
  await Promise.race([asleep, reply]);
  spy.mockRestore();
  await change();
  return reply;
}

test("an agent finds what names it, a pattern of it or one of its roles, once each", async () => {
  const { admin, start } = freshProject(board);
  const agents = { "a*": { roles: ["editor"] }, bob: { roles: many(9, (n) => `r${n}`) } };
  const to = {
    name: ["ana"],
    pattern: ["an*"],
    role: ["role:editor"],
    twice: ["ana", "*"],
    last: ["role:r8"],
    boss: ["role:coordinator"],
  };
  const workflow = await start("w", { agents });
  await workflow
    .as("al")
    .ok.post("/commits", { ops: Object.entries(to).map(([id, names]) => question(id, names)) });
  await start("no-role", { ops: [question("other", ["role:editor"])] });
  const waiting = async (agent) => ids(await admin.as(agent).all("/v1/attention?limit=2"));
  expect(await waiting("ana")).toEqual(["name", "pattern", "role", "twice"]);
  expect(await waiting("bob")).toEqual(["last", "twice"]);
  expect(await waiting("lead")).toEqual(["boss", "twice"]);
  await workflow.ok.put("/spec", { agents: { zoe: { roles: ["editor"] } } });
  expect([await waiting("ana"), await waiting("zoe")]).toEqual([[], ["role", "twice"]]);
});

test("an admin lists what waits for anyone, and nobody else may", async () => {
  const { admin, lead, start } = freshProject(board);
  const { agent } = await admin.ok.get("/v1/whoami");
  await start("w", { ops: [approval("go"), question("mine", [agent])] });
  expect(ids(await admin.all("/v1/attention"))).toEqual(["mine"]);
  expect(await admin.all("/v1/attention?all=true")).toMatchObject([
    { kind: "approval", id: "go", to: ["boss"], forYou: false },
    { kind: "question", id: "mine", forYou: true },
  ]);
  expect(ids(await admin.all("/v1/attention?all=true&kind=approval&workflow=w"))).toEqual(["go"]);
  expect(await lead.get("/v1/attention?all=true")).toMatchObject(refused(403, "forbidden"));
});

test("a long poll waits for a first item, on any server, or gives an empty page", async () => {
  const { agent, start } = freshProject(board);
  const boss = await agent("boss");
  expect(await boss.ok.get("/v1/attention?waitSeconds=0.01")).toMatchObject({ items: [], next: null });
  const { items } = await pollAcross(boss.via(await board.secondServer()), "workflow=late", async () => {
    await start("other", { ops: [approval("no")] });
    await start("late", { ops: [question("no", ["ana"]), approval("go")] });
  });
  expect(ids(items)).toEqual(["go"]);
});

test("with a digest it waits for a change: an item beyond the page, a vote, or the last item leaving", async () => {
  const { agent, start } = freshProject(board);
  const boss = await agent("boss");
  const workflow = await start("w", {
    ops: [{ ...approval("a"), approvers: ["boss", "ana"], quorum: 2 }, approval("b")],
  });
  const decide = (caller, id) => caller.in("w").ok.post(`/approvals/${id}/decision`, { decision: "approve" });
  let { digest } = await boss.ok.get("/v1/attention?limit=1&waitSeconds=0");
  expect(await boss.ok.get(`/v1/attention?limit=1&waitSeconds=0.01&changedFrom=${digest}`)).toMatchObject({
    digest,
  });
  for (const [change, shown] of [
    [() => workflow.ok.post("/commits", { ops: [approval("c")] }), ["a"]],
    [() => decide(boss, "a"), ["b"]],
    [async () => decide(await agent("ana"), "a").then(() => decide(boss, "b")), ["c"]],
    [() => decide(boss, "c"), []],
  ]) {
    const page = await pollAcross(boss, `limit=1&changedFrom=${digest}`, change);
    expect(ids(page.items)).toEqual(shown);
    expect(page.digest).not.toBe(digest);
    ({ digest } = page);
  }
});

test("what a closed workflow left pending is opened by one list only, and still reads as pending", async () => {
  const { lead, start } = freshProject(board);
  const workflow = await start("w", { fields: { x: { write: ["lead"], propose: ["*"] } } });
  await workflow.as("ana").ok.post("/proposals", { ops: [{ op: "write", path: "x", value: 1 }] });
  expect(await lead.all("/v1/attention")).toHaveLength(1);
  await workflow.ok.post("/status", { status: "completed" });
  const opened = spyOn(Store.prototype, "readAmongOthers");
  for (let round = 0; round < 3; round++) expect(await lead.all("/v1/attention")).toEqual([]);
  expect(opened).toHaveBeenCalledTimes(1);
  expect(await workflow.all("/proposals?status=pending")).toHaveLength(1);
});
