import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const open = (fields = {}) => board.workflow({ fields: { "**": { write: ["*"] }, ...fields } });
const paths = async (lead, query) => (await lead.all(`/fields?${query}`)).map(({ path }) => path);

test.each([
  '{"t":"x\\u0000y"}',
  '"ok\\ud83e"',
  '{"id":9007199254740993}',
  "1e999",
  '{"__proto__":{"z":1}}',
  "null",
])("%s comes back as it was written, by every route", async (text) => {
  const lead = await open({ list: { reducer: "append" } });
  await lead.ok.put("/fields/f", `{"value":${text}}`);
  await lead.ok.post("/fields/list", `{"value":[${text}]}`);
  for (const url of ["/fields/f", "/fields/f?at=2", "/history/f", "/items/list", "/audit?path=f"])
    expect((await lead.get(url)).text).toContain(`"value":${text}`);
  expect((await lead.get("/state")).text).toContain(`"f":${text},"list":[${text}]`);
  expect((await lead.ok.get("/audit/verify")).ok).toBe(true);
});

test("a reason keeps NUL and half an emoji", async () => {
  const lead = await open();
  const reason = "a\0b\ud83e";
  await lead.ok.put("/fields/f", { value: 1, reason });
  expect(await lead.all("/history/f")).toMatchObject([{ reason }]);
  expect(await lead.all("/audit?after=1")).toMatchObject([{ reason }]);
});

test("__proto__ in a merge is plain data", async () => {
  const lead = await open({ m: { reducer: "merge" } });
  await lead.ok.post("/fields/m", '{"value":{"__proto__":{"z":1}}}');
  await lead.ok.post("/fields/m", '{"value":{"__proto__":{"y":2}}}');
  expect((await lead.get("/fields/m")).text).toContain('"value":{"__proto__":{"z":1,"y":2}}');
  expect({}.z).toBeUndefined();
});

describe("paths", () => {
  test.each(["a b/ü/😀", "100%/%41", "a?b#c;d+e", "__proto__", "constructor", "é".repeat(256)])(
    "%s is an ordinary path",
    async (path) => {
      const lead = await open();
      await lead.ok.put(`/fields/${encodeURIComponent(path)}`, { value: 1, reads: { [path]: 0 } });
      const raw = path.split("/").map(encodeURIComponent).join("/");
      expect(await lead.ok.get(`/fields/${raw}`)).toMatchObject({ path, value: 1 });
      expect(Object.entries((await lead.ok.get("/state")).fields)).toEqual([[path, 1]]);
    },
  );

  test("a prefix matches whole segments, in its own case, with no wildcards", async () => {
    const lead = await open();
    const all = ["q_1/x", "qx1/x", "q%/x", "team/red", "team/red/x", "team/redwood/x", "Team/red/x"];
    await lead.ok.post("/commits", { ops: all.map((path) => ({ op: "write", path, value: 1 })) });
    for (const at of ["", "&at=2"]) {
      for (const prefix of ["q_1", "qx1", "q%"])
        expect(await paths(lead, `prefix=${encodeURIComponent(prefix)}${at}`)).toEqual([`${prefix}/x`]);
      expect(await paths(lead, `prefix=team/red&limit=1${at}`)).toEqual(["team/red", "team/red/x"]);
      await lead.ok.put("/fields/later", { value: 1 });
    }
  });

  test("an edit between pages neither repeats nor hides a field", async () => {
    const lead = await open();
    const all = Array.from({ length: 25 }, (_, index) => `f${index + 10}`);
    await lead.ok.post("/commits", { ops: all.map((path) => ({ op: "write", path, value: 1 })) });
    const listed = [];
    for (let next = ""; next !== null;) {
      const page = await lead.ok.get(`/fields?limit=10&cursor=${next}`);
      await lead.ok.put("/fields/f12", { value: 2 });
      listed.push(...page.items.map(({ path }) => path));
      ({ next } = page);
    }
    expect(listed).toEqual(all);
  });
});

describe("patches", () => {
  const JSON_PATCH = { "content-type": "application/json-patch+json" };
  const MERGE_PATCH = { "content-type": "application/merge-patch+json" };
  const add = { op: "add", path: "/tags/-", value: "b" };

  test.each([
    [[add], JSON_PATCH, 200, { n: 1, tags: ["a", "b"] }],
    [{ n: null, m: 2 }, MERGE_PATCH, 200, { m: 2, tags: ["a"] }],
    [[1], MERGE_PATCH, 200, [1]],
    [[add, { op: "test", path: "/n", value: 2 }], JSON_PATCH, 409],
    [[add, { op: "remove", path: "/missing" }], JSON_PATCH, 400],
    [add, JSON_PATCH, 400],
    [{ n: "text" }, MERGE_PATCH, 422],
    [{ n: 2 }, { ...MERGE_PATCH, "if-match": '"1"' }, 412],
  ])("%j as %j gets %i", async (patch, headers, status, expected = { n: 1, tags: ["a"] }) => {
    const lead = await open({ f: { schema: { properties: { n: { type: "number" } } } } });
    await lead.ok.put("/fields/f", { value: { n: 1, tags: ["a"] } });
    expect((await lead.patch("/fields/f", patch, headers)).status).toBe(status);
    expect((await lead.ok.get("/fields/f")).value).toEqual(expected);
  });
});

describe("time", () => {
  test.each(["/fields/t", "/fields", "/state"])(
    "an expired value is gone from %s with no sweep",
    async (url) => {
      const lead = await open();
      await lead.ok.put("/fields/t", { value: "brief", ttlSeconds: 1 });
      expect((await lead.get(url)).text).toContain("brief");
      board.advance(2);
      expect((await lead.get(url)).text).not.toContain("brief");
      expect((await lead.ok.get("/fields/t?at=2")).value).toBe("brief");
      expect((await lead.all("/history/t"))[1]).toMatchObject({ version: 3, agent: "system", op: "expire" });
    },
  );

  test("a write restarts a rule's TTL, and meets an expired field as absent", async () => {
    const lead = await open();
    for (const ifVersion of [0, 2]) {
      await lead.ok.put("/fields/scratch/lead/x", { value: 1, ifVersion });
      board.advance(3000);
    }
    expect((await lead.get("/fields/scratch/lead/x")).status).toBe(200);
    board.advance(600);
    expect(await lead.ok.put("/fields/scratch/lead/x", { value: 2, ifVersion: 0 })).toMatchObject({ seq: 5 });
  });

  test("history lists every version with its author and reason", async () => {
    const lead = await open();
    await lead.ok.put("/fields/f", { value: { a: 1 }, reason: "first" });
    await lead.as("bob").ok.patch("/fields/f", { b: 2 });
    await lead.ok.delete("/fields/f?reason=done");
    const history = await lead.all("/history/f?limit=1");
    expect(history).toMatchObject([
      { version: 2, agent: "lead", op: "write", reason: "first", value: { a: 1 } },
      { version: 3, agent: "bob", op: "patch", reason: null, value: { a: 1, b: 2 } },
      { version: 4, agent: "lead", op: "delete", reason: "done" },
    ]);
    expect(await lead.all("/history/f?limit=2&order=desc")).toEqual(history.toReversed());
    expect(await lead.get("/fields/f?at=1")).toMatchObject(refused(404, "not_found"));
    expect(await lead.get("/fields/f?at=5")).toMatchObject(refused(400, "invalid_request"));
  });
});
