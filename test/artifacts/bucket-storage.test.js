import { randomBytes } from "node:crypto";
import { pino } from "pino";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { artifactLimits } from "../../src/kernel/limits.js";
import { CHUNK_BYTES } from "../../src/store/blobs/chunks.js";
import { freshDataDir } from "../support/databases.js";
import { refused } from "../support/server.js";
import {
  MiB,
  hashOf,
  holdings,
  objectsUnder,
  only,
  s3,
  storeProxy,
  testBoard,
  unfinishedUnder,
} from "./bucket.js";
import { openUpload, sha256 } from "./support.js";

const inCommit = (name, bytes) => ({ ops: [{ op: "artifact.put", name, base64: bytes.toString("base64") }] });

test.each([5 * MiB, 5 * MiB + 1, 10 * MiB])(
  "%i bytes are one object, which a purge deletes",
  async (size) => {
    const board = await testBoard();
    const [lead, bytes] = [await board.workflow({ labels: { customer: "acme" } }), randomBytes(size)];
    await lead.ok.put("/artifacts/a", bytes);
    expect(await holdings(board)).toEqual(only(size));
    expect(await hashOf(lead, "a")).toBe(sha256(bytes));
    const range = `bytes=${4 * MiB - 3}-${5 * MiB + 3}`;
    expect(await hashOf(lead, "a", { range })).toBe(sha256(bytes.subarray(4 * MiB - 3, 5 * MiB + 4)));
    await board.admin.in(lead.id).ok.delete("?cascade=true");
    expect(await holdings(board)).toEqual(only());
  },
);

test("content inside a commit is readable at once, and reaches the bucket by a job", async () => {
  const board = await testBoard();
  const [lead, bytes] = [await board.workflow(), randomBytes(300_000)];
  await lead.ok.post("/commits", inCommit("a", bytes));
  expect(await hashOf(lead, "a")).toBe(sha256(bytes));
  await expect.poll(() => holdings(board)).toEqual(only(300_000));
  expect(await hashOf(lead, "a")).toBe(sha256(bytes));
});

test("equal content keeps its first object, which backups name", async () => {
  const board = await testBoard();
  const [lead, bytes] = [await board.workflow(), randomBytes(300_000)];
  await lead.ok.put("/artifacts/a", bytes);
  const first = await objectsUnder(board.options.artifactStore);
  await Promise.all([..."bcd"].map((name) => lead.ok.put(`/artifacts/${name}`, bytes)));
  await lead.ok.post("/commits", inCommit("e", bytes));
  await expect.poll(() => holdings(board)).toEqual(only(300_000));
  expect(await objectsUnder(board.options.artifactStore)).toEqual(first);
});

test("the embedded database can have a bucket too", async () => {
  const embedded = await freshDataDir();
  onTestFinished(embedded.drop);
  const board = await testBoard({ database: embedded.target });
  const lead = await board.workflow();
  await lead.ok.post("/commits", inCommit("a", Buffer.from("text")));
  await lead.ok.put("/artifacts/b", "text");
  expect(await hashOf(lead, "a")).toBe(sha256("text"));
  await board.admin.in(lead.id).ok.delete("");
  await expect
    .poll(() => board.server.sweep().then(() => objectsUnder(board.options.artifactStore)))
    .toEqual([]);
});

test("an upload that is cut after its first part leaves nothing", async () => {
  const board = await testBoard();
  const { outgoing } = openUpload(await board.workflow(), "/artifacts/a");
  outgoing.write(randomBytes(6 * MiB));
  await expect.poll(() => unfinishedUnder(board.options.artifactStore)).toHaveLength(1);
  outgoing.destroy();
  await expect.poll(() => holdings(board)).toEqual(only());
});

