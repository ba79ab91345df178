import { pino } from "pino";
import { afterEach, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { approval, ids, many, task } from "./support.js";

const lines = [];
const board = useBoard({ logger: pino({}, { write: (line) => lines.push(JSON.parse(line)) }) });
const labels = ["batch"];
const create = (spec) => board.workflow({ labels, ops: [task("t"), approval("go")], ...spec });
afterEach(() => board.admin.ok.delete("/v1/workflows?label=batch"));

/** A new guard makes the server drop what it has cached. */
const damage = (workflows, ...statements) =>
  board.sql(async (session) => {
    const chosen = "SELECT pk FROM workflows WHERE id = ANY ($1::text[])";
    for (const statement of [...statements, "UPDATE workflows SET guard = guard + 1 WHERE pk IN (CHOSEN)"])
      await session.query(
        statement.replace("CHOSEN", () => chosen),
        [ids(workflows)],
      );
  });
const damageRecord = (kind, change) =>
  `UPDATE records SET ${change} WHERE kind = '${kind}' AND workflow IN (CHOSEN)`;
const troubles = {
  "a timer that throws": [
    "INSERT INTO links SELECT pk, 'due', E'0000000000000001\\x1funknown\\x1f' FROM (CHOSEN) w",
    "UPDATE workflows SET due_at = 1 WHERE pk IN (CHOSEN)",
  ],
  "a spec that will not load": [
    damageRecord("workflow", `meta = replace(meta, '"specDigest":"', '"specDigest":"x')`),
    "UPDATE revisions SET value = NULL WHERE kind = 'spec' AND workflow IN (CHOSEN)",
    damageRecord("spec", "value = NULL"),
  ],
  "a spec that is not JSON": [
    damageRecord("workflow", `meta = replace(meta, '"specDigest":"', '"specDigest":"x')`),
    "UPDATE revisions SET value = '{' WHERE kind = 'spec' AND workflow IN (CHOSEN)",
    damageRecord("spec", "value = '{'"),
  ],
  "a damaged record of its own": [
    damageRecord("workflow", "meta = '{'"),
    "UPDATE revisions SET meta = '{' WHERE kind = 'workflow' AND workflow IN (CHOSEN)",
  ],
};

async function failuresCounted() {
  const { text } = await board.admin.get("/metrics");
  return [...text.matchAll(/^stateboard_workflow_failures_total\S* (\d+)$/gm)].reduce(
    (sum, [, n]) => sum + Number(n),
    0,
  );
}

test.each(Object.keys(troubles))(
  "a workflow with %s fails no route that spans workflows, and can be purged",
  async (trouble) => {
    const memoryScopes = ["user:kim"];
    const origin = board.admin.in((await board.admin.ok.post("/v1/workflows", { labels, memoryScopes })).id);
    const fork = async () => origin.in((await origin.ok.post("/fork")).id);
    const [first, sound, last] = [await fork(), await fork(), await fork()];
    for (const each of [first, sound, last])
      await each.ok.post("/commits", { ops: [task("t", { assignee: "boss" }), approval("go")] });
    await origin.ok.post("/status", { status: "paused" });
    await damage([first, last], ...troubles[trouble]);
    const counted = await failuresCounted();
    const boss = await board.agent("boss");

    expect(await first.get()).toMatchObject({ status: 500 });
    expect(ids(await boss.all("/v1/workflows"))).toContain(sound.id);
    expect(await boss.all("/v1/attention")).toContainEqual(expect.objectContaining({ workflow: sound.id }));
    expect(ids(await origin.all("/forks"))).toContain(sound.id);
    expect(await boss.ok.post("/v1/claims")).toMatchObject({ workflow: sound.id });
    expect(await boss.post("/v1/claims")).toMatchObject({ status: 204 });
    expect(await boss.get("/v1/memories?scope=user:kim")).toMatchObject({ status: 200 });
    await sound.ok.post("/status", { status: "paused" });
    expect(await boss.get("/v1/memories?scope=user:kim")).toMatchObject(refused(403, "forbidden"));

    expect(await failuresCounted()).toBeGreaterThan(counted);
    const logged = lines.flatMap(({ workflow, activity }) => (workflow === first.id && activity) || []);
    expect(logged.length).toBeGreaterThan(0);
    expect(logged).toEqual([...new Set(logged)]);
    expect(await first.ok.delete()).toEqual({ purged: 1 });
    expect(await board.admin.ok.delete("/v1/workflows?label=batch")).toEqual({ purged: 3 });
    expect(await board.admin.all("/v1/workflows")).toEqual([]);
  },
);

test("a claim passes over a workflow in which it fails", async () => {
  const [failing, sound] = [await create({ ops: [task("t", { priority: 9 })] }), await create()];
  await damage([failing], damageRecord("task", "meta = '{'"));
  expect(await board.admin.as("worker").ok.post("/v1/claims")).toMatchObject({ workflow: sound.id });
  expect(lines).toContainEqual(expect.objectContaining({ workflow: failing.id, activity: "claim" }));
});

test("more failing workflows than a pass takes do not keep the sweeper from another", async () => {
  const sound = await create({ ops: [{ op: "write", path: "shared/x", value: 1, ttlSeconds: 1 }] });
  const failing = many(101, (n) => ({ id: `bare-${n}` }));
  // A head with nothing under it, which its timers' commit cannot open.
  await board.sql((session) =>
    session.query(
      "INSERT INTO workflows (project, id, seq, due_at) SELECT 'other', unnest($1::text[]), 1, 1",
      [ids(failing)],
    ),
  );
  board.advance(1);
  await board.server.sweep();
  const heads = await board.sql((session) =>
    session.query("SELECT seq FROM workflows WHERE id = $1", [sound.id]),
  );
  expect(heads).toEqual([{ seq: 2 }]);
  await board.sql((session) => session.query("DELETE FROM workflows WHERE project = 'other'"));
});

test("purges that fail keep no other workflow past its retention, and are tried again", async () => {
  const closed = [];
  while (closed.length < 22) {
    closed.push(
      await create({
        retentionSeconds: closed.length + 1,
        ops: [{ op: "workflow.status", status: "completed" }],
      }),
    );
  }
  const failing = closed.slice(0, -1);
  await board.sql(async (session) => {
    await session.query("CREATE TABLE pins (workflow bigint REFERENCES workflows)");
    await session.query("INSERT INTO pins SELECT pk FROM workflows WHERE id = ANY ($1::text[])", [
      ids(failing),
    ]);
  });
  board.advance(30);
  await board.server.sweep();
  expect(ids(await board.admin.all("/v1/workflows")).sort()).toEqual(ids(failing).sort());
  await board.sql((session) => session.query("DROP TABLE pins"));
  board.advance(5);
  await board.server.sweep();
  expect(await board.admin.all("/v1/workflows")).toEqual([]);
});
