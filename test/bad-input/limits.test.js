import { afterAll, beforeAll, expect, test } from "vitest";
import { write } from "../leaks/world.js";
import { freshDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { databaseEnv, spawnServer } from "../support/process.js";
import { ADMIN_TOKEN } from "../support/server.js";

const [KiB, MiB] = [1024, 1024 * 1024];
const HEAP_MIB = 384;

let database, server, admin;
beforeAll(async () => {
  database = await freshDatabase();
  const env = { STATEBOARD_ADMIN_TOKEN: ADMIN_TOKEN, NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` };
  server = await spawnServer({ env: { ...databaseEnv(database.target), ...env } });
  admin = callerWith(server, ADMIN_TOKEN);
});
afterAll(async () => {
  await server?.kill();
  await database?.drop();
});

const text = (length) => "x".repeat(length);
const list = (length, make) => Array.from({ length }, (_, index) => make(index));
const names = (length) => list(length, (index) => `n${index}`);
const byName = (length, value) => Object.fromEntries(names(length).map((name) => [name, value]));
const spec = (body) => ["POST", "/../../workflows", body];
const field = (body, headers) => ["PUT", "/fields/shared/a", body, headers];
const commit = (ops, rest) => ["POST", "/commits", { ops, ...rest }];
const task = (body) => ["POST", "/tasks", { id: "t", ...body }];
const message = (body) => ["POST", "/messages", { to: ["*"], type: "note", body: 1, ...body }];
const approval = (body) => ["POST", "/approvals", { id: "a", title: "Go", approvers: ["*"], ...body }];
const memory = (body, to = "") => ["POST", `/../../memories${to}`, { scope: "project", ...body }];
const patch = (operations) =>
  commit([write("shared/a", 1), { op: "patch", path: "shared/a", patch: operations }]);

// A row is the limit as the manual states it, a size far over it, and the request of a given size.
test.for([
  ["a value", MiB, 7 * MiB, (n) => field({ value: text(n - 2) })],
  [
    "a value of tiny objects",
    Math.floor(MiB / 3) - 1,
    2_500_000,
    (n) => field(`{"value":[${"{},".repeat(n - 1)}{}]}`),
  ],
  ["nesting", 128, 3_000_000, (n) => field(`{"value":${"[".repeat(n)}${"]".repeat(n)}}`)],
  ["a request", 8 * MiB, 24 * MiB, (n) => field('{"value":1}'.padEnd(n))],
  ["headers", 15 * KiB, 64 * KiB, (n) => field({ value: 1 }, { "x-padding": text(n) })],
  ["operations", 1000, 100_000, (n) => commit(list(n, (i) => write(`shared/${i}`, i)))],
  ["reads", 10_000, 400_000, (n) => commit([write("shared/a", 1)], { reads: byName(n, 0) })],
  ["a path", 512, 4 * MiB, (n) => commit([write(`shared/${text(n - 7)}`, 1)])],
  ["an id", 128, 4 * MiB, (n) => spec({ id: text(n) })],
  ["a reason", 16_384, 4 * MiB, (n) => field({ value: 1, reason: text(n) })],
  ["a correlation id", 256, 4 * MiB, (n) => field({ value: 1, correlationId: text(n) })],
  ["an idempotency key", 255, 8000, (n) => field({ value: 1 }, { "idempotency-key": text(n) })],
  ["a duration", 100 * 365 * 86_400, 1e300, (n) => field({ value: 1, ttlSeconds: n })],
  ["rules", 1000, 400_000, (n) => spec({ fields: byName(n, {}) })],
  ["agents", 10_000, 400_000, (n) => spec({ agents: byName(n, {}) })],
  ["selectors", 1000, 500_000, (n) => spec({ fields: { a: { read: names(n) } } })],
  [
    "redactions",
    100,
    200_000,
    (n) => spec({ fields: { a: { redact: list(n, (i) => ({ pointer: `/${i}` })) } } }),
  ],
  ["labels", 64, 500_000, (n) => spec({ labels: names(n) })],
  ["a label", 256, 4 * MiB, (n) => spec({ labels: [text(n)] })],
  [
    "a YAML body",
    262_144,
    7 * MiB,
    (n) => [...spec("goal: a\n#".padEnd(n, "x")), { "content-type": "application/yaml" }],
  ],
  ["a JSON Patch", 10_000, 200_000, (n) => patch(list(n, () => ({ op: "test", path: "", value: 1 })))],
  ["a task's input", MiB, 7 * MiB, (n) => task({ input: text(n - 2) })],
  ["a task's inputs", 1000, 500_000, (n) => task({ inputs: names(n) })],
  [
    "a task's conditions",
    100,
    200_000,
    (n) => task({ when: names(n).map((path) => ({ path, exists: true })) }),
  ],
  ["assignees", 100, 500_000, (n) => task({ assignee: names(n) })],
  ["a task's priority", 1e9, 1e300, (n) => task({ priority: n })],
  ["attempts", 1e6, 1e300, (n) => task({ maxAttempts: n })],
  ["recipients", 256, 500_000, (n) => message({ to: names(n) })],
  ["a message", MiB, 7 * MiB, (n) => message({ body: text(n - 2) })],
  ["approvers", 1000, 500_000, (n) => approval({ approvers: names(n) })],
  ["a quorum", 100, 1e300, (n) => approval({ quorum: n })],
  ["an approval's title", 1024, 4 * MiB, (n) => approval({ title: text(n) })],
  [
    "a proposal",
    1000,
    100_000,
    (n) => ["POST", "/proposals", { ops: names(n).map((path) => write(path, 1)) }],
  ],
  ["an artifact's name", 512, 8000, (n) => ["PUT", `/artifacts/${text(n)}`, "Bytes"]],
  ["a memory", 65_536, 7 * MiB, (n) => memory({ text: text(n) })],
  ["a memory's data", 65_536, 7 * MiB, (n) => memory({ text: "a", data: { a: text(n - 8) } })],
  ["tags", 64, 500_000, (n) => memory({ text: "a", tags: names(n) })],
  ["a batch of memories", 1000, 400_000, (n) => memory({ items: list(n, () => ({ text: "a" })) }, "/batch")],
  [
    "a search",
    16_384,
    7 * MiB,
    (n) =>
      memory(
        {
          query: names(n / 4)
            .join(" ")
            .slice(0, n),
        },
        "/search",
      ),
  ],
  ["unknown members", 0, 400_000, (n) => field({ value: 1, ...byName(n, 0) })],
  ["selectors of the wrong type", 0, 3_000_000, (n) => task({ assignee: ["*", ...Array(n).fill(0)] })],
  ["rules of the wrong type", 0, 400_000, (n) => spec({ fields: byName(n, 0) })],
])(
  `%s: the limit is taken and far more is refused, in a heap of ${HEAP_MIB} MiB`,
  async ([, limit, far, request]) => {
    const { id } = await admin.ok.post("/v1/workflows", { fields: { "*": {} } });
    const workflow = admin.in(id);
    const over = await workflow.send(...request(far));
    expect([400, 413, 422]).toContain(over.status);
    expect(over.text.length).toBeLessThan(4 * KiB);
    expect(await workflow.ok.get()).toMatchObject({ seq: 1 });
    const within = await workflow.send(...request(limit));
    expect(within.status, within.text.slice(0, 300)).toBeLessThan(300);
  },
);
