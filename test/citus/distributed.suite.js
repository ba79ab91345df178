import { randomUUID } from "node:crypto";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { applyMissingOnAnyNode } from "../../src/store/schemas/citus.js";
import { onNode, query } from "../support/citus.js";
import { withDatabase } from "../support/databases.js";
import { projectRoot, runCli } from "../support/process.js";
import { startBoard } from "../support/server.js";
import { keepBusy, move, nodeOf, startWriters } from "./support.js";

let board;
beforeEach(async () => (board = await startBoard()));
afterEach(() => board.close());

const LATER_MIGRATION = `
  CREATE TABLE notes (workflow bigint PRIMARY KEY REFERENCES workflows ON DELETE CASCADE, note text DEFAULT 'a;b');
  WITH old AS (SELECT pk FROM workflows) INSERT INTO notes SELECT pk FROM old;
  ALTER TABLE receipts ADD COLUMN extra text;
  CREATE INDEX receipts_by_extra ON receipts (extra);
  CREATE TRIGGER append_only BEFORE UPDATE ON notes EXECUTE FUNCTION refuse_change();`;

/** With the hot functions made anew, as they are in the shared schema. */
async function applyLaterMigration() {
  const functions = await query(
    board.database.directUrl,
    `SELECT format('DROP FUNCTION %s; %s;', proname, replace(pg_get_functiondef(oid), 'public.', '')) AS script
     FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND proname ~ '^(write_batch|open_workflows)'`,
  );
  const directory = await mkdtemp(join(tmpdir(), "stateboard-migrations-"));
  onTestFinished(() => rm(directory, { recursive: true }));
  await cp(join(projectRoot, "migrations"), directory, { recursive: true });
  await writeFile(
    join(directory, "9999_later.sql"),
    LATER_MIGRATION + functions.map((f) => f.script).join(""),
  );
  return board.sql(async (session) => {
    await session.query("SET LOCAL search_path = project_default");
    return applyMissingOnAnyNode(session, directory);
  });
}

test("a write and a read each cost one round trip to the worker, also after a move and a migration", async () => {
  const url = `${board.database.directUrl}?options=-c citus.log_remote_commands=on`;
  const logging = await board.secondServer({ database: { url } });
  const lead = (await board.workflow()).via(logging);
  await board.admin.ok.post("/v1/webhooks", { url: "http://127.0.0.1:9/", events: ["workflow.*"] });
  await lead.ok.put("/fields/shared/a", { value: 0 });

  const { emit } = pg.Client.prototype;
  const sent = [];
  const spy = vi.spyOn(pg.Client.prototype, "emit").mockImplementation(function (event, notice, ...rest) {
    // The sweeper's statements are not the request's.
    if (event === "notice" && /write_batch|open_workflows/.test(this._activeQuery?.text))
      sent.push(`${/\.(\w+)\(/.exec(notice.message)?.[1]} ${/@(\S+)/.exec(notice.detail)?.[1]}`);
    return emit.call(this, event, notice, ...rest);
  });
  onTestFinished(() => spy.mockRestore());

  async function expectOneEach() {
    const node = await nodeOf(board);
    for (const [call, request] of [
      ["write_batch", () => lead.ok.put("/fields/shared/a", { value: 1 })],
      ["write_batch_with_events", () => lead.ok.post("/tasks", { id: randomUUID() })],
      ["open_workflows", () => lead.ok.get("/fields/shared/a")],
    ]) {
      sent.length = 0;
      await request();
      expect(sent).toEqual([`${call} ${node}`]);
    }
  }

  await expectOneEach();
  await move(board);
  await expectOneEach();
  expect(await applyLaterMigration()).toEqual(["9999_later"]);
  await expectOneEach();
  await move(board);
  await expectOneEach();
  expect(await board.sql((session) => session.query("SELECT note FROM notes"))).toEqual([{ note: "a;b" }]);
});

