import { expect, test } from "vitest";
import { AUDIT_KEY, refused, useBoard } from "../support/server.js";

const board = useBoard();

test("the log tells who did what, and filters by it", async () => {
  const lead = await board.workflow();
  await lead.as("bob").ok.put("/fields/agents/bob/x", { value: 1, reason: "found", correlationId: "run-1" });
  board.advance(5);
  await lead.ok.put("/fields/shared/y", { value: 2, reads: { "agents/bob/x": 2 } });
  expect(await lead.all("/audit?limit=1")).toMatchObject([
    { seq: 1, agent: "lead", ops: [{ op: "workflow.create" }] },
    { seq: 2, agent: "bob", reason: "found", ops: [{ op: "write", path: "agents/bob/x", value: 1 }] },
    { seq: 3, reads: { "agents/bob/x": 2 }, hash: (await lead.ok.get("/audit/verify")).hash },
  ]);
  for (const [query, seqs] of [
    ["after=1", [2, 3]],
    ["order=desc&limit=1", [3, 2, 1]],
    ["agent=bob", [2]],
    ["path=shared/y", [3]],
    ["correlationId=run-1", [2]],
    [`since=${new Date(board.now).toISOString()}`, [3]],
  ])
    expect([query, (await lead.all(`/audit?${query}`)).map(({ seq }) => seq)]).toEqual([query, seqs]);
});

test("refused writes and reads are recorded for coordinators, and take no seq", async () => {
  const lead = await board.workflow();
  const bob = lead.as("bob");
  const { requestId } = (await bob.put("/fields/shared/a", { value: "never stored" })).body;
  await bob.get("/fields/coordinator/b");
  await bob.put("/fields/scratch/bob/private", { value: 1, ifVersion: 7 });
  const refusals = await lead.all("/refusals?limit=2");
  expect(refusals).toMatchObject([
    { agent: "bob", seq: 1, code: "forbidden", path: "shared/a", requestId },
    { code: "forbidden", path: "coordinator/b" },
    { code: "version_conflict", path: null },
  ]);
  expect(JSON.stringify(refusals)).not.toMatch(/never stored|private/);
  expect(await bob.get("/refusals")).toMatchObject(refused(403, "forbidden"));
  expect((await lead.ok.get()).seq).toBe(1);
});

test("only the latest 1,000 refusals are kept", async () => {
  const lead = await board.workflow();
  await lead.put("/fields/oldest", { value: 1 });
  for (let round = 0; round < 20; round++)
    await Promise.all(Array.from({ length: 50 }, () => lead.put("/fields/later", { value: 1 })));
  expect((await lead.all("/refusals?limit=1000")).map(({ path }) => path)).toEqual(Array(1000).fill("later"));
});

test("a rotated key signs new entries, and the old one is needed to verify old ones", async () => {
  const lead = await board.workflow();
  const rotated = "rotated-audit-key-0123456789-0123456789";
  await board.restart({ auditKeys: [rotated, AUDIT_KEY] });
  await lead.ok.put("/fields/shared/a", { value: 1 });
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: 2 });
  await board.restart({ auditKeys: [AUDIT_KEY] });
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: false, brokenAt: 2 });
});
