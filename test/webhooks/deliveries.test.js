import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import tls from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { webhookLimits } from "../../src/kernel/limits.js";
import { makeCertificates } from "../database/certificates.js";
import { AUDIT_KEY, refused, useBoard } from "../support/server.js";
import { startReceiver } from "./receiver.js";
import { hookOn, rowsOf, tasks, verify } from "./support.js";

const DAY = 86_400;
const board = useBoard();
const names = (length) => Array.from({ length }, (_, n) => `t${n}`);

async function after(seconds) {
  board.advance(seconds);
  await board.server.sweep();
}

function lower(limit, value) {
  const was = webhookLimits[limit];
  webhookLimits[limit] = value;
  onTestFinished(() => void (webhookLimits[limit] = was));
}

async function counted(outcome) {
  const { text } = await board.admin.get("/metrics");
  return Number(new RegExp(`webhook_deliveries_total\\{outcome="${outcome}"\\} (\\d+)`).exec(text)[1]);
}

test("a failing delivery backs off for over a day under one id, fails, and can be sent again", async () => {
  const { receiver, deliveries, path } = await hookOn(board, { answer: () => 500 });
  const start = board.now;
  await board.workflow(tasks("a"));
  await after(0);
  let [delivery] = await deliveries();
  while (delivery.status === "pending") {
    const { attempts, nextAttemptAt } = delivery;
    await after((Date.parse(nextAttemptAt) - board.now) / 1000 - 0.5);
    expect(receiver.requests).toHaveLength(attempts);
    await after(0.5);
    [delivery] = await deliveries();
    expect(delivery.attempts).toBe(attempts + 1);
  }
  expect(delivery).toMatchObject({ status: "failed", attempts: 12, responseStatus: 500 });
  expect(board.now - start).toBeGreaterThan(DAY * 1000);

  receiver.answer = () => 200;
  expect(await board.admin.ok.post(`${path}/deliveries/${delivery.id}/retry`)).toMatchObject({
    status: "pending",
  });
  await after(0);
  expect(await deliveries("?status=delivered")).toMatchObject([{ attempts: 13 }]);
  expect(await deliveries("?status=failed")).toEqual([]);
  const sent = receiver.requests.map(({ headers, body }) => `${headers["webhook-id"]} ${body}`);
  expect(new Set(sent).size).toBe(1);
  expect([await counted("retrying"), await counted("failed"), await counted("delivered")]).toEqual([
    11, 1, 1,
  ]);
});

test("a 410 disables the webhook until it is enabled again", async () => {
  const { receiver, deliveries, path, heard } = await hookOn(board, { answer: () => 500 });
  const lead = await board.workflow(tasks("waiting"));
  await heard();
  receiver.answer = () => 410;
  await lead.ok.post("/tasks", { id: "gone" });
  expect(await heard()).toEqual(["task.ready gone"]);
  expect(await board.admin.ok.get(path)).toMatchObject({ enabled: false, disabledBy: "receiver" });
  await lead.ok.post("/tasks", { id: "missed" });
  board.advance(60);
  expect(await heard()).toEqual([]);
  const failed = await deliveries("?status=failed");
  expect(failed).toMatchObject([{ responseStatus: 410 }, { error: "The webhook is disabled." }]);
  const retry = () => board.admin.post(`${path}/deliveries/${failed[1].id}/retry`);
  expect(await retry()).toMatchObject(refused(409, "invalid_transition"));

  receiver.answer = () => 204;
  await board.admin.ok.patch(path, { enabled: true });
  await retry();
  await lead.ok.post("/tasks", { id: "new" });
  expect(await heard()).toEqual(["task.ready new", "task.ready waiting"]);
});

test("a redirect is not followed, and a new URL takes what is pending", async () => {
  const elsewhere = await startReceiver();
  onTestFinished(elsewhere.close);
  const answer = (_, response) => void response.writeHead(307, { location: elsewhere.url }).end();
  const { deliveries, path } = await hookOn(board, { answer });
  await board.workflow(tasks("a"));
  await after(0);
  expect(await deliveries()).toMatchObject([
    { status: "pending", error: expect.stringContaining("not followed") },
  ]);
  expect(elsewhere.requests).toEqual([]);
  await board.admin.ok.patch(path, { url: elsewhere.url });
  await after(1);
  expect(elsewhere.requests).toHaveLength(1);
});

test("a receiver that is silent, cuts the connection or is down fails the attempt", async () => {
  const { receiver, deliveries } = await hookOn(board, { answer: (_, response) => void response.destroy() });
  const errorAfter = async (seconds) => (await after(seconds).then(() => deliveries()))[0].error;
  await board.workflow(tasks("a"));
  expect(await errorAfter(0)).toBe("socket hang up");
  receiver.answer = () => undefined;
  lower("timeoutSeconds", 0.2);
  expect(await errorAfter(1)).toBe("No reply came within 0.2 seconds.");
  webhookLimits.timeoutSeconds = 15;
  receiver.close();
  expect(await errorAfter(5)).toContain("ECONNREFUSED");
});

