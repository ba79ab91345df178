import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { DatabaseUnavailable } from "../../src/store/database/index.js";
import { Batch } from "../../src/store/writing/batch.js";
import { Pipeline } from "../../src/store/writing/pipeline.js";
import { onPostgres, refused, useBoard } from "../support/server.js";

// Commits that are decided while the batch before them is still being written.

const board = useBoard();
const FIELD = "/fields/shared/plan";
afterEach(() => vi.restoreAllMocks());

/** Sends a request, and keeps its write from the database until `release`, which may also make it fail. */
async function holdWrite(send) {
  const { write } = Pipeline.prototype;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  onTestFinished(() => release());
  const spy = vi.spyOn(Pipeline.prototype, "write").mockImplementationOnce(async function (unit) {
    const error = await released;
    if (error) throw error;
    return write.call(this, unit);
  });
  const reply = send();
  await vi.waitUntil(() => spy.mock.calls.length > 0, { timeout: 20_000 });
  return { reply, release };
}

/** Sends a request, and waits until its decision has begun. */
async function decideEarly(send) {
  const decide = vi.spyOn(Batch.prototype, "decide").mockClear();
  const reply = send();
  await vi.waitUntil(() => decide.mock.calls.length > 0, { timeout: 20_000 });
  return { reply };
}

async function expectLog(lead, seq) {
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq });
}

test("they build on that batch, and nobody sees them before it has landed", async () => {
  const lead = await board.workflow();
  const first = await holdWrite(() => lead.ok.put(FIELD, { value: 1 }));
  const second = await decideEarly(() => lead.ok.put(FIELD, { value: 2, ifVersion: 2 }));
  const third = await decideEarly(() => lead.put(FIELD, { value: 3, ifVersion: 2 }));
  expect(await Promise.race([second.reply, third.reply, lead.get(FIELD)])).toMatchObject(
    refused(404, "not_found"),
  );
  first.release();
  expect([(await first.reply).version, (await second.reply).version]).toEqual([2, 3]);
  expect(await third.reply).toMatchObject(refused(409, "version_conflict"));
  await expectLog(lead, 3);
});

test("they are decided again if that batch is lost", async () => {
  const lead = await board.workflow();
  const first = await holdWrite(() => lead.put(FIELD, { value: 1 }));
  const second = await decideEarly(() => lead.put(FIELD, { value: 2, ifVersion: 2 }));
  const third = await decideEarly(() => lead.ok.put(FIELD, { value: 3, ifVersion: 0 }));
  first.release(new DatabaseUnavailable("the connection ended"));
  expect(await first.reply).toMatchObject(refused(503, "unavailable"));
  expect(await second.reply).toMatchObject(refused(409, "version_conflict"));
  expect((await third.reply).version).toBe(2);
  await expectLog(lead, 2);
});

test.runIf(onPostgres)("they are decided again if another server wrote first", async () => {
  const lead = await board.workflow();
  const elsewhere = lead.via(await board.secondServer());
  const first = await holdWrite(() => lead.ok.put(FIELD, { value: 1 }));
  const second = await decideEarly(() => lead.put(FIELD, { value: 2, ifVersion: 2 }));
  await elsewhere.ok.put(FIELD, { value: "other" });
  first.release();
  expect((await first.reply).version).toBe(3);
  expect(await second.reply).toMatchObject(refused(409, "version_conflict"));
  await expectLog(lead, 3);
});

test.each([{ ifVersion: 0 }, {}])(
  "a retry gets the reply of its attempt in that batch: %o",
  async (condition) => {
    const lead = await board.workflow();
    const send = () =>
      lead.ok.put(FIELD, { value: 1, ...condition }, { "idempotency-key": `k${Object.keys(condition)}` });
    const first = await holdWrite(send);
    const retry = await decideEarly(send);
    first.release();
    expect(await retry.reply).toEqual(await first.reply);
    await expectLog(lead, 2);
  },
);

test("a check of history sees that batch", async () => {
  const lead = await board.workflow();
  const first = await holdWrite(() => lead.ok.put(FIELD, { value: 1 }));
  const unchangedSince = { seq: 1, prefix: "shared/" };
  const second = await decideEarly(() => lead.put("/fields/shared/other", { value: 2, unchangedSince }));
  first.release();
  expect(await second.reply).toMatchObject(refused(409, "stale_read"));
});

test("a lease that ends between two of them is lost to the second", async () => {
  const lead = await board.workflow({ ops: [{ op: "task.create", id: "draft" }] });
  const { lease } = await lead.ok.post("/tasks/draft/claim", { leaseSeconds: 10 });
  const write = (value) => () => lead.put(FIELD, { value }, { "stateboard-lease": lease.token });
  const first = await holdWrite(write(1));
  const inTime = await decideEarly(write(2));
  board.advance(11);
  const late = await decideEarly(write(3));
  first.release();
  expect((await inTime.reply).status).toBe(200);
  expect(await late.reply).toMatchObject(refused(409, "lease_lost"));
  expect((await lead.ok.get(FIELD)).value).toBe(2);
});
