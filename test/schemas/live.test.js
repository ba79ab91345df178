import { describe, expect, test } from "vitest";
import { distributeSchema } from "../../src/store/schemas/citus.js";
import { createSchema } from "../../src/store/schemas/create-schema.js";
import { onPostgres, withDatabase } from "../support/databases.js";
import { cliPath, spawnProgram } from "../support/process.js";
import { seqs, watch } from "../watch/support.js";
import { startReceiver } from "../webhooks/receiver.js";
import { SLOWLY, inProject, ownDatabase } from "./support.js";

/** As a client does. Any other refusal fails the test, such as a 404 from the old place. */
async function untilDone(send) {
  for (;;) {
    const reply = await send();
    if (reply.status < 300) return reply.body;
    if (reply.status !== 503) throw new Error(reply.text);
  }
}

describe.runIf(onPostgres)("beside live servers", () => {
  test("no acknowledged write is lost or repeated, watchers and claims resume, and other projects go on", async () => {
    const { serve, cli, rowsIn } = await ownDatabase();
    const env = { STATEBOARD_WEBHOOK_ALLOW: "127.0.0.1" };
    const servers = await Promise.all([serve(env), serve({ ...env, STATEBOARD_WORKERS: "2" })]);
    const [first, second] = servers.map(({ admin }) => inProject(admin, "acme"));
    const receiver = await startReceiver();
    await first.ok.post("/v1/webhooks", { url: receiver.url, events: ["task.ready"] });
    await first.ok.post("/v1/workflows", { id: "hot" });
    const other = inProject(servers[0].admin, "other");
    await other.ok.post("/v1/workflows", { id: "hot" });

    const task = { op: "task.create", id: "t", assignee: ["nobody"] };
    let isOver = false;
    const keepDoing = async (name, send) => {
      let count = 0;
      for (; !isOver; count++)
        await untilDone(() => send(`${name}${count}`, { "idempotency-key": `${name}${count}` }));
      return count;
    };
    const load = Promise.all([
      keepDoing("a", (id, key) => first.in("hot").put(`/fields/shared/${id}`, { value: 1 }, key)),
      keepDoing("b", (id, key) => second.in("hot").put(`/fields/shared/${id}`, { value: 1 }, key)),
      keepDoing("c", (id, key) => second.in("hot").put(`/artifacts/${id}`, id, key)),
      keepDoing("w", (id, key) => first.post("/v1/workflows", { id, ops: [task] }, key)),
      keepDoing("m", (text, key) => second.post("/v1/memories", { scope: "project", text }, key)),
      keepDoing("r", async () => {
        const reply = await second.get("/v1/workflows?limit=1");
        if (reply.status === 200) expect(reply.body.items).toHaveLength(1);
        return reply;
      }),
      keepDoing("o", async (id) => ({
        status: 200,
        body: await other.in("hot").ok.put(`/fields/shared/${id}`, { value: 1 }),
      })),
    ]);
    const stream = await watch(first.in("hot"), "?after=0");
    const claiming = (async () => {
      for (let claim; ;)
        if (
          (claim = await untilDone(() =>
            second.as("admin").post("/v1/claims", { workflow: "hot", waitSeconds: 300 }),
          ))
        )
          return claim;
    })();

    const isolating = cli("projects", "isolate", "acme");
    await Promise.race([load, isolating]);
    expect(await isolating).toMatchObject({
      code: 0,
      stdout: "The project acme is now in the schema project_acme.\n",
    });
    await stream.end();
    await untilDone(() => first.in("hot").post("/tasks", { id: "after" }));
    expect(await claiming).toMatchObject({ task: { id: "after" } });
    isOver = true;
    const [a, b, artifacts, workflows, memories] = await load;

    const { seq } = await second.in("hot").ok.get();
    expect(seq).toBe(1 + a + b + artifacts + 2);
    expect(await first.in("hot").ok.get("/audit/verify")).toMatchObject({ ok: true });
    expect(await first.all("/v1/workflows")).toHaveLength(workflows + 1);
    expect(await first.all("/v1/memories?scope=project")).toHaveLength(memories);
    const resumed = await watch(second.in("hot"), "", { headers: { "last-event-id": stream.lastId } });
    await resumed.reach(seq);
    resumed.close();
    expect(seqs([...stream.entries, ...resumed.entries])).toEqual(
      Array.from({ length: seq }, (_, n) => n + 1),
    );
    const announced = () => new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size;
    await expect.poll(announced, SLOWLY).toBe(workflows + 1);
    receiver.close();
    expect((await rowsIn("public")).filter((row) => row.includes("acme"))).toEqual([]);
    const { text: metrics } = await servers[0].admin.get("/metrics");
    await first.in("hot").ok.put("/fields/shared/last", { value: 1 });
    const commits = (text) => Number(/^stateboard_commits_total (\d+)/m.exec(text)[1]);
    expect(commits((await servers[0].admin.get("/metrics")).text)).toBe(commits(metrics) + 1);
  });

  test("a server that had no notice of the move cannot add a row to the old place, nor lose one", async () => {
    const { serve, isolate, rowsIn } = await ownDatabase();
    const acme = inProject((await serve()).admin, "acme");
    await acme.ok.post("/v1/workflows", { id: "w" });
    let isOver = false;
    const acknowledged = async (send) => {
      const ids = [];
      for (let n = 0; !isOver; n++) if ((await send(`n${n}`)).status < 300) ids.push(`n${n}`);
      return ids;
    };
    const load = Promise.all([
      acknowledged((id) => acme.in("w").put(`/fields/shared/${id}`, { value: 1 }, { "idempotency-key": id })),
      acknowledged((id) => acme.post("/v1/workflows", { id })),
      acknowledged((key) => acme.post("/v1/memories", { scope: "project", key, text: key })),
      acknowledged((id) => acme.in("w").put(`/fields/shared/${id}`, { value: 2, ifVersion: 1 })),
    ]);
    await isolate("acme");
    await expect.poll(async () => (await acme.in("w").get()).status, SLOWLY).toBe(200);
    isOver = true;
    const [fields, workflows, memories] = await load;
    const stored = async (path, name) =>
      (await acme.all(path)).map((item) => item[name].replace("shared/", ""));
    expect(await stored("/v1/workflows/w/fields", "path")).toEqual(expect.arrayContaining(fields));
    expect(await stored("/v1/workflows", "id")).toEqual(expect.arrayContaining(workflows));
    expect(await stored("/v1/memories?scope=project", "key")).toEqual(expect.arrayContaining(memories));
    expect(await acme.in("w").ok.get("/audit/verify")).toMatchObject({ ok: true });
    expect(await rowsIn("public")).toEqual([]);
  });

  test("a server that was frozen for the whole move neither reads nor writes the old place", async () => {
    const { serve, cli, rowsIn } = await ownDatabase();
    const { admin, child } = await serve();
    const acme = inProject(admin, "acme");
    await acme.ok.post("/v1/workflows", { id: "w", ops: [{ op: "task.create", id: "t" }] });
    const send = () => [
      acme.in("w").get(),
      acme.get("/v1/workflows"),
      acme.in("w").get("/export"),
      acme.in("w").put("/fields/shared/a", { value: 1 }),
      acme.post("/v1/workflows", {}),
      acme.post("/v1/memories", { scope: "project", text: "Tides" }),
      acme.post("/v1/claims", {}),
    ];
    // Connections that are open already are read before the server's own query is answered.
    await Promise.all(send().map((sent) => sent.then(() => acme.get("/healthz"))));
    await acme.in("w").ok.post("/tasks", { id: "next" });
    child.kill("SIGSTOP");
    expect(await cli("projects", "isolate", "acme")).toMatchObject({ code: 0 });
    const replies = Promise.all(send());
    setImmediate(() => child.kill("SIGCONT"));
    for (const { status, body } of await replies) {
      expect([200, 201, 503]).toContain(status);
      expect(body?.items).not.toEqual([]);
    }
    expect(await rowsIn("public")).toEqual([]);
    expect(await acme.in("w").ok.get("/audit/verify")).toMatchObject({ ok: true });
  });

  test("a command that is killed or cut off at any step leaves the project whole, in service and in one place", async () => {
    const { serve, cli, env, target, connect, query, blockedAt, rowsIn } = await ownDatabase();
    const { admin } = await serve();
    const acme = inProject(admin, "acme");
    await acme.ok.post("/v1/workflows", { id: "w" });
    await acme.in("w").ok.put("/artifacts/a", "Bytes");
    await acme.ok.post("/v1/workflows", { id: "purged" });
    await acme.in("purged").ok.delete();
    const blocker = await connect();
    // A deferred trigger lets the commit itself be held up.
    await query(`
      CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
      CREATE CONSTRAINT TRIGGER hold AFTER UPDATE OF moved ON project_schemas INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION hold()`);
    const kill = (command) => command.kill("SIGKILL");
    const cutOff = async (command, pid) => {
      await query("SELECT pg_terminate_backend($1::int)", [pid]);
      await command.exited;
      expect(command.stderr()).toMatch(/Run the command again/);
    };
    const steps = [
      ["LOCK project_schemas IN SHARE MODE", 'insert into "project_schemas"', kill, "shared"],
      ["LOCK project_acme.jobs IN SHARE MODE", "INSERT INTO%jobs", kill, "shared"],
      ["SELECT FROM audit FOR SHARE", "DELETE FROM audit", cutOff, "shared"],
      ["SELECT pg_advisory_xact_lock(1)", "COMMIT", cutOff, "shared"],
      ["SELECT pg_advisory_xact_lock(1)", "COMMIT", kill, undefined],
    ];
    for (const [n, [lock, statement, end, state]] of steps.entries()) {
      if (n === 1) {
        await withDatabase(target, (database) => createSchema(database, "acme"));
        await withDatabase(target, (database) => distributeSchema(database, "project_acme"));
      }
      await blocker(`BEGIN; ${lock}`);
      const command = spawnProgram(process.execPath, [cliPath, "projects", "isolate", "acme"], { env });
      const pid = await blockedAt(statement);
      if (n === 1) {
        const refused = await acme.in("w").put("/fields/shared/a", { value: 1 });
        expect(refused).toMatchObject({
          status: 503,
          body: { detail: expect.stringContaining("is moving") },
        });
        expect((await cli("projects", "list")).stdout).toMatch(/^acme +public +moving$/m);
        await inProject(admin, "other").ok.post("/v1/workflows", { id: "w" });
      }
      await end(command, pid);
      await blocker("ROLLBACK");
      await untilDone(() => acme.in("w").put(`/fields/shared/${n}`, { value: n }));
      expect(await acme.in("w").ok.get("/audit/verify")).toMatchObject({ ok: true, seq: n + 3 });
      expect((await acme.in("w").get("/artifacts/a/content")).text).toBe("Bytes");
      if (n > 0 && state) expect(await rowsIn("project_acme")).toEqual([]);
    }
    expect(await cli("projects", "isolate", "acme")).toMatchObject({ code: 0 });
    expect((await rowsIn("public")).filter((row) => row.includes("acme"))).toEqual([]);
    expect(await untilDone(() => acme.in("w").get())).toMatchObject({ seq: steps.length + 2 });
  });
});
