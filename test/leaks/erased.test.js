import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { write } from "./world.js";

const board = useBoard();

/** The tables that hold the text, as it is or as bytes. */
function tablesHolding(text) {
  return board.sql(async (session) => {
    const tables = await session.query(
      "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()",
    );
    const forms = [text, Buffer.from(text).toString("hex")].map((form) => `%${form}%`);
    const holding = [];
    for (const { name } of tables) {
      const query = `SELECT 1 FROM ${name} t WHERE t::text LIKE $1 OR t::text LIKE $2 LIMIT 1`;
      if ((await session.query(query, forms)).length > 0) holding.push(name);
    }
    return holding;
  });
}

let keys = 0;
/** Under an idempotency key, so that the reply is stored too. */
const post = (caller, url, body) => caller.post(url, body, { "idempotency-key": `key-${++keys}` });

async function send(caller, url, body) {
  const { status, text, body: reply } = await post(caller, url, body);
  expect(status, text).toBeLessThan(300);
  return reply;
}

/** Puts the text into every part of the effect `pay`, and has it quoted wherever the server quotes one. */
async function fillEffect({ lead, worker, holder }, text, { reads, approvalReads }) {
  const effect = { id: "pay", request: { text } };
  await send(worker, "/approvals", {
    id: "ok",
    title: "Pay",
    approvers: ["lead"],
    effect,
    reads: approvalReads,
  });
  await send(lead, "/approvals/ok/decision", { decision: "approve" });
  const begin = { ...effect, title: text, approval: "ok", reads };
  const first = await send(holder, "/effects", begin);
  await send(holder, "/effects/pay/finish", { token: first.token, status: "failed", error: text });
  const { token } = await send(holder, "/effects", begin);
  await send(holder, "/effects/pay/finish", { token, status: "unknown" });
  await send(lead, "/effects/pay/resolve", { status: "succeeded", result: text, reason: text });
  await send(holder, "/effects/pay/finish", { token, status: "failed", error: text });
  expect(await send(holder, "/effects", begin)).toMatchObject({ result: text });
  expect((await post(holder, "/effects", { id: "pay", request: [text] })).status).toBe(422);
}

async function fillQuestion({ lead, worker, holder, token }, text, terms) {
  const asked = { id: "which", to: ["lead"], title: text, description: text, default: text, ...terms };
  await send(holder, "/questions", asked);
  await send(worker, "/tasks/t/release", { token, waitFor: [{ question: "which" }] });
  expect((await post(lead, "/questions/which/answer", { value: { [text]: 1 } })).status).toBe(422);
  await send(lead, "/questions/which/answer", { value: text });
  await send(worker, "/questions", asked);
  expect(await send(worker, "/tasks/t/claim", {})).toMatchObject({ answers: { which: text } });
  await send(worker, "/../../claims", { workflow: lead.id, resume: true });
}

const reads = { "shared/card": 1 };
const schemaOf = (text) => ({ anyOf: [{ const: text }, { type: "object", additionalProperties: false }] });

test.each([
  ["an effect", "/effects/pay", (team, text) => fillEffect(team, text, {})],
  ["a field that an effect read", "shared/card", (team, text) => fillEffect(team, text, { reads })],
  [
    "a field that an effect's approval read",
    "shared/card",
    (team, text) => fillEffect(team, text, { approvalReads: reads }),
  ],
  [
    "a question with choices",
    "/questions/which",
    (team, text) => fillQuestion(team, text, { choices: [text] }),
  ],
  [
    "a question with a schema",
    "/questions/which",
    (team, text) => fillQuestion(team, text, { schema: schemaOf(text) }),
  ],
])("after the erasure of %s, no table holds its text and the audit verifies", async (_what, path, fill) => {
  const text = `zqerased${++keys}mark`;
  const card = write("shared/card", path === "shared/card" ? text : 1);
  const { id } = await board.workflow({ ops: [card, { op: "task.create", id: "t" }] });
  const [lead, worker] = [(await board.agent("lead")).in(id), (await board.agent("worker")).in(id)];
  const { token } = (await worker.ok.post("/tasks/t/claim", {})).lease;
  await fill({ lead, worker, holder: worker.with({ "stateboard-lease": token }), token }, text);
  expect(JSON.stringify(await send(worker, "/context", { maxTokens: 4000, task: "t" }))).toContain(text);
  const fork = await lead.ok.post("/fork", { id: `${id}-fork` });
  expect(await tablesHolding(text)).not.toEqual([]);

  await board.admin.in(id).ok.post("/erase", { path });
  expect(await tablesHolding(text)).toEqual([]);
  for (const caller of [lead, lead.in(fork.id)]) {
    expect(await caller.ok.get("/audit/verify")).toMatchObject({ ok: true });
    for (const url of ["/audit", "/effects", "/questions", "/approvals", "/tasks", "/refusals"])
      expect(JSON.stringify(await caller.all(url))).not.toContain(text);
  }
});