test("over HTTPS, only a receiver with a trusted certificate is called", async () => {
  const folder = makeCertificates();
  const [key, cert, ca] = ["server.key", "server.crt", "ca.crt"].map((name) =>
    readFileSync(join(folder, name)),
  );
  rmSync(folder, { recursive: true });
  const receiver = await startReceiver(undefined, { key, cert });
  onTestFinished(receiver.close);
  const { deliveries, secret } = await hookOn(board, { url: `https://localhost:${receiver.port}` });
  await board.workflow(tasks("a"));
  await after(0);
  expect(await deliveries()).toMatchObject([
    { status: "pending", error: expect.stringContaining("certificate") },
  ]);
  const { connect } = tls;
  const trusting = vi.spyOn(tls, "connect").mockImplementation((options) => connect({ ...options, ca }));
  onTestFinished(() => trusting.mockRestore());
  await after(1);
  expect(receiver.requests.map((request) => verify(secret, request).data.id)).toEqual(["a"]);
});

test("a reply that never ends is cut off, and its status counts", async () => {
  const answer = (_, response) => void response.writeHead(200).write("x".repeat(100_000));
  lower("timeoutSeconds", 3600);
  const { deliveries } = await hookOn(board, { answer });
  await board.workflow(tasks("a"));
  await after(0);
  expect(await deliveries()).toMatchObject([{ status: "delivered" }]);
});

test("a receiver that hangs delays no commit, other webhook, other job or shutdown, and loses nothing", async () => {
  lower("timeoutSeconds", 3600);
  const [slow, quick] = [await hookOn(board, { answer: () => undefined }), await hookOn(board)];
  const lead = await board.workflow(tasks(...names(40)));
  const soon = { timeout: 30_000 };
  await expect.poll(() => slow.receiver.requests.length, soon).toBe(32);
  await lead.ok.post("/tasks", { id: "later" });
  await rowsOf(
    board,
    "INSERT INTO jobs (run_at, project, kind, key, input) VALUES (0, 'default', 'purge', 'k', $1)",
    [JSON.stringify({ pk: 0, agent: "admin" })],
  );
  await expect.poll(() => quick.receiver.requests.length, soon).toBe(41);
  await expect.poll(() => rowsOf(board, "SELECT 1 FROM jobs WHERE lane = ''"), soon).toEqual([]);
  expect(slow.receiver.requests).toHaveLength(32);

  await board.restart({}, () => (slow.receiver.answer = () => 204));
  await after(0);
  expect((await slow.deliveries("?status=delivered")).map(({ attempts }) => attempts)).toEqual(
    Array(41).fill(1),
  );
});

test("the oldest of a backlog over its limit are given up, and finished deliveries go after a week", async () => {
  const { receiver, deliveries, id } = await hookOn(board, { answer: () => 503 });
  const lead = await board.workflow();
  for (const task of names(5)) await lead.ok.post("/tasks", { id: task });
  await after(0);
  lower("deliveriesKept", 3);
  await after(0);
  const subjects = async (status) => (await deliveries(`?status=${status}`)).map(({ data }) => data.id);
  expect([await subjects("pending"), await subjects("failed")]).toEqual([
    ["t4", "t3", "t2"],
    ["t1", "t0"],
  ]);
  expect(await rowsOf(board, "SELECT 1 FROM jobs WHERE lane = $1", [id])).toHaveLength(3);
  await after(7 * DAY - 1);
  expect(await deliveries()).toHaveLength(5);
  await after(2);
  expect(await deliveries()).toMatchObject(Array(3).fill({ status: "pending" }));
  receiver.answer = () => 204;
  await after(DAY);
  await after(0);
  expect(await deliveries()).toEqual([]);
});

test("purging a workflow or deleting a webhook leaves no delivery, and sends no more", async () => {
  const [kept, deleted] = [
    await hookOn(board, { answer: () => 500 }),
    await hookOn(board, { answer: () => 500 }),
  ];
  const lead = await board.workflow(tasks("private"));
  await board.workflow(tasks("stays"));
  await Promise.all([kept.heard(), deleted.heard()]);
  await board.admin.in(lead.id).ok.delete();
  await board.admin.ok.delete(deleted.path);
  expect(await rowsOf(board, "SELECT subject FROM webhook_deliveries")).toEqual([{ subject: "stays" }]);
  board.advance(1);
  expect([await kept.heard(), await deleted.heard()]).toEqual([["task.ready stays"], []]);
  expect(await rowsOf(board, "SELECT lane FROM jobs")).toEqual([{ lane: kept.id }]);
});

