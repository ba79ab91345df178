import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { blocksOf } from "../docs/shown-output.js";
import { freshArtifactStore, freshDatabase, uniqueName } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import {
  cliPath,
  databaseEnv,
  finished,
  listening,
  runCli,
  spawnProgram,
  spawnServer,
} from "../support/process.js";
import { ADMIN_TOKEN, AUDIT_KEY } from "../support/server.js";
import { MiB, hashOf, holdings, objectsUnder, only, s3, storeProxy, testBoard } from "./bucket.js";
import { openUpload, sha256 } from "./support.js";

const [small, large] = [randomBytes(300_000), randomBytes(5 * MiB + 1)];
const BOTH = [sha256(small), sha256(large)];
const hashesIn = (lead) => Promise.all([hashOf(lead, "small"), hashOf(lead, "large")]);

const envOf = ({ options }) => ({
  ...databaseEnv(options.database),
  STATEBOARD_ARTIFACT_STORE: options.artifactStore,
  STATEBOARD_ADMIN_TOKEN: ADMIN_TOKEN,
  STATEBOARD_AUDIT_KEY: AUDIT_KEY,
});

/** A board with two artifacts. Its clock is that of the processes beside it, until the test moves it. */
async function filledBoard({ inDatabase, ...options } = {}) {
  const board = await testBoard({ logger: pino({ level: "silent" }), ...options });
  board.now = Date.now();
  if (inDatabase) await board.restart({ artifactStore: undefined });
  const lead = await board.workflow();
  await lead.ok.put("/artifacts/small", small);
  await lead.ok.put("/artifacts/large", large);
  if (inDatabase) await board.restart();
  return { board, lead };
}

/** A board on a restored dump, with the original's settings. */
async function restoredCopy(original, options) {
  const database = await freshDatabase({ migrated: false });
  onTestFinished(database.drop);
  const dump = execFileSync("pg_dump", [original.database.directUrl], { maxBuffer: 100 * MiB });
  execFileSync("psql", ["--set=ON_ERROR_STOP=1", database.directUrl], { input: dump });
  const copy = await testBoard({ ...original.options, database: database.target, ...options });
  // So that `copy.sql` reaches it.
  copy.database.directUrl = database.directUrl;
  return copy;
}

/** Kills the program when the store has carried out `operation`, before the program hears of it. */
function killAfter(proxy, operation, program, count = 1) {
  proxy.after = async (done) => {
    if (done === operation && --count === 0) await program.kill("SIGKILL");
  };
}