test("a project moves between nodes under load, and loses and refuses nothing", async () => {
  const lead = board.admin.as("lead");
  await board.admin.ok.post("/v1/webhooks", { url: "http://127.0.0.1:9/", events: ["task.*"] });
  const writers = await startWriters(lead, 8);
  // A check of the audit log fails if its snapshot is torn.
  const verify = async (workflow) => {
    const reply = await workflow.get("/audit/verify");
    expect(reply.body).toMatchObject({ ok: true });
    return reply;
  };
  const others = keepBusy([() => verify(writers.workflows[0]), () => lead.post("/v1/workflows", {})]);
  const seconds = [];
  for (let moves = 0; moves < 4; moves++) {
    await writers.untilMore(200);
    const started = performance.now();
    await move(board);
    seconds.push(((performance.now() - started) / 1000).toFixed(1));
  }
  await writers.untilMore(200);
  await Promise.all([writers.stop(), others.stop()]);
  console.log(
    `Moves of ${seconds} s; ${writers.replies.length} commits, the longest ${writers.longestMs()} ms`,
  );
  expect([writers.statuses(), others.statuses()]).toEqual([[201], [200, 201]]);
  await writers.check();
});

test("a move waits for a snapshot, which sees one state throughout", async () => {
  const lead = await board.workflow();
  const node = await nodeOf(board);
  const waiting = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";
  let moved;
  await withDatabase(board.database.target, (database) =>
    database
      .inSchema("project_default", () => node)
      .transaction(
        async (session) => {
          const before = await session.query("SELECT seq FROM workflows");
          await lead.ok.put("/fields/shared/a", { value: 1 });
          moved = move(board);
          await expect.poll(() => query(board.database.directUrl, waiting)).not.toEqual([]);
          expect(await session.query("SELECT seq FROM workflows")).toEqual(before);
        },
        { snapshot: true },
      ),
  );
  await moved;
});

test("after a move the audit log still refuses changes, a purge works, and refusals stay in order", async () => {
  const lead = await board.workflow();
  const other = lead.via(await board.secondServer());
  const paths = [];
  const refuse = async () => {
    paths.push(`shared/p${paths.length}`);
    expect((await lead.put(`/fields/${paths.at(-1)}`, { value: 1, ifVersion: 99 })).status).toBe(409);
  };
  for (let moves = 0; moves < 2; moves++) {
    await refuse();
    // After another server's commit it is decided under the lock, so the coordinator gives it its id.
    await other.ok.put("/fields/shared/a", { value: moves });
    for (let n = 0; n < 3; n++) await refuse();
    await move(board);
  }
  expect((await lead.all("/refusals")).map(({ path }) => path)).toEqual(paths);
  for (const change of ["UPDATE audit SET agent = 'eve'", "DELETE FROM audit", "TRUNCATE audit"])
    await expect(board.sql((session) => session.query(change))).rejects.toThrow("append-only");
  await board.admin.in(lead.id).ok.delete();
  expect(await board.sql((session) => session.query("SELECT FROM audit"))).toEqual([]);
});

test("a commit that the worker does not confirm has an unknown outcome", async () => {
  const node = await nodeOf(board);
  const cut = `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
    WHERE datname = current_database() AND backend_xid IS NOT NULL`;
  const writing = withDatabase(board.database.target, (database) =>
    database
      .inSchema("project_default", () => node)
      .transaction(async (session) => {
        await session.query("INSERT INTO audit_keys VALUES ('unconfirmed')");
        await query(onNode(board.database.directUrl, node), cut);
      }),
  );
  await expect(writing).rejects.toMatchObject({ name: "DatabaseUnavailable", outcomeUnknown: true });
});

test("a worker is refused in place of the coordinator", async () => {
  const env = { DATABASE_URL: onNode(board.database.directUrl, await nodeOf(board)) };
  expect((await runCli(["migrate"], { env })).stderr).toContain("is a Citus worker. Name the coordinator");
});

test("isolating a project says if it lands on the coordinator", async () => {
  const { directUrl } = board.database;
  const isolate = (name) => runCli(["projects", "isolate", name], { env: { DATABASE_URL: directUrl } });
  expect((await isolate("first")).stderr).not.toContain("coordinator");
  await query(
    directUrl,
    "SELECT citus_set_node_property(nodename, nodeport, 'shouldhaveshards', groupid = 0) FROM pg_dist_node",
  );
  expect((await isolate("second")).stderr).toContain("Citus put it on the coordinator");
});
