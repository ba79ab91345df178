import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const put = (name, spec, migration) => board.admin.put(`/v1/templates/${name}`, { spec, migration });
const start = (body, headers) => board.admin.as("lead").ok.post("/v1/workflows", body, headers);
const SPEC = {
  goal: "Refund",
  labels: { team: "billing", tier: "free" },
  fields: { order: { write: ["*"] } },
  ops: [{ op: "task.create", id: "check" }],
};

test("versions count from 1, and a body equal to the latest makes none", async () => {
  const versions = [];
  for (const spec of [
    { goal: "a", maxSteps: 5 },
    { maxSteps: 5, goal: "a" },
    { goal: "b" },
    { goal: "a", maxSteps: 5 },
  ])
    versions.push((await put("count", spec)).body.version);
  expect(versions).toEqual([1, 1, 2, 3]);
  expect(await board.admin.all("/v1/workflows")).toEqual([]);
  expect(await board.admin.ok.get("/v1/templates/count?version=2")).toMatchObject({ spec: { goal: "b" } });
  expect((await board.admin.ok.get("/v1/templates")).items).toMatchObject([{ name: "count", version: 3 }]);
  expect(await board.admin.get("/v1/templates/count?version=4")).toMatchObject(refused(404, "not_found"));
});

test("pushes at the same time each get a version of their own", async () => {
  const replies = await Promise.all([1, 2, 3, 4].map((maxSteps) => put("race", { maxSteps })));
  expect(replies.map(({ body }) => body.version).sort()).toEqual([1, 2, 3, 4]);
});

test("a workflow takes the template's spec and operations, and stays on its version", async () => {
  await put("refund", SPEC);
  const body = {
    template: "refund",
    labels: { tier: "pro" },
    ops: [{ op: "write", path: "order", value: 7 }],
  };
  const created = await start(body, { "idempotency-key": "once" });
  await put("refund", { goal: "Another" });
  const shown = {
    goal: "Refund",
    labels: { team: "billing", tier: "pro" },
    template: "refund",
    templateVersion: 1,
  };
  expect(created).toMatchObject({ ...shown, results: [{ path: "order" }] });
  expect(await start(body, { "idempotency-key": "once" })).toEqual(created);
  expect(await board.admin.in(created.id).ok.get()).toMatchObject(shown);
  expect(await board.admin.in(created.id).ok.get("/tasks/check")).toMatchObject({ status: "ready" });
  expect(await start({ template: "refund" })).toMatchObject({ goal: "Another", templateVersion: 2 });
  expect(await start({ template: "refund", templateVersion: 1, goal: "Mine" })).toMatchObject({
    goal: "Mine",
  });
});

test("a worker claims only in workflows of its template and version", async () => {
  const ids = [(await start({ ops: SPEC.ops })).id];
  for (const goal of ["one", "two"]) {
    await put("work", { ...SPEC, goal });
    ids.push((await start({ template: "work" })).id);
  }
  const claim = async (body) => (await board.admin.as("worker").post("/v1/claims", body)).body?.workflow;
  expect(await claim({ template: "work", workflow: ids[0] })).toBeUndefined();
  expect(await claim({ template: "work", templateVersion: 2 })).toBe(ids[2]);
  expect(await claim({ template: "work", templateVersion: 2 })).toBeUndefined();
  expect(await claim({ template: "work" })).toBe(ids[1]);
});

const step = (members) => ({ spec: {}, migration: [{ pattern: "a/*", ...members }] });

test.each([
  [{ spec: { id: "x" } }, 400, /spec: unknown member "id"/],
  [{ spec: { fields: { a: { schema: { type: "nope" } } } } }, 422, /fields\["a"\]/],
  [{ spec: { ops: [{ op: "write", path: "nowhere", value: 1 }] } }, 422, /nowhere/],
  [{ spec: {}, name: "other" }, 400, /body\.name/],
  [step({}), 400, /exactly one/],
  [step({ delete: true, moveTo: "b/*" }), 400, /exactly one/],
  [step({ moveTo: "b" }), 400, /as many wildcards/],
  [step({ moveTo: "b/{agent}/*" }), 400, /as many wildcards/],
  [step({ patch: [{ op: "add", path: "x", value: 1 }] }), 400, /JSON Pointer/],
  [step({ patch: [{ op: "move", path: "/x" }] }), 400, /from: is required/],
])("%j makes no version", async (body, status, cause) => {
  expect(await board.admin.put("/v1/templates/bad", body)).toMatchObject({
    status,
    body: { detail: expect.stringMatching(cause) },
  });
  expect((await board.admin.get("/v1/templates/bad")).status).toBe(404);
});

test("only admins change templates, and rules do not go beside one", async () => {
  await put("guarded", SPEC);
  const [member, guest] = [await board.agent("ann"), await board.agent("bob", { workflow: "one" })];
  expect(await member.put("/v1/templates/guarded", { spec: {} })).toMatchObject(refused(403, "forbidden"));
  expect((await member.ok.get("/v1/templates/guarded")).spec).toEqual(SPEC);
  expect(await guest.get("/v1/templates/guarded")).toMatchObject(refused(403, "forbidden"));
  for (const body of [{ template: "guarded", maxSteps: 1 }, { templateVersion: 1 }])
    expect(await member.post("/v1/workflows", body)).toMatchObject(refused(400, "invalid_request"));
});
