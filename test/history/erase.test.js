import { expect, test } from "vitest";
import { valueDigest } from "../../src/store/audit/chain.js";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const fields = { note: { write: ["*"], onConflict: "priority" }, kept: { write: ["*"] } };
const write = (value) => ({ op: "write", path: "note", value });

function tablesHolding(text) {
  return board.sql(async (session) => {
    const holding = [];
    for (const { name } of await session.query(
      "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()",
    )) {
      const rows = await session.query(`SELECT 1 FROM ${name} t WHERE t::text LIKE $1 LIMIT 1`, [
        `%${text}%`,
      ]);
      if (rows.length > 0) holding.push(name);
    }
    return holding;
  });
}

test("an erase reaches conditions, approvals, proposals, stored replies, memories and forks", async () => {
  const secret = "zqsecret";
  const lead = await board.workflow({ fields, ops: [write(secret)] });
  const keyed = (key) => lead.with({ "idempotency-key": key });
  const patch = [{ op: "remove", path: `/${secret}` }];
  await lead.post("/commits", { ops: [{ op: "patch", path: "note", patch }] });
  const task = { id: "t", inputs: ["note"], when: [{ path: "note", equals: secret }] };
  await keyed("task").ok.post("/tasks", task);
  expect((await keyed("claim").ok.post("/tasks/t/claim")).inputs.note.value).toBe(secret);
  await keyed("ask").ok.post("/approvals", { id: "ok", title: "t", approvers: ["a"], ops: [write(secret)] });
  const { id } = await lead.as("a").ok.post("/proposals", { ops: [write(secret)], reason: secret });
  await lead.ok.post("/promote", { path: "note", scope: "project" });
  await lead.ok.post("/context", { maxTokens: 1000 });
  const fork = lead.in((await lead.ok.post("/fork", {})).id);
  await fork.ok.post("/promote", { path: "note", scope: "agent:lead" });
  await lead.as("a").ok.put("/fields/note", { value: "displaces it", priority: 2 });
  expect(await tablesHolding(secret)).toEqual(
    expect.arrayContaining(["records", "revisions", "idempotency", "memories", "memory_terms"]),
  );

  await board.admin.in(lead.id).ok.post("/erase", { path: "note" });
  expect(await tablesHolding(secret)).toEqual([]);
  // A claim's stored reply is encrypted, so only a retry can show that it is gone.
  expect(await keyed("claim").post("/tasks/t/claim")).toMatchObject(refused(409, "already_exists"));
  expect(await lead.post(`/proposals/${id}/accept`)).toMatchObject(refused(409, "invalid_transition"));
  await (await board.agent("a")).in(lead.id).ok.post("/approvals/ok/decision", { decision: "approve" });
  expect((await lead.ok.get("/approvals/ok")).status).toBe("stale");
  for (const workflow of [lead, fork]) {
    expect((await workflow.ok.get("/state")).fields).toEqual({});
    expect((await workflow.ok.get("/audit/verify")).ok).toBe(true);
  }
});

test("an erase takes the wording of the approvals that name the field, and of no other", async () => {
  const secret = "zqworded";
  const lead = await board.workflow({ fields, ops: [write(1), { ...write(2), path: "kept" }] });
  const voter = (await board.agent("a")).in(lead.id);
  async function askAndVote(id, words, terms) {
    const key = { "idempotency-key": `worded-${id}` };
    const wording = { title: words, description: words, reason: words };
    await lead.ok.post("/approvals", { id, approvers: ["*"], ...wording, ...terms }, key);
    const decision = id === "rejected" ? "reject" : "approve";
    await voter.ok.post(`/approvals/${id}/decision`, { decision, reason: words }, key);
  }
  await askAndVote("pending", secret, { reads: { note: 1 }, quorum: 2 });
  await askAndVote("rejected", secret, { ops: [{ op: "delete", path: "note" }] });
  await askAndVote("vouching", secret, { reads: { note: 1, kept: 1 } });
  await askAndVote("other", "note", { reads: { kept: 1 }, approvers: ["a", "note"] });
  const fork = lead.in((await lead.ok.post("/fork", {})).id);

  const admin = board.admin.in(lead.id);
  await admin.ok.post("/erase", { path: "note" });
  expect(await tablesHolding(secret)).toEqual([]);
  for (const workflow of [lead, fork]) {
    const worded = (await workflow.all("/approvals")).filter(({ title }) => title !== undefined);
    expect(worded).toMatchObject([{ id: "other", title: "note", decisions: [{ reason: "note" }] }]);
    expect(await workflow.ok.get("/approvals/rejected")).toMatchObject({ decisions: [{ agent: "a" }] });
    expect((await workflow.ok.get("/audit/verify")).ok).toBe(true);
  }
  const elsewhere = board.admin.with({ "stateboard-project": "elsewhere" });
  await elsewhere.ok.post("/v1/imports", (await admin.get("/export")).text);
  expect((await elsewhere.in(lead.id).ok.get("/audit/verify")).ok).toBe(true);
});

