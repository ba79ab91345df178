import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../support/process.js";
import { runLoneWriter, runRound } from "./round.js";

const roundOf = (fault) => (cluster, options) =>
  runRound(cluster, { ...options, plan: [fault, fault], onFault() {} });

/** Each is an edit to a copy of the build, the run that exposes it, and the checker that must notice. */
export const plantedBugs = {
  "the ifVersion check removed": {
    file: "dist/kernel/state/versions.js",
    find: /ifVersion !== version/,
    replacement: "false",
    expose: roundOf("drop all connections"),
    caughtBy: "no-lost-update",
  },
  "the guard on a workflow's head removed": {
    file: "migrations/0002_commit_functions.sql",
    find: /\b(\w+\.)?guard\s*=\s*\w+\.guard\b/g,
    replacement: "true",
    expose: runLoneWriter,
    caughtBy: "no-lost-update",
  },
  "deliveries stored for a batch that was not written": {
    file: "migrations/0013_webhooks.sql",
    find: /e\.workflow = ANY \(held\)/,
    replacement: "true",
    expose: runLoneWriter,
    caughtBy: "no-false-event",
  },
  "a reply before COMMIT": {
    file: "dist/store/database/transaction.js",
    find: /await connection\.commit\(\)/,
    replacement: '(connection.commit().catch(() => {}), { command: "COMMIT" })',
    expose: roundOf("cut before COMMIT"),
    caughtBy: "exactly-once",
  },
  "a commit that does not wait for the standby": {
    file: "dist/store/database/postgres/session-settings.js",
    find: /array_nulls: "on"/,
    replacement: 'synchronous_commit: "local"',
    expose: roundOf("promote the standby"),
    caughtBy: "exactly-once",
  },
};

/** The root of a temporary copy of the build that has the bug. */
export function plant({ file, find, replacement }) {
  const root = mkdtempSync(join(tmpdir(), "stateboard-planted-"));
  process.once("exit", () => rmSync(root, { recursive: true, force: true }));
  for (const part of ["dist", "migrations", "openapi", "package.json"])
    cpSync(join(projectRoot, part), join(root, part), { recursive: true });
  symlinkSync(join(projectRoot, "node_modules"), join(root, "node_modules"));
  const text = readFileSync(join(root, file), "utf8");
  if (!find.test(text))
    throw new Error(`${file} no longer holds ${find}. Update test/faults/planted-bugs.js.`);
  writeFileSync(join(root, file), text.replace(find, replacement));
  return root;
}