test("the manual's commands print what it shows", async () => {
  const [serve, move, adopt, separate] = blocksOf("docs/s3.md", "sh");
  const folder = freshArtifactStore();
  const here = (text) => text.replaceAll("s3://artifacts", folder);
  const start = (block, env) =>
    spawnProgram("bash", ["-euc", `stateboard() { exec "$NODE" "$CLI" "$@"; }\n${here(block)}`], {
      env: { ...env, NODE: process.execPath, CLI: cliPath },
    });
  const expectShown = async (block, board) =>
    expect(await finished(start(block, envOf(board)))).toMatchObject({
      code: 0,
      stderr: "",
      stdout: here(/^# (.*\n)/m.exec(block)[1]),
    });

  const { board, lead } = await filledBoard({ inDatabase: true, artifactStore: `${folder}/production` });
  const server = await listening(start(serve, { ...envOf(board), STATEBOARD_ARTIFACT_STORE: "" }));
  onTestFinished(() => server.kill());
  await expectShown(move, board);
  expect(await hashesIn(callerWith(server, ADMIN_TOKEN).in(lead.id))).toEqual(BOTH);
  expect(await server.kill()).toMatchObject({ code: 0 });
  await expect.poll(() => holdings(board)).toEqual(only(small.length, large.length));

  const staging = await restoredCopy(board, { artifactStore: `${folder}/staging` });
  await expectShown(separate, staging);
  await staging.server.sweep();
  expect((await runCli(["artifacts", "adopt"], { env: envOf(staging) })).stdout).toBe("Objects adopted: 0\n");
  expect(await holdings(staging)).toEqual(only(small.length, large.length));
  expect(await hashesIn(lead)).toEqual(BOTH);

  const restored = await restoredCopy(board);
  await restored.admin.in(lead.id).ok.delete("");
  expect(await holdings(restored)).toEqual(only(small.length, large.length));
  expect(await hashesIn(lead)).toEqual(BOTH);
  await expectShown(adopt, restored);
  expect(await holdings(restored)).toEqual(only());
  expect(await hashesIn(staging.admin.in(lead.id))).toEqual(BOTH);
});

test("installations that share a prefix, and copies that store the same content, lose nothing by a purge", async () => {
  const { board, lead } = await filledBoard();
  const other = await filledBoard({ artifactStore: board.options.artifactStore });
  const copy = (await restoredCopy(board)).admin.in(lead.id);
  await copy.ok.put("/artifacts/small", small);
  await board.admin.in(lead.id).ok.delete("");
  expect((await holdings(board)).objects).toEqual([small.length, small.length, large.length]);
  expect(await hashesIn(other.lead)).toEqual(BOTH);
  expect(await hashOf(copy, "small")).toBe(sha256(small));
});

test("in a versioned bucket, what was purged after a backup can be brought back", async () => {
  const Prefix = uniqueName();
  const { board, lead } = await filledBoard({ artifactStore: `s3://versioned/${Prefix}` });
  const restored = (await restoredCopy(board)).admin.in(lead.id);
  await board.admin.in(lead.id).ok.delete("");
  expect(await holdings(board)).toEqual(only());
  expect(await hashesIn(restored)).toEqual(["failed", "failed"]);
  const { DeleteMarkers } = await s3.listObjectVersions({ Bucket: "versioned", Prefix });
  for (const { Key, VersionId } of DeleteMarkers)
    await s3.deleteObject({ Bucket: "versioned", Key, VersionId });
  expect(await hashesIn(restored)).toEqual(BOTH);
});

test.each([
  ["CreateMultipartUpload", { objects: [], unfinished: 1 }],
  ["UploadPart", { objects: [], unfinished: 1 }],
  ["CompleteMultipartUpload", { objects: [large.length], unfinished: 0 }],
])(
  "a server that is killed after %s leaves no version, and the sweep takes its bytes",
  async (operation, left) => {
    const proxy = await storeProxy();
    const board = await testBoard();
    board.now = Date.now();
    const lead = await board.workflow();
    const server = await spawnServer({ env: envOf(board) });
    killAfter(proxy, operation, server);
    const upload = openUpload(callerWith(server, ADMIN_TOKEN).in(lead.id), "/artifacts/a");
    upload.outgoing.end(large);
    expect(await upload.reply).toBeUndefined();
    expect(await holdings(board)).toMatchObject(left);
    board.advance(3600);
    expect(await holdings(board)).toEqual(only());
    expect(await lead.all("/artifacts")).toEqual([]);
  },
);

test("a deletion that a killed server began is finished by another", async () => {
  const proxy = await storeProxy();
  const { board, lead } = await filledBoard();
  await board.admin.in(lead.id).ok.delete("");
  await board.restart({}, async () => {
    const server = await spawnServer({ env: envOf(board) });
    killAfter(proxy, "DeleteObject", server);
    // Unless the first server's own sweep was quicker than its stop.
    if ((await objectsUnder(board.options.artifactStore)).length === 0) await server.kill("SIGKILL");
    await server.exited;
  });
  board.advance(3600);
  expect(await holdings(board)).toEqual(only());
});

test("a move that is killed while it sends or checks loses nothing, and the next one finishes it", async () => {
  const proxy = await storeProxy();
  const { board, lead } = await filledBoard({ inDatabase: true });
  for (const operation of ["UploadPart", "GetObject"]) {
    const move = spawnProgram(process.execPath, [cliPath, "artifacts", "move"], { env: envOf(board) });
    killAfter(proxy, operation, move);
    expect(await move.exited).toMatchObject({ signal: "SIGKILL" });
    expect(await hashesIn(lead)).toEqual(BOTH);
  }
  const move = () => runCli(["artifacts", "move"], { env: envOf(board) });
  expect(await Promise.all([move(), move()])).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect((await move()).stdout).toContain(": 0 (");
  board.advance(3600);
  await expect.poll(() => holdings(board)).toEqual(only(small.length, large.length));
  expect(await hashesIn(lead)).toEqual(BOTH);
});

test("a move gives digests to what release 0.1.0 stored, and leaves damaged content where it is", async () => {
  const { board, lead } = await filledBoard({ inDatabase: true });
  await board.sql((session) =>
    session.query(`UPDATE blob_chunks SET digest = NULL;
      UPDATE blob_chunks SET bytes = set_byte(bytes, 0, get_byte(bytes, 0) # 1) WHERE start = ${MiB}`),
  );
  expect(await runCli(["artifacts", "move"], { env: envOf(board) })).toMatchObject({
    code: 7,
    stdout: expect.stringContaining(`Damaged: ${sha256(large)} in the project default`),
    stderr: expect.stringContaining("Upload each again"),
  });
  expect(await holdings(board)).toEqual({ ...only(small.length), rows: 2, bytes: large.length });
  expect(await hashOf(lead, "small", { range: "bytes=-9" })).toBe(sha256(small.subarray(-9)));
  await lead.ok.put("/artifacts/again", large);
  expect(await hashesIn(lead)).toEqual(BOTH);
  expect(await holdings(board)).toEqual(only(small.length, large.length));
});

test("a move keeps the old bytes if the bucket does not give back what it took", async () => {
  const proxy = await storeProxy();
  const { board, lead } = await filledBoard({ inDatabase: true });
  proxy.before = async (operation) => {
    if (operation !== "GetObject") return;
    for (const { place } of await objectsUnder(board.options.artifactStore))
      await s3.putObject({ ...place, Body: "other bytes" });
  };
  expect(await runCli(["artifacts", "move"], { env: envOf(board) })).toMatchObject({
    code: 6,
    stderr: expect.stringContaining("gave back other bytes"),
  });
  expect(await hashesIn(lead)).toEqual(BOTH);
});

test("a download goes on while its bytes are moved", async () => {
  const { board, lead } = await filledBoard({ inDatabase: true });
  const pieces = [];
  for await (const piece of board.blobs.read("default", sha256(large), { start: 0, end: large.length })) {
    if (pieces.push(piece) !== 2) continue;
    await runCli(["artifacts", "move"], { env: envOf(board) });
    expect(await holdings(board)).toEqual(only(small.length, large.length));
  }
  expect([sha256(Buffer.concat(pieces)), await hashOf(lead, "large")]).toEqual([BOTH[1], BOTH[1]]);
});

test("a project takes its objects to a schema of its own, where move, adopt and purge reach them", async () => {
  const { board, lead } = await filledBoard({ inDatabase: true });
  await lead.ok.put("/artifacts/early", "early");
  expect(await runCli(["projects", "isolate", "default"], { env: envOf(board) })).toMatchObject({ code: 0 });
  const run = async (name, on) => (await runCli(["artifacts", name], { env: envOf(on) })).stdout;
  expect(await run("move", board)).toContain(": 2 (");
  expect((await holdings(board)).objects).toEqual([5, small.length, large.length]);
  expect([...(await hashesIn(lead)), await hashOf(lead, "early")]).toEqual([...BOTH, sha256("early")]);
  expect(await run("adopt", await restoredCopy(board))).toBe("Objects adopted: 3\n");
  await board.admin.in(lead.id).ok.delete("");
  expect(await holdings(board)).toEqual(only());
});

test("`export` names the bucket's fault", async () => {
  const { board, lead } = await filledBoard();
  await board.restart({ artifactStore: undefined });
  const env = { STATEBOARD_URL: board.url, STATEBOARD_TOKEN: ADMIN_TOKEN };
  expect(await runCli(["export", lead.id], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/broke off.*STATEBOARD_ARTIFACT_STORE/),
  });
});

