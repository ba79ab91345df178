import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const MiB = 1024 * 1024;
const nested = (depth) => `{"value":${"[".repeat(depth)}${"]".repeat(depth)}}`;
const writes = (count) =>
  Array.from({ length: count }, (_, value) => ({ op: "write", path: `shared/${value}`, value }));
const FIELD = "PUT /fields/shared/a";
const ONE = { value: 1 };

test.each([
  ["cut JSON", FIELD, '{"value": [1,', 400, /line 1/],
  ["no body", FIELD, undefined, 400, /value: is required/],
  ["an array for a body", FIELD, [], 400, /object/],
  ["bytes that are no text", FIELD, Buffer.of(0x7b, 0xff, 0x7d), 400, /UTF-8/],
  [
    "a compressed body",
    FIELD,
    gzipSync('{"value":1}'),
    400,
    /Content-Encoding/,
    { "content-encoding": "gzip" },
  ],
  ["a misspelt member", FIELD, { value: 1, if_version: 0 }, 400, /did you mean "ifVersion"/],
  ["a negative TTL", FIELD, { value: 1, ttlSeconds: -1 }, 400, /ttlSeconds/],
  ["an endless TTL", FIELD, '{"value":1,"ttlSeconds":1e999}', 400, /ttlSeconds/],
  ["NUL in a correlation id", FIELD, { value: 1, correlationId: "a\0" }, 400, /control characters/],
  ["a long key", FIELD, ONE, 400, /255 bytes/, { "idempotency-key": "k".repeat(256) }],
  ["a made-up lease", FIELD, { value: 1, lease: "AA.\0" }, 409, /lease/],
  ["a value over 1 MiB", FIELD, { value: "x".repeat(MiB - 1) }, 413, /1 MiB/],
  ["depth 129", FIELD, nested(129), 400, /128/],
  ["depth 100,000", FIELD, nested(100_000), 400, /deep/],
  ["a path of 513 bytes", `PUT /fields/shared/${"x".repeat(506)}`, ONE, 400, /512 bytes/],
  ["an empty segment", "PUT /fields/shared//a", ONE, 400, /empty segment/],
  ["NUL in a path", "PUT /fields/shared/a%00", ONE, 400, /control characters/],
  ["a bad escape", "PUT /fields/shared/100%", ONE, 400, /%25/],
  ["no operations", "POST /commits", { ops: [] }, 400, /at least one/],
  ["an unknown operation", "POST /commits", { ops: [{ op: "wirte" }] }, 400, /did you mean "write"/],
  ["1,001 operations", "POST /commits", { ops: writes(1001) }, 413, /1000/],
  ["half a million non-operations", "POST /commits", { ops: Array(5e5).fill(0) }, 413, /more than 1000/],
  ["half an emoji in a path", "POST /commits", { ops: [{ op: "delete", path: "\ud83e" }] }, 400, /surrogate/],
  ["an unknown status", "POST /status", { status: "done" }, 400, /completed/],
  ["a word for a seq", "GET /state?at=yesterday", undefined, 400, /query\.at/],
  ["a seq past 64 bits", "GET /audit?after=99999999999999999999", undefined, 400, /query\.after/],
  ["a time with no zone", "GET /audit?since=2030-01-01T00:00:00", undefined, 400, /zone/],
  ["a made-up cursor", "GET /fields?cursor=banana", undefined, 400, /cursor/],
  ["a limit of 0", "GET /fields?limit=0", undefined, 400, /limit/],
  ["a misspelt parameter", "GET /fields?prefx=a", undefined, 400, /did you mean "prefix"/],
  ["a misspelt route", "GET /feilds", undefined, 404, /nearest is GET .*fields/],
])(
  "%s is refused by name, and changes nothing",
  async (_name, request, body, status, detail, headers = {}) => {
    const lead = await board.workflow();
    const reply = await lead.send(...request.split(" "), body, headers);
    expect(reply).toMatchObject({ status, body: { status, detail: expect.stringMatching(detail) } });
    expect(reply.headers.get("content-type")).toMatch(/^application\/problem\+json/);
    expect((await lead.ok.get()).seq).toBe(1);
  },
);

test("input right at each limit is taken", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/fields/shared/a", { value: "x".repeat(MiB - 2) });
  await lead.ok.put("/fields/shared/a", nested(128));
  await lead.ok.put(`/fields/shared/${"x".repeat(505)}`, ONE);
  await lead.ok.post("/commits", { ops: writes(1000) });
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: 5 });
});

test("a request over 8 MiB gets its refusal, not a broken connection", async () => {
  const lead = await board.workflow();
  const body = JSON.stringify({ value: "x".repeat(9 * MiB) });
  for (let round = 0; round < 5; round++) {
    expect(await lead.put("/fields/shared/a", body)).toMatchObject(
      refused(413, "too_large", { detail: expect.stringContaining("8 MiB") }),
    );
  }
});

test("a small commit cannot rewrite a large value without end", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/fields/shared/a", { value: { text: "x".repeat(MiB - 100) } });
  const ops = Array(1000).fill({ op: "patch", path: "shared/a", patch: { n: 1 } });
  expect(await lead.post("/commits", { ops })).toMatchObject(refused(413, "too_large"));
  await lead.ok.post("/commits", { ops: ops.slice(0, 10) });
});

test("a pattern that would backtrack for ever gives its answer", async () => {
  const lead = await board.workflow({ fields: { f: { schema: { pattern: "^(a+)+$" } } } });
  expect(await lead.put("/fields/f", { value: `${"a".repeat(5000)}!` })).toMatchObject(
    refused(422, "schema_violation"),
  );
});

test("a list too large for one reply points to its pages, which hold it all", async () => {
  const lead = await board.workflow({ fields: { list: { reducer: "append" } } });
  for (let round = 0; round < 3; round++)
    await lead.ok.post("/fields/list", { value: Array(6).fill("x".repeat(MiB - 2)) });
  for (const url of ["/fields/list", "/state"]) {
    expect(await lead.get(url)).toMatchObject(
      refused(413, "too_large", { detail: expect.stringContaining("/items/") }),
    );
  }
  expect((await lead.all("/items/list")).length).toBe(18);
});
