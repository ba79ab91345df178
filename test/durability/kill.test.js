import { expect, onTestFinished, test } from "vitest";
import { freshDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { databaseEnv, spawnServer } from "../support/process.js";
import { ADMIN_TOKEN, AUDIT_KEY } from "../support/server.js";

const WRITERS = 16;
const COMMITS_BEFORE_KILL = 150;

test(
  "every acknowledged commit survives kill -9 under load, whole and once",
  { timeout: 300_000 },
  async () => {
    const database = await freshDatabase();
    const env = {
      ...databaseEnv(database.target),
      STATEBOARD_ADMIN_TOKEN: ADMIN_TOKEN,
      STATEBOARD_AUDIT_KEY: AUDIT_KEY,
    };
    let server = await spawnServer({ env });
    onTestFinished(() => server.kill("SIGKILL").then(database.drop));
    const admin = () => callerWith(server, ADMIN_TOKEN);
    const fields = { list: { reducer: "append" }, count: { reducer: "sum" } };
    await admin().ok.post("/v1/workflows", { id: "w", fields });

    const acknowledged = new Map();
    let sent = 0;
    async function commit(value) {
      const ops = [
        { op: "write", path: "list", value },
        { op: "write", path: "count", value: 1 },
      ];
      const { seq } = await admin()
        .in("w")
        .ok.post("/commits", { ops }, { "idempotency-key": `k${value}` });
      acknowledged.set(value, seq);
    }

    for (let round = 0; round < 2; round++) {
      const killAt = acknowledged.size + COMMITS_BEFORE_KILL;
      async function writeUntilCutOff() {
        for (;;) {
          const value = sent++;
          try {
            await commit(value);
          } catch (error) {
            if (!server.child.killed) throw error;
            return value;
          }
          if (acknowledged.size >= killAt) server.child.kill("SIGKILL");
        }
      }
      const unanswered = await Promise.all(Array.from({ length: WRITERS }, writeUntilCutOff));
      expect((await server.exited).signal).toBe("SIGKILL");
      server = await spawnServer({ env });

      const { list, count } = (await admin().in("w").ok.get("/state")).fields;
      expect(count).toBe(list.length);
      for (const [value, seq] of acknowledged) expect(list[seq - 2]).toBe(value);
      await Promise.all(unanswered.map(commit));
      expect(await admin().in("w").ok.get("/audit/verify")).toMatchObject({ ok: true, seq: sent + 1 });
    }
  },
);