test("an object that arrives after its upload was swept is deleted too", async () => {
  const proxy = await storeProxy();
  const board = await testBoard();
  proxy.before = async (operation) => {
    if (operation !== "PutObject") return;
    board.advance(3600);
    await board.server.sweep();
  };
  const lead = await board.workflow();
  expect(await lead.put("/artifacts/a", "late")).toMatchObject(refused(400, "invalid_request"));
  expect(await holdings(board)).toEqual(only());
});

test("an object whose upload was repeated outlasts its purge, since the first attempt may still arrive", async () => {
  const proxy = await storeProxy();
  const board = await testBoard();
  proxy.before = (operation, response) => {
    if (operation !== "PutObject") return;
    proxy.before = undefined;
    response.destroy();
  };
  const lead = await board.workflow();
  await lead.ok.put("/artifacts/a", "twice");
  await board.admin.in(lead.id).ok.delete("");
  expect(await holdings(board)).toEqual(only(5));
  board.advance(3600);
  expect(await holdings(board)).toEqual(only());
});

test("a download goes on when its connection to the bucket breaks", async () => {
  const proxy = await storeProxy();
  const board = await testBoard();
  const [lead, bytes] = [await board.workflow(), randomBytes(3 * MiB)];
  await lead.ok.put("/artifacts/a", bytes);
  let reads = 0;
  proxy.after = (operation, response) => {
    if (operation !== "GetObject" || ++reads > 1) return;
    const write = response.write.bind(response);
    let sent = 0;
    response.write = (piece) => ((sent += piece.length) > MiB ? response.socket?.end() : write(piece));
  };
  expect([await hashOf(lead, "a"), reads]).toEqual([sha256(bytes), 2]);
});

describe.each([
  ["an upload", (lead, bytes) => lead.ok.put("/artifacts/again", bytes)],
  ["a commit", (lead, bytes) => lead.ok.post("/commits", inCommit("again", bytes))],
])("until %s repairs it", (_way, storeAgain) => {
  const flipped = (bytes) =>
    Buffer.from(bytes).fill(bytes[CHUNK_BYTES + 5] ^ 1, CHUNK_BYTES + 5, CHUNK_BYTES + 6);
  test.each([
    ["a changed byte", (place, bytes) => s3.putObject({ ...place, Body: flipped(bytes) })],
    [
      "a short object",
      (place, bytes) => s3.putObject({ ...place, Body: bytes.subarray(0, CHUNK_BYTES - 1) }),
    ],
    ["a missing object", (place) => s3.deleteObject(place)],
  ])("%s fails every way of reading", async (_damage, damage) => {
    const board = await testBoard({ logger: pino({ level: "silent" }) });
    const [lead, bytes] = [await board.workflow(), randomBytes(2 * CHUNK_BYTES + 100)];
    await lead.ok.put("/artifacts/a", bytes);
    await damage((await objectsUnder(board.options.artifactStore))[0].place, bytes);
    expect(await lead.ok.get("/audit/verify?artifacts=true")).toMatchObject({ ok: false, brokenAt: 2 });
    expect(await hashOf(lead, "a")).toBe("failed");
    expect(
      await lead.with({ range: `bytes=${CHUNK_BYTES}-${CHUNK_BYTES}` }).get("/artifacts/a/content"),
    ).toMatchObject(refused(500, "internal", { detail: expect.stringContaining("do not match their hash") }));
    await expect(lead.ok.get("/export")).rejects.toThrow();

    await storeAgain(lead, bytes);
    expect(await hashOf(lead, "a")).toBe(sha256(bytes));
    await expect.poll(() => holdings(board)).toEqual(only(bytes.length));
    expect(await lead.ok.get("/audit/verify?artifacts=true")).toMatchObject({ ok: true });
  });
});

function logged() {
  const lines = [];
  const logger = pino({ level: "warn" }, { write: (line) => lines.push(JSON.parse(line).msg) });
  return { lines, logger };
}