test("a delivery that was stored while its webhook was deleted is dropped", async () => {
  const { heard } = await hookOn(board, { answer: () => 500 });
  await board.workflow(tasks("a"));
  await heard();
  await rowsOf(board, "DELETE FROM webhooks");
  board.advance(1);
  expect(await heard()).toEqual([]);
  expect(await rowsOf(board, "SELECT 1 FROM webhook_deliveries")).toEqual([]);
});

test("both secrets verify during a rotation's overlap, and then only the new one", async () => {
  const { secret: old, receiver, path } = await hookOn(board);
  const { secret } = await board.admin.ok.post(`${path}/rotate`, { overlapSeconds: 60 });
  for (const seconds of [59, 1]) {
    board.advance(seconds);
    await board.workflow(tasks("a"));
    await after(0);
  }
  const [during, later] = receiver.requests;
  for (const [key, request] of [
    [old, during],
    [secret, during],
    [secret, later],
  ])
    expect(verify(key, request).type).toBe("task.ready");
  expect(() => verify(old, later)).toThrow("No matching signature");
});

test("a secret is shown again only to a retry, is stored nowhere in the clear, and outlasts a new audit key", async () => {
  const admin = board.admin.with({ "idempotency-key": "create" });
  const { secret, receiver, path, heard } = await hookOn(board, { admin });
  onTestFinished(() => board.admin.delete(path));
  const again = await admin.ok.post("/v1/webhooks", { url: receiver.url, events: ["*"] });
  expect(again.secret).toBe(secret);
  const rotated = await board.admin.ok.post(`${path}/rotate`, {}, { "idempotency-key": "rotate" });
  const stored = await rowsOf(
    board,
    "SELECT h::text FROM webhooks h UNION ALL SELECT i::text FROM idempotency i",
  );
  const shown = JSON.stringify([
    stored,
    await board.admin.all("/v1/webhooks"),
    await board.admin.ok.get(path),
  ]);
  for (const text of [secret, rotated.secret]) expect(shown).not.toContain(text.slice(6, 30));
  await board.restart({ auditKeys: ["a-new-key", AUDIT_KEY] });
  await board.workflow(tasks("a"));
  expect(await heard()).toEqual(["task.ready a"]);
});

test("nothing is sent unsigned by a server that cannot read the secret", async () => {
  const { deliveries, heard } = await hookOn(board);
  await board.restart({ auditKeys: [AUDIT_KEY] });
  await board.workflow(tasks("a"));
  expect(await heard()).toEqual([]);
  expect(await deliveries()).toMatchObject([{ error: expect.stringContaining("Rotate the secret") }]);
});

test("only an admin of the project manages its webhooks", async () => {
  const { path, receiver } = await hookOn(board);
  await board.workflow(tasks("a"));
  const [{ id }] = await board.admin.all(`${path}/deliveries`);
  const onHook = [
    ["GET", path],
    ["PATCH", path],
    ["DELETE", path],
    ["POST", `${path}/rotate`],
    ["GET", `${path}/deliveries`],
    ["POST", `${path}/deliveries/${id}/retry`],
  ];
  const all = [
    ...onHook,
    ["GET", "/v1/webhooks"],
    ["POST", "/v1/webhooks", { url: receiver.url, events: ["*"] }],
  ];
  for (const caller of [await board.agent("a"), await board.agent("b", { admin: true, workflow: "wf-1" })])
    for (const request of all) expect(await caller.send(...request)).toMatchObject(refused(403, "forbidden"));
  const foreigner = await board.agent("c", { admin: true, project: "abroad" });
  for (const request of onHook)
    expect(await foreigner.send(...request)).toMatchObject(refused(404, "not_found"));
});

test("bad settings are refused by name, and so is one webhook too many", async () => {
  const { url } = await hookOn(board);
  const create = (body) => board.admin.post("/v1/webhooks", { url, events: ["*"], ...body });
  for (const [body, detail] of [
    [{ url: url.slice("http://".length) }, "starts with https://"],
    [{ url: url.replace("http", "ftp") }, "starts with https://"],
    [{ url: url.replace("//", "//user:pass@") }, "no user name or password"],
    [{ url: url.padEnd(2049, "x").replace("/x", "//") }, "at most 2048"],
    [{ events: [] }, "events"],
    [{ events: ["task.done"] }, "task.ready"],
  ])
    expect(await create(body)).toMatchObject(
      refused(400, "invalid_request", { detail: expect.stringContaining(detail) }),
    );
  lower("perProject", 1);
  expect(await create()).toMatchObject(refused(413, "too_large"));
});