test("an erase reaches a fork that holds only an approval about the field", async () => {
  const lead = await board.workflow({ fields, ops: [write(1)] });
  await lead.ok.post("/approvals", { id: "old", title: "zqforked", approvers: ["a"], reads: { note: 1 } });
  await (await board.agent("a")).in(lead.id).ok.post("/approvals/old/decision", { decision: "reject" });
  await lead.ok.delete("/fields/note");
  const fork = lead.in((await lead.ok.post("/fork", {})).id);
  expect(await board.admin.in(lead.id).ok.post("/erase", { path: "note" })).toMatchObject({
    forks: [fork.id],
  });
  expect(await tablesHolding("zqforked")).toEqual([]);
  expect((await fork.ok.get("/audit/verify")).ok).toBe(true);
});

test("an approval's wording that is blanked without an erase of its field fails verification", async () => {
  const lead = await board.workflow({ fields, ops: [write(1), { ...write(2), path: "kept" }] });
  await lead.ok.post("/approvals", { id: "blanked", title: "t", approvers: ["a"], reads: { kept: 1 } });
  await board.admin.in(lead.id).ok.post("/erase", { path: "note" });
  await board.sql(async (session) => {
    const [row] = await session.query("SELECT * FROM revisions WHERE key = 'blanked' || chr(30)");
    const blanking =
      "UPDATE revisions SET value = NULL, salt = NULL, erased_digest = $1 WHERE key = 'blanked' || chr(30)";
    await session.query(blanking, [valueDigest(row)]);
    await session.query("UPDATE records SET value = NULL WHERE key = 'blanked' || chr(30)");
  });
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: false, brokenAt: 2 });
});

test("as an operation, an erase reaches forks or lists them, and a dry run touches none", async () => {
  const lead = await board.workflow({ fields, ops: [write(1), { ...write(2), path: "kept" }] });
  const fork = lead.in((await lead.ok.post("/fork", {})).id);
  const admin = board.admin.in(lead.id);
  const ops = [
    { op: "erase", path: "note" },
    { op: "erase", path: "kept", keepForks: true },
  ];
  await admin.ok.post("/commits", { ops, dryRun: true });
  expect((await fork.ok.get("/state")).fields).toEqual({ note: 1, kept: 2 });
  expect((await admin.ok.post("/commits", { ops })).results).toEqual([
    { path: "note", forks: [fork.id], surviving: [] },
    { path: "kept", forks: [], surviving: [fork.id] },
  ]);
  expect((await fork.ok.get("/state")).fields).toEqual({ kept: 2 });
});

test("a view says that a pinned list was erased", async () => {
  const lead = await board.workflow({ fields: { note: { reducer: "append" } }, ops: [write([1, 2])] });
  await lead.ok.post("/tasks", { id: "t", inputs: ["note"] });
  await lead.ok.post("/tasks/t/claim");
  await board.admin.in(lead.id).ok.post("/erase", { path: "note" });
  const { text } = await lead.ok.post("/context", { maxTokens: 500, task: "t" });
  expect(text).toContain("- note (v1 by lead; STALE; erased)\n");
});