test("`move` and `adopt` refuse a database that no server has used", async () => {
  const empty = await freshDatabase({ migrated: false });
  onTestFinished(empty.drop);
  const store = { STATEBOARD_ARTIFACT_STORE: freshArtifactStore() };
  const refusal = { code: 1, stderr: expect.stringContaining("There is no Stateboard database") };
  expect(await runCli(["artifacts", "adopt", "--data-dir", "misspelt"], { env: store })).toMatchObject(
    refusal,
  );
  const env = { ...store, ...databaseEnv(empty.target) };
  expect(await runCli(["artifacts", "move"], { env })).toMatchObject(refusal);
});

test("only a server with the setting loads the SDK", async () => {
  const { options } = await testBoard();
  const script = `const { createServer } = await import(${JSON.stringify(cliPath.replace(/cli\.js$/, "index.js"))});
    for (const artifactStore of [undefined, "${options.artifactStore}"]) {
      await (await createServer({ ...${JSON.stringify({ ...options, logger: undefined })}, artifactStore })).close();
      console.log(Object.keys(require.cache).some((file) => file.includes("@aws-sdk")));
    }`;
  const program = spawnProgram(process.execPath, ["--eval", `(async () => { ${script} })()`]);
  expect(await finished(program)).toMatchObject({ code: 0, stdout: "false\ntrue\n" });
});
