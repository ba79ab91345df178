import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();

async function fieldWith(rule) {
  const lead = await board.workflow({ fields: { f: { write: ["*"], ...rule } } });
  const feed = (value, agent = "lead") => lead.as(agent).post("/fields/f", { value });
  return { lead, feed, value: async () => (await lead.ok.get("/fields/f")).value };
}

describe("each reducer combines its writes", () => {
  test.each([
    ["replace", {}, [1, { a: 2 }], { a: 2 }],
    ["append", {}, [1, [2, 3], [[4]], [], 1], [1, 2, 3, [4], 1]],
    ["union", {}, [[1, 1, { a: 1, b: 2 }], { b: 2, a: 1 }, 2, 1], [1, { a: 1, b: 2 }, 2]],
    [
      "union",
      { key: "id" },
      [{ id: 1, v: "a" }, [{ id: 1, v: "b" }, { id: 2 }]],
      [{ id: 1, v: "a" }, { id: 2 }],
    ],
    [
      "merge",
      {},
      [
        { a: { b: 1 }, c: 1 },
        { a: { d: 2 }, c: null },
      ],
      { a: { b: 1, d: 2 } },
    ],
    ["sum", {}, [0.1, 0.2], 0.3],
    ["min", {}, [3, -1, 2], -1],
    ["max", {}, [3, 7, 5], 7],
    ["once", {}, ["first"], "first"],
  ])("%s %j", async (reducer, rule, writes, expected) => {
    const { lead, feed, value } = await fieldWith({ reducer, ...rule });
    for (const written of writes) expect((await feed(written)).status).toBe(200);
    expect(await value()).toEqual(expected);
    expect(await lead.all("/history/f")).toHaveLength(writes.length);
    expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: writes.length + 1 });
  });
});

test("a field set once refuses later writes and deletes, an admin's too", async () => {
  const { lead, feed } = await fieldWith({ reducer: "once" });
  await feed(1);
  expect(await feed(2)).toMatchObject(refused(409, "immutable"));
  expect(await board.admin.in(lead.id).delete("/fields/f")).toMatchObject(refused(409, "immutable"));
});

test.each(["append", "union", "merge", "sum", "min", "max"])(
  "PUT and PATCH cannot touch a %s field",
  async (reducer) => {
    const { lead, feed } = await fieldWith({ reducer });
    await feed(1);
    expect(await lead.put("/fields/f", { value: 1 })).toMatchObject(refused(422, "reducer_mismatch"));
    expect(await lead.patch("/fields/f", { a: 1 })).toMatchObject(refused(422, "reducer_mismatch"));
  },
);

test("a sum takes only numbers, and keeps every digit", async () => {
  const { lead, feed } = await fieldWith({ reducer: "sum" });
  expect(await feed("3")).toMatchObject(refused(422, "reducer_mismatch"));
  await lead.ok.post("/fields/f", '{"value": 9007199254740993}');
  await feed(2);
  expect((await lead.get("/fields/f")).text).toContain('"value":9007199254740995');
});

test("items keep their author and seq across pages", async () => {
  const { lead, feed } = await fieldWith({ reducer: "append" });
  await feed(["a", "b", "c"], "one");
  await feed("d", "two");
  expect((await lead.all("/items/f?limit=2")).map(({ value, agent, seq }) => [value, agent, seq])).toEqual([
    ["a", "one", 2],
    ["b", "one", 2],
    ["c", "one", 2],
    ["d", "two", 3],
  ]);
});

test("a deleted list starts afresh, and its past stays readable", async () => {
  const { lead, feed, value } = await fieldWith({ reducer: "union" });
  await feed([1, 2]);
  await lead.ok.delete("/fields/f");
  await feed([2, 3]);
  expect(await value()).toEqual([2, 3]);
  expect((await lead.ok.get("/state?at=2")).fields).toEqual({ f: [1, 2] });
  expect((await lead.ok.get("/state?at=3")).fields).toEqual({});
});

test("a list turned from append to union skips the items that it already has", async () => {
  const { lead, feed, value } = await fieldWith({ reducer: "append" });
  await feed([1, 1, 2]);
  await lead.ok.put("/spec", { fields: { f: { write: ["*"], reducer: "union" } } });
  await feed([2, 3]);
  expect(await value()).toEqual([1, 1, 2, 3]);
});

test("items expire one commit at a time, and a union takes an expired item again", async () => {
  const { lead, feed, value } = await fieldWith({ reducer: "union", itemTtlSeconds: 10 });
  await feed(["old"]);
  board.advance(6);
  await feed(["new"]);
  board.advance(6);
  expect(await value()).toEqual(["new"]);
  await feed(["old", "new"]);
  expect(await value()).toEqual(["new", "old"]);
  board.advance(60);
  expect(await lead.ok.get("/fields/f")).toMatchObject({ value: [], itemCount: 0 });
});

test("200 appends at once, through two servers, all arrive once", async () => {
  const { lead, value } = await fieldWith({ reducer: "append" });
  const callers = [lead, lead.via(await board.secondServer())];
  const numbers = Array.from({ length: 200 }, (_, index) => index);
  await Promise.all(numbers.map((number) => callers[number % 2].ok.post("/fields/f", { value: number })));
  expect((await value()).toSorted((a, b) => a - b)).toEqual(numbers);
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: 201 });
});

test("1,000 appends in one commit keep their order, in each list, around a delete", async () => {
  const lead = await board.workflow({ fields: { "*": { reducer: "append" } } });
  const values = Array.from({ length: 999 }, (_, index) => String(index).padEnd(8000));
  const ops = values.map((value, index) => ({ op: "write", path: index % 2 ? "odd" : "even", value }));
  await lead.ok.post("/commits", { ops: ops.toSpliced(10, 0, { op: "delete", path: "odd" }) });
  expect((await lead.ok.get("/state")).fields).toEqual({
    even: values.filter((_, index) => index % 2 === 0),
    odd: values.filter((_, index) => index % 2 === 1 && index > 10),
  });
});
