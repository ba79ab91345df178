import { once } from "node:events";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { inTurn } from "./proxy.js";
import { behindProxy, clientAt, failure } from "./support.js";

const board = useBoard();
const untilIdle = true;

async function withTasks(...tasks) {
  const workflow = await clientAt(board.url).createWorkflow();
  for (const task of tasks) await workflow.createTask(task);
  return workflow;
}

test("tasks run side by side and in order of their dependencies, with their outputs in the completing commit", async () => {
  const workflow = await withTasks(
    { id: "a", input: 1 },
    { id: "b", input: 2 },
    { id: "sum", dependsOn: ["a", "b"] },
  );
  let started = 0;
  const handler = async ({ task, dependencies, stage }) => {
    started += 1;
    await expect.poll(() => started).toBeGreaterThan(1);
    if (task.id === "sum") stage({ op: "write", path: "shared/sum", value: dependencies.a + dependencies.b });
    return task.input;
  };
  await workflow.work(handler, { untilIdle, concurrency: 3 });
  const { status, version } = await workflow.task("sum");
  expect(status).toBe("completed");
  expect(await workflow.get("shared/sum")).toMatchObject({ value: 3, version });
});

test("a throw or a refused result fails the attempt, for good if it is not retryable", async () => {
  const workflow = await withTasks(
    { id: "again" },
    { id: "never" },
    { id: "shape", outputSchema: { type: "string" }, maxAttempts: 1 },
  );
  const errors = [];
  const handler = ({ task }) => {
    if (task.id === "shape") return 1;
    throw Object.assign(new Error("No tide tables"), { retryable: task.id === "again" });
  };
  await workflow.work(handler, { untilIdle, onError: (error) => errors.push(error) });
  expect((await workflow.tasks().all()).map(({ status, attempt }) => [status, attempt])).toEqual([
    ["failed", 3],
    ["failed", 1],
    ["failed", 1],
  ]);
  expect((await workflow.task("never")).errors).toMatchObject([{ message: "No tide tables" }]);
  expect(errors).toHaveLength(5);
});

test.each([
  [
    "throws",
    (error) => {
      throw error;
    },
  ],
  ["rejects", (error) => Promise.reject(error)],
])(
  "an onError that %s ends a waiting worker with that error, and its other task is released",
  async (_, onError) => {
    const workflow = await withTasks({ id: "slow" }, { id: "bad", maxAttempts: 1 });
    const broken = new Error("No tide tables");
    const handler = async ({ task, signal }) => {
      if (task.id === "bad") throw broken;
      await once(signal, "abort");
      signal.throwIfAborted();
    };
    await expect(workflow.work(handler, { concurrency: 3, onError })).rejects.toBe(broken);
    expect(await workflow.tasks().all()).toMatchObject([
      { id: "bad", status: "failed" },
      { id: "slow", status: "ready", errors: [] },
    ]);
  },
);

test("lost replies to a claim and a completion cost no attempt", async () => {
  const faults = [inTurn(/claims/, "drop"), inTurn(/complete/, "drop")];
  const { direct, flaky } = await behindProxy(board, (request) => faults[0](request) ?? faults[1](request));
  await direct.createTask({ id: "a" });
  const errors = [];
  await flaky.work(() => "done", { untilIdle, onError: (error) => errors.push(error) });
  expect(await direct.task("a")).toMatchObject({ status: "completed", attempt: 1, result: "done" });
  expect(errors).toEqual([]);
});

test("heartbeats extend the lease; once it is lost the handler is aborted and its writes are refused", async () => {
  const workflow = await withTasks({ id: "a" });
  const seen = [];
  const handler = async ({ signal, workflow: fenced }) => {
    const before = JSON.stringify(await workflow.task("a"));
    board.advance(1);
    await expect.poll(async () => JSON.stringify(await workflow.task("a"))).not.toBe(before);
    await workflow.call("POST W/tasks/{task}/cancel", { params: { task: "a" } });
    if (!signal.aborted) await once(signal, "abort");
    seen.push(signal.reason.code, (await failure(fenced.put("shared/late", 1))).code);
  };
  await workflow.work(handler, { untilIdle, leaseSeconds: 3, onError: ({ code }) => seen.push(code) });
  expect(seen).toEqual(["lease_lost", "lease_lost", "lease_lost"]);
});

test("a handler is aborted when no heartbeat gets through for a whole lease", async () => {
  const { direct, flaky } = await behindProxy(board, ({ url }) =>
    url.endsWith("heartbeat") ? (response) => response.destroy() : undefined,
  );
  await direct.createTask({ id: "a" });
  const errors = [];
  const handler = ({ signal }) => once(signal, "abort").then(() => signal.throwIfAborted());
  await flaky.work(handler, { untilIdle, leaseSeconds: 0.3, onError: ({ code }) => errors.push(code) });
  expect(errors).toEqual(["lease_lost"]);
});

test("a waiting worker takes a new task as the agent that it is for, and releases it when stopped", async () => {
  const workflow = await withTasks();
  const stop = new AbortController();
  let holder;
  const handler = async ({ signal, workflow: fenced }) => {
    await fenced.put("agents/b/note", 1);
    ({ holder } = await fenced.task("a"));
    stop.abort();
    signal.throwIfAborted();
  };
  const options = { workflow: workflow.id, agents: ["a", "b"], signal: stop.signal };
  const working = clientAt(board.url, { agent: undefined }).work(handler, options);
  await workflow.createTask({ id: "a", assignee: ["b"] });
  await working;
  expect([holder, (await workflow.task("a")).status]).toEqual(["b", "ready"]);
});

test("a handler can split its task and go on once the parts are done", async () => {
  const workflow = await withTasks({ id: "whole" });
  const handler = async ({ task, dependencies, release, workflow: fenced }) => {
    if (task.id === "part" || "part" in dependencies) return `${task.id} ${dependencies.part ?? "done"}`;
    await fenced.createTask({ id: "part", parent: "whole" });
    release({ waitFor: ["part"] });
  };
  await workflow.work(handler, { untilIdle });
  expect((await workflow.task("whole")).result).toBe("whole part done");
});

test("finished work outlasts an outage that is longer than a request's retries", async () => {
  const down = (response) => response.writeHead(503).end();
  const { direct, flaky } = await behindProxy(board, inTurn(/complete/, down, "drop"), { retrySeconds: 0 });
  await direct.createTask({ id: "a" });
  const errors = [];
  await flaky.work(() => "done", { untilIdle, onError: (error) => errors.push(error) });
  expect(await direct.task("a")).toMatchObject({ status: "completed", attempt: 1, result: "done" });
  expect(errors).toEqual([]);
});

test("a worker takes only the tasks of its template's version", async () => {
  const client = clientAt(board.url);
  for (const [template, id] of [
    ["mine", "old"],
    ["mine", "new"],
    ["other", "o1"],
    ["other", "o2"],
  ]) {
    await board.admin.ok.put(`/v1/templates/${template}`, { spec: { ops: [{ op: "task.create", id }] } });
    await board.admin.ok.post("/v1/workflows", { template });
  }
  const seen = [];
  await client.work(({ task }) => seen.push(task.id), {
    untilIdle,
    template: "mine",
    templateVersion: 2,
  });
  expect(seen).toEqual(["new"]);
});