test.each([
  [
    "a wrong bucket",
    { artifactStore: `s3://missing-${Date.now()}/x` },
    {},
    /does not exist.*STATEBOARD_ARTIFACT_STORE/,
  ],
  ["a wrong key", {}, { AWS_ACCESS_KEY_ID: "wrong" }, /credentials.*AWS_ACCESS_KEY_ID/],
  ["a wrong secret", {}, { AWS_SECRET_ACCESS_KEY: "wrong" }, /credentials.*AWS_SECRET_ACCESS_KEY/],
  ["no region", {}, { AWS_REGION: undefined }, /needs a region.*Set AWS_REGION/],
  ["an endpoint with no scheme", {}, { AWS_ENDPOINT_URL: "127.0.0.1:1" }, /is no URL.*http:/],
])(
  "%s is named in the log and to an upload, and stops no field write",
  async (_fault, options, env, cause) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const { lines, logger } = logged();
    const lead = await (await testBoard({ ...options, logger })).workflow();
    await expect.poll(() => lines).toContainEqual(expect.stringMatching(cause));
    expect(await lead.put("/artifacts/a", "text")).toMatchObject(
      refused(503, "unavailable", { detail: expect.stringMatching(cause) }),
    );
    expect(await lead.ok.put("/fields/shared/a", { value: 1 })).toMatchObject({ version: 2 });
  },
);

test.each([
  ["is down", (_operation, response) => void response.destroy(), 60],
  ["is silent", () => new Promise(() => undefined), 1],
])(
  "while the bucket %s, only its bytes are unavailable, and work catches up after",
  async (_how, fail, seconds) => {
    const stated = { ...artifactLimits };
    onTestFinished(() => Object.assign(artifactLimits, stated));
    const proxy = await storeProxy();
    const board = await testBoard({ logger: pino({ level: "silent" }) });
    const [lead, purged] = [await board.workflow(), await board.workflow()];
    await Promise.all([lead.ok.put("/artifacts/a", "kept"), purged.ok.put("/artifacts/a", "purged")]);
    artifactLimits.bucketSilenceSeconds = seconds;
    await board.restart();
    await expect.poll(async () => (await lead.put("/artifacts/again", "kept")).status).toBe(201);
    proxy.before = fail;
    const unavailable = refused(503, "unavailable", {
      detail: expect.stringMatching(/bucket.*did not answer/),
    });
    const paths = ["/artifacts/a/content", "/audit/verify?artifacts=true"];
    expect(
      await Promise.all([lead.put("/artifacts/b", "new"), ...paths.map((path) => lead.get(path))]),
    ).toMatchObject([unavailable, unavailable, unavailable]);
    await lead.ok.put("/fields/shared/a", { value: 1 });
    await lead.ok.post("/commits", inCommit("c", Buffer.from("in a commit")));
    expect(await hashOf(lead, "c")).toBe(sha256("in a commit"));
    await board.admin.in(purged.id).ok.delete("");

    Object.assign(artifactLimits, stated);
    await board.restart({}, () => (proxy.before = undefined));
    board.advance(3600);
    await expect.poll(() => holdings(board)).toEqual(only(4, 11));
  },
);

test("a server without the setting says that it needs it, and leaves the deletion to one that has it", async () => {
  const board = await testBoard();
  const lead = await board.workflow();
  await lead.ok.put("/artifacts/a", "text");
  const { lines, logger } = logged();
  await board.restart({ artifactStore: undefined, logger });
  expect(await lead.get("/artifacts/a/content")).toMatchObject(
    refused(503, "unavailable", { detail: expect.stringContaining("Set STATEBOARD_ARTIFACT_STORE") }),
  );
  await lead.ok.put("/artifacts/b", "text");
  expect(await hashOf(lead, "a")).toBe(sha256("text"));
  await board.admin.in(lead.id).ok.delete("");
  expect(await holdings(board)).toEqual(only(4));
  expect(lines).toContainEqual(expect.stringContaining("STATEBOARD_ARTIFACT_STORE is not set"));
  await board.restart();
  expect(await holdings(board)).toEqual(only());
});
