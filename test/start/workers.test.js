import { execFileSync } from "node:child_process";
import { createServer as listen } from "node:net";
import { once } from "node:events";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createWorker } from "../../src/server.js";
import { Siblings } from "../../src/store/siblings.js";
import { expectGaplessLog, upTo } from "../durability/support.js";
import { freshDatabase, onPostgres } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { runCli, spawnServer } from "../support/process.js";
import { ADMIN_TOKEN as adminToken, AUDIT_KEY } from "../support/server.js";

const COUNTER = { fields: { f: { write: ["*"], reducer: "sum" } } };

async function database() {
  const { target, drop } = await freshDatabase();
  onTestFinished(drop);
  return target;
}

async function workersEnv() {
  const { url } = await database();
  return { DATABASE_URL: url, STATEBOARD_WORKERS: "2", STATEBOARD_ADMIN_TOKEN: adminToken };
}

async function started() {
  const server = await spawnServer({ env: await workersEnv() });
  onTestFinished(() => server.kill("SIGKILL"));
  return { server, admin: callerWith({ url: server.url, adminToken }) };
}

test("the embedded database refuses workers, and names the fix", async () => {
  const { code, stderr } = await runCli(["serve", "--workers", "2"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Set DATABASE_URL, or leave out --workers.")]);
});

describe.runIf(onPostgres)("a server with two workers", () => {
  test("loses no write and gives out no task twice, counts all, and stops gracefully", async () => {
    const { server, admin } = await started();
    const ops = upTo(10).map((n) => ({ op: "task.create", id: `t${n}` }));
    const runs = upTo(6).map((n) => admin.in(`wf-${n}`));
    for (const n of upTo(6)) await admin.ok.post("/v1/workflows", { id: `wf-${n}`, ...COUNTER, ops });
    const work = async () => {
      const { workflow, task, lease } = await admin.ok.post("/v1/claims", {});
      const ops = [{ op: "write", path: "f", value: 1 }];
      await admin.in(workflow).ok.post(`/tasks/${task.id}/complete`, { token: lease.token, ops });
    };
    await Promise.all(upTo(60).map(work));
    for (const run of runs) {
      expect((await run.ok.get("/fields/f")).value).toBe(10);
      await expectGaplessLog(run, 21);
    }
    const metrics = await fetch(`${server.url}/metrics`, {
      headers: { authorization: `Bearer ${adminToken}` },
    });
    expect(await metrics.text()).toContain(`stateboard_commits_total ${6 * 21}\n`);

    expect(await server.kill()).toEqual({ code: 0, signal: null });
    const lines = server
      .stderr()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const claims = lines.filter(({ route }) => route === "/v1/claims");
    expect([claims.length, new Set(claims.map(({ pid }) => pid)).size]).toEqual([60, 2]);
    expect(server.stdout().match(/is listening/g)).toHaveLength(1);
  });

  test("stops with 1 when a worker dies", async () => {
    const { server } = await started();
    const [worker] = execFileSync("pgrep", ["-P", String(server.child.pid)], { encoding: "utf8" }).split(
      "\n",
    );
    process.kill(Number(worker), "SIGKILL");
    expect(await server.exited).toEqual({ code: 1, signal: null });
    expect(server.stderr()).toContain("A worker process failed");
  });

  test("says why it cannot start", async () => {
    const taken = listen().listen(0, "127.0.0.1");
    await once(taken, "listening");
    onTestFinished(() => void taken.close());
    const { code, stderr } = await runCli(["serve"], {
      env: { ...(await workersEnv()), PORT: `${taken.address().port}` },
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining("is already in use")]);
  });

  test("decides a workflow's commits in one of them, and either gives the same replies", async () => {
    const options = { database: await database(), adminToken, auditKeys: [AUDIT_KEY] };
    const deliver = (messages) =>
      JSON.parse(JSON.stringify(messages)).forEach((each) => all[each.to].receive([each]));
    const all = upTo(2).map((number) => new Siblings(number, 2, deliver));
    const servers = await Promise.all(all.map((siblings) => createWorker(options, siblings)));
    onTestFinished(() => Promise.all(servers.map((server) => server.close())));
    await callerWith(servers[0]).ok.post("/v1/workflows", { id: "wf" });
    const callers = servers.map((server) => callerWith(server).in("wf"));

    const query = vi.spyOn(pg.Client.prototype, "query");
    onTestFinished(() => query.mockRestore());
    for (const n of upTo(10)) await callers[n % 2].ok.put(`/fields/shared/${n}`, { value: n });
    expect(query.mock.calls.filter(([{ text }]) => /from "workflows".*for no key update/.test(text))).toEqual(
      [],
    );

    const value = '{"__proto__":[9007199254740993,1.0,"\\u0000\\ud800"]}';
    const conflicts = [];
    for (const [n, { url }] of servers.entries()) {
      const put = (body) =>
        fetch(`${url}/v1/workflows/wf/fields/shared/exact${n}`, {
          method: "PUT",
          headers: { authorization: `Bearer ${adminToken}` },
          body,
        });
      await put(`{"value":${value}}`);
      const reply = await put('{"value":1,"ifVersion":1}');
      conflicts.push([reply.status, await reply.text()]);
    }
    expect(conflicts).toEqual(upTo(2).map(() => [409, expect.stringContaining(`"value":${value}`)]));
  });
});
