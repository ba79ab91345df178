import { expect, onTestFinished, test } from "vitest";
import { createServer } from "../../src/server.js";
import { freshDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { databaseEnv, spawnServer } from "../support/process.js";
import { ADMIN_TOKEN, AUDIT_KEY } from "../support/server.js";

const spec = { fields: { note: { write: ["*"] } }, ops: [{ op: "write", path: "note", value: "zqsecret" }] };
const key = { "idempotency-key": "once" };

/** A server process that is killed at a job's step, and the way to start another on its database. */
async function doomedServer(kind, step) {
  const { target, drop } = await freshDatabase();
  const env = {
    ...databaseEnv(target),
    STATEBOARD_ADMIN_TOKEN: ADMIN_TOKEN,
    STATEBOARD_AUDIT_KEY: AUDIT_KEY,
    NODE_OPTIONS: `--import ${new URL("die-in-job.js", import.meta.url).href}`,
    DIE_IN_KIND: kind,
    DIE_AT_STEP: String(step),
  };
  const doomed = await spawnServer({ env });
  let next;
  onTestFinished(async () => {
    await doomed.kill("SIGKILL");
    await next?.close();
    await drop();
  });
  async function restartAfter(request) {
    await expect(request).rejects.toThrow(/socket hang up|ECONNRESET/);
    expect((await doomed.exited).signal).toBe("SIGKILL");
    // Its clock is past the dead server's leases, so that the test need not wait for them.
    const clock = () => Date.now() + 60_000;
    next = await createServer({ database: target, adminToken: ADMIN_TOKEN, auditKeys: [AUDIT_KEY], clock });
    return callerWith(next);
  }
  return { admin: callerWith(doomed, ADMIN_TOKEN), restartAfter };
}

test.each([
  ["/erase", { path: "note" }],
  ["/commits", { ops: [{ op: "erase", path: "note" }] }],
])("killed between POST %s and the forks, a server leaves the value in none", async (route, body) => {
  const { admin, restartAfter } = await doomedServer("erase in forks", 1);
  await admin.ok.post("/v1/workflows", { id: "origin", ...spec });
  for (const [from, id] of [
    ["origin", "a"],
    ["origin", "b"],
    ["a", "c"],
  ])
    await admin.in(from).ok.post("/fork", { id });

  const after = await restartAfter(admin.in("origin").post(route, body, key));
  for (const id of ["origin", "a", "b", "c"]) {
    await expect
      .poll(async () => (await after.in(id).get("/export")).text, { timeout: 20_000 })
      .not.toContain("zqsecret");
    expect((await after.in(id).ok.get("/state")).fields).toEqual({});
    expect((await after.in(id).ok.get("/audit/verify")).ok).toBe(true);
  }
  const retried = await after.in("origin").ok.post(route, body, key);
  expect(retried.results?.[0] ?? retried).toMatchObject({ forks: ["a", "b", "c"], surviving: [] });
});

test.each([
  ["/v1/workflows/origin?cascade=true", 1],
  ["/v1/workflows?label=acme&cascade=true", 3],
])("killed in DELETE %s at step %i, a server leaves no fork or memory", async (url, step) => {
  const { admin, restartAfter } = await doomedServer("purge", step);
  await admin.ok.post("/v1/workflows", { id: "origin", labels: ["acme"], ...spec });
  await admin.ok.post("/v1/workflows", { id: "kept" });
  for (const [from, id] of [
    ["origin", "a"],
    ["origin", "b"],
    ["a", "c"],
  ]) {
    await admin.in(from).ok.post("/fork", { id, spec: { fields: spec.fields } });
    await admin.in(id).ok.post("/promote", { path: "note", scope: "project" });
  }

  const after = await restartAfter(admin.delete(url, undefined, key));
  await expect.poll(() => after.all("/v1/purges"), { timeout: 20_000 }).toHaveLength(4);
  expect((await after.all("/v1/workflows")).map(({ id }) => id)).toEqual(["kept"]);
  expect(await after.all("/v1/memories?scope=project")).toEqual([]);
  expect(await after.ok.delete(url, undefined, key)).toMatchObject({
    purged: 4,
    forgotten: 3,
    remaining: [],
  });
});

test("killed in the middle of a purge by label, a server leaves none of the workflows", async () => {
  const { admin, restartAfter } = await doomedServer("purge", 2);
  for (const id of ["a", "b", "c"]) await admin.ok.post("/v1/workflows", { id, labels: ["old"] });
  await admin.ok.post("/v1/workflows", { id: "kept" });

  const after = await restartAfter(admin.delete("/v1/workflows?label=old", undefined, key));
  await after.ok.post("/v1/workflows", { id: "later", labels: ["old"] });
  await expect.poll(() => after.all("/v1/purges"), { timeout: 20_000 }).toHaveLength(3);
  expect(await after.ok.delete("/v1/workflows?label=old", undefined, key)).toEqual({ purged: 3 });
  expect((await after.all("/v1/workflows")).map(({ id }) => id)).toEqual(["later", "kept"]);
});
