import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const EARLIER = "2029-01-01T00:00:00Z";
const STALE = refused(409, "stale_read");

test("an approval is decided only if it is the one that was read", async () => {
  const lead = await board.workflow();
  const { createdAt } = await lead.ok.post("/approvals", { id: "a", title: "Go?", approvers: ["dana"] });
  const dana = (await board.agent("dana")).in(lead.id);
  const decide = (ifCreatedAt) => dana.post("/approvals/a/decision", { decision: "approve", ifCreatedAt });
  expect(await decide(EARLIER)).toMatchObject(STALE);
  expect((await decide(createdAt)).body.status).toBe("approved");
});

test("a question is answered only if it is the one that was read", async () => {
  const lead = await board.workflow();
  const { createdAt } = await lead.ok.post("/questions", { id: "q", title: "How many?", to: ["dana"] });
  const answer = (ifCreatedAt) => lead.as("dana").post("/questions/q/answer", { value: 1, ifCreatedAt });
  expect(await answer(EARLIER)).toMatchObject(STALE);
  expect((await answer(createdAt)).body.status).toBe("answered");
});

test("an effect is not resolved over a report that was not read", async () => {
  const lead = await board.workflow();
  const { token } = await lead.ok.post("/effects", { id: "pay" });
  await lead.ok.post("/effects/pay/finish", { token, status: "unknown" });
  const resolve = (ifUpdatedAt) =>
    lead.post("/effects/pay/resolve", { status: "failed", reason: "Checked", ifUpdatedAt });
  const read = await lead.ok.get("/effects/pay");
  board.advance(1);
  await resolve();
  await lead.ok.post("/effects/pay/finish", { token, status: "succeeded" });
  expect(await resolve(read.updatedAt)).toMatchObject(STALE);
  expect((await resolve((await lead.ok.get("/effects/pay")).updatedAt)).status).toBe(200);
  expect((await lead.ok.get("/effects/pay")).reports.at(-1)).toMatchObject({
    agent: "lead",
    actedBy: "admin",
  });
});

test("a handoff is declined only if it is the offer that was read", async () => {
  const lead = await board.workflow({ ops: [{ op: "task.create", id: "t" }] });
  const { lease } = await lead.ok.post("/tasks/t/claim", {});
  await lead.ok.post("/tasks/t/handoff", { token: lease.token, to: ["dana"], summary: "Yours" });
  const decline = (ifOfferedAt) => lead.as("dana").post("/tasks/t/handoff/decline", { ifOfferedAt });
  expect(await decline(EARLIER)).toMatchObject(STALE);
  const { body } = await decline((await lead.ok.get("/tasks/t")).handoff.offeredAt);
  expect(body.handoff).toMatchObject({ status: "declined", decidedBy: "dana", actedBy: "admin" });
});

test("a proposal says for whom it is redacted, and who really decided it", async () => {
  const client = { write: ["*"], redact: [{ pointer: "/email", except: ["lead"] }] };
  const lead = await board.workflow({ fields: { client } });
  const ops = [{ op: "write", path: "client", value: { email: "a@example.com" } }];
  const { id } = await lead.ok.post("/proposals", { ops });
  expect((await lead.ok.get(`/proposals/${id}`)).ops).toEqual(ops);
  expect((await lead.as("dana").ok.get(`/proposals/${id}`)).ops).toMatchObject([{ redacted: true }]);
  await lead.as("dana").ok.post(`/proposals/${id}/reject`, {});
  expect((await lead.ok.get(`/proposals/${id}`)).decision).toMatchObject({ agent: "dana", actedBy: "admin" });
});

test("an approval gives the present values of its fields on request, as far as each may read them", async () => {
  const lead = await board.workflow({ fields: { log: { write: ["lead"], reducer: "append" } } });
  const { version } = await lead.ok.put("/fields/coordinator/limit", { value: 5 });
  const ops = [{ op: "write", path: "log", value: 1 }];
  await lead.ok.post("/approvals", {
    id: "a",
    title: "Go?",
    approvers: ["dana"],
    reads: { "coordinator/limit": version },
    ops,
  });
  const log = { version: 0, reducer: "append" };
  const limit = { version, value: 5, updatedBy: "lead" };
  expect(await lead.ok.get("/approvals/a")).not.toHaveProperty("current");
  expect((await lead.ok.get("/approvals/a?current=true")).current).toEqual({
    log,
    "coordinator/limit": limit,
  });
  expect((await lead.as("dana").ok.get("/approvals/a?current=true")).current).toEqual({ log });
});
