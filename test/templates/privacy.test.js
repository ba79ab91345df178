import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { fieldsOf, open, rename, runOn, write } from "./support.js";

const board = useBoard();
const agents = { ann: {}, "bot_*": { roles: ["bot"] } };
const secret = open({ read: ["lead", "ann"] });
const masked = (pointer) => open({ redact: [{ pointer, except: ["lead", "ann"] }] });
const bots = ["bot_*"];

test.each([
  [
    "nothing, for a move between equal rules",
    { a: secret },
    { b: secret, c: open() },
    [{ pattern: "a", moveTo: "b" }],
    [],
  ],
  ["a wider rule", { a: secret }, { a: open({ read: ["role:bot"] }) }, [], [{ path: "a", agents: bots }]],
  [
    "one agent of a pattern",
    { a: secret },
    { a: open({ read: ["bot_7"] }) },
    [],
    [{ path: "a", agents: ["bot_7"] }],
  ],
  [
    "a move",
    { a: secret },
    { b: open() },
    [{ pattern: "a", moveTo: "b" }],
    [{ path: "a", movedTo: "b", agents: bots }],
  ],
  [
    "a deleted field's history",
    { a: secret },
    { "**": open() },
    [{ pattern: "a", delete: true }],
    [{ path: "a", agents: bots }],
  ],
  [
    "a task's holder",
    { a: secret },
    { "{task}": open({ read: ["{task}"] }) },
    [],
    [{ path: "a", agents: bots }],
  ],
  [
    "a mask that leaves history bare",
    { a: masked("/card") },
    { a: masked("/pan") },
    [{ pattern: "a", patch: rename("/card", "/pan") }],
    [{ path: "a", agents: bots }],
  ],
  [
    "a patch out from under a mask",
    { a: masked("/card") },
    { a: masked("/card") },
    [{ pattern: "a", patch: rename("/card", "/pan") }],
    [{ path: "a", agents: bots }],
  ],
  [
    "nothing, for a patch beside a mask",
    { a: masked("/card") },
    { a: masked("/card") },
    [{ pattern: "a", patch: rename("/name", "/who") }],
    [],
  ],
])("a dry run tells of %s", async (_case, before, after, migration, widens) => {
  const v1 = { agents, fields: before, ops: [write("a", { card: 1, name: 2 })] };
  const lead = await runOn(board, v1, [{ spec: { agents, fields: after }, migration }]);
  expect((await lead.ok.post("/migrate", { dryRun: true })).widens).toEqual(widens);
});

test("it tells of new members and roles, values that only history holds, artifacts and effects", async () => {
  const rules = { fields: { gone: open({ read: ["lead", "role:audit"] }) } };
  const hidden = { artifacts: { "**": { read: ["lead"] } }, effects: { "**": { read: ["lead"] } } };
  const v2 = { ...rules, agents: { ann: { roles: ["audit"] }, cy: {} } };
  const lead = await runOn(board, { ...rules, ...hidden, agents: { ann: {} }, ops: [write("gone", 1)] }, [
    { spec: v2 },
  ]);
  await lead.ok.delete("/fields/gone");
  await lead.ok.put("/artifacts/report", "text");
  await lead.ok.post("/effects", { id: "pay", request: 1 });
  expect(await lead.ok.post("/migrate", { dryRun: true })).toMatchObject({
    newMembers: ["cy"],
    widens: [
      { path: "gone", agents: ["ann"] },
      { path: "artifact:report", agents: ["ann", "cy"] },
      { path: "/effects/pay", agents: ["ann", "cy"] },
    ],
  });
});

