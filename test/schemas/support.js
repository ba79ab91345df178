import pg from "pg";
import { expect, onTestFinished } from "vitest";
import { statementsOf } from "../../src/store/database/statements.js";
import { PROJECT_ROWS } from "../../src/store/schemas/project-tables.js";
import { isolateProject } from "../../src/store/schemas/projects.js";
import { freshDatabase, withDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { runCli, spawnServer } from "../support/process.js";
import { ADMIN_TOKEN, AUDIT_KEY } from "../support/server.js";

export const SLOWLY = { timeout: 60_000, interval: 50 };
export const inProject = (caller, project) => caller.with({ "stateboard-project": project });

/** A database for one test, and ways to work on it. */
export async function ownDatabase(options) {
  const { target, directUrl, drop } = await freshDatabase(options);
  onTestFinished(drop);
  const env = {
    DATABASE_URL: target.url,
    STATEBOARD_ADMIN_TOKEN: ADMIN_TOKEN,
    STATEBOARD_AUDIT_KEY: AUDIT_KEY,
  };
  async function connect() {
    const client = new pg.Client(directUrl).on("error", () => undefined);
    await client.connect();
    onTestFinished(() => client.end());
    return async (text, params) => {
      let result;
      // Citus takes DDL only one statement at a time.
      for (const statement of statementsOf(text)) result = await client.query(statement, params);
      return result.rows;
    };
  }
  const query = await connect();
  return {
    target,
    directUrl,
    env,
    connect,
    query,
    cli: (...args) => runCli(args, { env }),
    /** With no notice to servers. */
    isolate: (project) => withDatabase(target, (database) => isolateProject(database, project, 0)),
    async serve(more) {
      const server = await spawnServer({ env: { ...env, ...more } });
      onTestFinished(() => server.kill("SIGKILL"));
      return { ...server, admin: callerWith(server, ADMIN_TOKEN) };
    },
    /** Every row of the tables that a project has, as text. */
    async rowsIn(schema) {
      const tables = Object.keys(PROJECT_ROWS).map(
        (name) => `SELECT '${name} ' || t AS row FROM ${schema}.${name} t`,
      );
      return (await query(tables.join(" UNION ALL "))).map(({ row }) => row).sort();
    },
    /** Waits until a statement that starts so waits for a lock, and gives its backend. */
    async blockedAt(start) {
      const blocked = `SELECT pid FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE $1`;
      let found;
      await expect.poll(async () => ([found] = await query(blocked, [`${start}%`])).length, SLOWLY).toBe(1);
      return found.pid;
    },
  };
}
