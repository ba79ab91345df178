import { expect, onTestFinished, test } from "vitest";
import { upTo } from "../durability/support.js";
import { freshDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { databaseEnv, spawnServer } from "../support/process.js";
import { ADMIN_TOKEN, AUDIT_KEY, onPostgres } from "../support/server.js";
import { open, rename, write } from "./support.js";

const WORKFLOWS = 1000;
const WORKERS = 4;
const PATIENTLY = { timeout: 500_000, interval: 20 };

const list = (member) => open({ reducer: "append", itemSchema: { required: [member] } });
const order = open({ schema: { required: ["cents"], properties: { cents: { type: "integer" } } } });
const VERSIONS = [
  {
    spec: {
      fields: { order: open(), log: list("n") },
      ops: [{ op: "task.create", id: "ship", inputs: ["log"] }],
    },
  },
  {
    spec: { fields: { order: open(), events: list("n") } },
    migration: [{ pattern: "log", moveTo: "events" }],
  },
  {
    spec: { fields: { order, events: list("id") } },
    migration: [
      { pattern: "order", patch: rename("/total", "/cents") },
      { pattern: "events", patch: rename("/n", "/id") },
    ],
  },
];

const isUnfit = (index) => index % 50 === 7;

async function forEachRun(work) {
  const left = upTo(WORKFLOWS).values();
  await Promise.all(
    upTo(16).map(async () => {
      for (const index of left) await work(index, `run-${index}`);
    }),
  );
}

test.skipIf(!onPostgres)(
  "1,000 running workflows go from version 1 to 3 while workers write and the job's server is killed",
  { timeout: 900_000 },
  async () => {
    const { target, drop } = await freshDatabase();
    const env = {
      ...databaseEnv(target),
      STATEBOARD_ADMIN_TOKEN: ADMIN_TOKEN,
      STATEBOARD_AUDIT_KEY: AUDIT_KEY,
    };
    const servers = [await spawnServer({ env })];
    let isOver = false;
    onTestFinished(async () => {
      isOver = true;
      await Promise.all(servers.map((server) => server.kill("SIGKILL")));
      await drop();
    });
    const admin = () => callerWith(servers.at(-1), ADMIN_TOKEN);
    await admin().ok.put("/v1/templates/orders", VERSIONS[0]);
    await forEachRun((index, id) => {
      const ops = [write("order", { total: isUnfit(index) ? "unknown" : index }), write("log", { n: 0 })];
      return admin().as("lead").ok.post("/v1/workflows", { id, template: "orders", ops });
    });
    for (const version of VERSIONS.slice(1)) await admin().ok.put("/v1/templates/orders", version);

    /** Repeats a write under its key until a server answers. Gives the code of its refusal. */
    async function append(id, path, value) {
      while (!isOver) {
        const key = { "idempotency-key": JSON.stringify(value) };
        const reply = await admin()
          .as("worker")
          .in(id)
          .post(`/fields/${path}`, { value }, key)
          .catch(() => undefined);
        if (reply && reply.status < 500) return reply.body.code;
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
    }
    const acknowledged = upTo(WORKFLOWS).map(() => [0]);
    let [writes, reached, stop] = [0, 0, false];
    // They write around the place that the job has reached, in whichever shape the workflow takes.
    const workers = upTo(WORKERS).map(async () => {
      while (!stop && !isOver) {
        const n = ++writes;
        const index = (reached + ((n * 7) % 64)) % WORKFLOWS;
        const code = await append(`run-${index}`, "log", { n });
        expect(
          code === "unknown_field" ? await append(`run-${index}`, "events", { id: n }) : code,
        ).toBeUndefined();
        acknowledged[index].push(n);
      }
    });

    const { job } = await admin().ok.post("/v1/templates/orders/migrate", {});
    async function progress() {
      const read = await admin().ok.get(`/v1/jobs/${job}`);
      reached = read.migrated + read.refusedCount;
      return read;
    }
    await expect.poll(() => progress().then(() => reached), PATIENTLY).toBeGreaterThan(WORKFLOWS / 4);
    await servers[0].kill("SIGKILL");
    servers.push(await spawnServer({ env }));
    expect(await progress()).toMatchObject({ status: "running" });
    await expect.poll(progress, PATIENTLY).toMatchObject({ status: "done" });
    stop = true;
    await Promise.all(workers);

    const unfit = upTo(WORKFLOWS)
      .filter(isUnfit)
      .map((index) => `run-${index}`);
    const done = await progress();
    expect(done).toMatchObject({ migrated: WORKFLOWS - unfit.length, refusedCount: unfit.length });
    expect(done.refused.map(({ workflow }) => workflow).sort()).toEqual(unfit.sort());
    const versions = new Map(
      (await admin().all("/v1/workflows?limit=1000")).map((each) => [each.id, each.templateVersion]),
    );
    await forEachRun(async (index, id) => {
      const run = admin().in(id).ok;
      const [{ fields }, task, verdict] = await Promise.all(
        ["/state", "/tasks/ship", "/audit/verify"].map((path) => run.get(path)),
      );
      const [version, order, path, member] = isUnfit(index)
        ? [1, { total: "unknown" }, "log", "n"]
        : [3, { cents: index }, "events", "id"];
      const items = acknowledged[index].toSorted((a, b) => a - b).map((n) => ({ [member]: n }));
      fields[path]?.sort((a, b) => a[member] - b[member]);
      expect([versions.get(id), fields, task.inputs]).toEqual([version, { order, [path]: items }, [path]]);
      // One commit created it, one is each write's, and one migrated it.
      expect(verdict).toMatchObject({ ok: true, seq: items.length + (isUnfit(index) ? 0 : 1) });
    });
    expect(writes).toBeGreaterThan(WORKERS);
  },
);