test("a creator is told neither the paths nor the contents of what it may not read", async () => {
  const rule = open({ read: ["ann"] });
  const later = [
    {
      spec: { fields: { "mine/{agent}": open({ read: ["{agent}"] }) } },
      migration: [{ pattern: "vault/*", moveTo: "mine/*" }],
    },
    { spec: { fields: { "mine/*": { ...rule, schema: { additionalProperties: false } } } } },
  ];
  const lead = await runOn(board, { fields: { "vault/*": rule } }, later);
  await lead.as("ann").ok.put("/fields/vault/zqpath", { value: { zqkey: 1 } });
  const tried = await lead.post("/migrate", { templateVersion: 2, dryRun: true });
  expect(tried.body.widens).toEqual([{ path: "vault/*", movedTo: "mine/{agent}", agents: ["{agent}"] }]);
  const denied = await lead.post("/migrate", {});
  expect(denied).toMatchObject(refused(422, "schema_violation", { paths: ["vault/*"] }));
  expect((await board.admin.in(lead.id).post("/migrate", {})).text).toMatch(/zqpath.*zqkey/);
  expect(tried.text + denied.text + (await lead.get("/refusals")).text).not.toContain("zq");
});

const fields = { "*": open() };
const moving = (...pairs) => ({
  spec: { fields },
  migration: pairs.map(([pattern, moveTo]) => ({ pattern, moveTo })),
});

test.each(["a", "b", "c"])(
  "erasing %s reaches a value that went from a to b to c, and the forks",
  async (path) => {
    const lead = await runOn(board, { fields }, [moving(["a", "b"]), moving(["b", "c"])], {
      ops: [write("a", "zqsecret")],
    });
    const admin = board.admin.in(lead.id);
    const forks = [];
    const fork = async (point) => forks.push((await lead.ok.post("/fork", point)).id);
    await fork({});
    await lead.ok.post("/proposals", { ops: [write("a", "zqsecret too")] });
    await lead.ok.post("/migrate", { templateVersion: 2 });
    await fork({});
    await lead.ok.post("/migrate", {});
    await fork({});
    await fork({ at: 1 });
    await lead.in(forks[0]).ok.post("/migrate", {});

    const erased = await admin.ok.post("/erase", { path });
    expect([erased.forks.sort(), erased.surviving, erased.moved.length]).toEqual([forks.sort(), [], 2]);
    expect(await lead.ok.post("/restore", { at: 1 })).toMatchObject({
      skipped: [{ path: "c", why: "erased" }],
    });
    for (const id of [lead.id, ...forks]) {
      expect((await admin.in(id).get("/export")).text).not.toContain("zqsecret");
      expect(await admin.in(id).ok.get("/audit/verify")).toMatchObject({ ok: true });
    }
  },
);

test("erasing a moved field spares what has come to its old path since", async () => {
  const ops = [write("a", "zqsecret"), write("c", "kept")];
  const lead = await runOn(board, { fields }, [moving(["a", "b"], ["c", "a"])], { ops });
  const admin = board.admin.in(lead.id);
  await lead.ok.post("/migrate", {});
  expect((await admin.ok.post("/erase", { path: "b" })).moved).toEqual([{ path: "a", beforeSeq: 2 }]);
  expect((await admin.get("/export")).text).not.toContain("zqsecret");
  const fork = lead.in((await lead.ok.post("/fork", {})).id);
  await fork.ok.delete("/fields/a");
  await fork.ok.post("/restore", { at: 1 });
  expect([await fieldsOf(lead), await fieldsOf(fork)]).toEqual([{ a: "kept" }, { a: "kept" }]);
  expect(await admin.ok.get("/audit/verify")).toMatchObject({ ok: true });
});

test("erasing reaches a value that only a restore or a fork has moved", async () => {
  const lead = await runOn(board, { fields }, [moving(["a", "b"])], { ops: [write("a", "zqsecret")] });
  await lead.ok.delete("/fields/a");
  await lead.ok.post("/migrate", {});
  const { id } = await lead.ok.post("/fork", { at: 1 });
  await lead.ok.post("/restore", { at: 1 });
  await board.admin.in(lead.id).ok.post("/erase", { path: "a" });
  for (const each of [lead.id, id])
    expect((await board.admin.in(each).get("/export")).text).not.toContain("zqsecret");
});
