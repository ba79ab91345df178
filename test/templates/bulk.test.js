import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { open, runOn, write } from "./support.js";

const board = useBoard();

async function migrateAll(template, body) {
  const started = await board.admin.post(`/v1/templates/${template}/migrate`, body);
  expect(started.status).toBe(202);
  const read = () => board.admin.ok.get(`/v1/jobs/${started.body.job}`);
  await expect.poll(read, { timeout: 60_000 }).toMatchObject({ status: "done" });
  return read();
}

test("a job migrates the open workflows with its labels, lists the refused, and is kept for a week", async () => {
  const v1 = { fields: { a: open({ read: ["lead"] }) }, ops: [write("a", 1)] };
  const v2 = { spec: { fields: { a: open({ schema: { type: "number" } }) } } };
  const plain = await runOn(board, v1, [v2]);
  const { template } = plain;
  const start = (more) => board.workflow({ template, templateVersion: 1, labels: { tier: "pro" }, ...more });
  const [fit, unfit, closed] = [await start(), await start({ ops: [write("a", "text")] }), await start()];
  await closed.ok.post("/status", { status: "completed" });
  await start({ templateVersion: 2 });
  const versions = () =>
    Promise.all([plain, fit, unfit, closed].map(async (each) => (await each.ok.get()).templateVersion));
  const outcome = {
    refusedCount: 1,
    refused: [{ workflow: unfit.id, code: "schema_violation", paths: ["a"] }],
  };
  const widens = [{ path: "a", agents: ["*"] }];

  expect(await migrateAll(template, { dryRun: true })).toMatchObject({
    ...outcome,
    migrated: 2,
    affected: [plain, fit].map(({ id }) => ({ workflow: id, widens })),
  });
  expect(await versions()).toEqual([1, 1, 1, 1]);
  const done = await migrateAll(template, { labels: ["tier=pro"] });
  expect(done).toMatchObject({ ...outcome, migrated: 1, affected: [] });
  expect(await versions()).toEqual([1, 2, 1, 1]);
  expect((await fit.all("/audit")).at(-1)).toMatchObject({ correlationId: done.job });

  const url = `/v1/jobs/${done.job}`;
  await board.admin.in(unfit.id).ok.delete();
  for (const [days, status] of [
    [6, 200],
    [2, 404],
  ]) {
    board.advance(days * 86_400);
    await board.server.sweep();
    expect((await board.admin.get(url)).status).toBe(status);
  }
});

test("jobs are for the admins of their project", async () => {
  const { template } = await runOn(board, {}, []);
  const { job } = await migrateAll(template, {});
  const [member, foreigner] = [
    await board.agent("ann"),
    await board.agent("boss", { admin: true, project: "abroad" }),
  ];
  for (const [caller, refusal] of [
    [member, refused(403, "forbidden")],
    [foreigner, refused(404, "not_found")],
  ]) {
    expect(await caller.get(`/v1/jobs/${job}`)).toMatchObject(refusal);
    expect(await caller.post(`/v1/templates/${template}/migrate`, {})).toMatchObject(refusal);
  }
});
