import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const SECRET = "s3cr3t";
const HOLDERS = { one: "replace", list: "append", merged: "merge" };

async function filledWith(rule) {
  const fields = Object.entries(HOLDERS).map(([path, reducer]) => [path, { write: ["*"], reducer, ...rule }]);
  const lead = await board.workflow({ fields: Object.fromEntries(fields) });
  const reason = rule.read ? `because of ${SECRET}` : "seed";
  const ops = Object.keys(HOLDERS).map((path) => ({ op: "write", path, value: { name: "n", key: SECRET } }));
  await lead.ok.post("/commits", { ops, reason, correlationId: "c1" });
  return lead;
}

/** Every reply through which a value could reach the caller. */
async function everyReply(caller) {
  const replies = [];
  const lists = ["", "/state", "/state?at=2", "/fields", "/fields?at=2", "/audit", "/audit?order=desc"];
  for (const url of [...lists, "/audit?agent=lead", "/audit?correlationId=c1", "/audit/verify"])
    replies.push(await caller.get(url));
  for (const path of Object.keys(HOLDERS)) {
    for (const url of ["/fields/P", "/fields/P?at=2", "/history/P", "/items/P", "/audit?path=P"])
      replies.push(await caller.get(url.replace("P", path)));
    replies.push(
      await caller.post(`/fields/${path}`, { value: {}, ifVersion: 1 }),
      await caller.post(`/fields/${path}`, { value: {}, dryRun: true }),
      await caller.post(`/fields/${path}`, { value: {}, reads: { [path]: 1 } }),
      await caller.delete(`/fields/${path}?ifVersion=1`),
      await caller.patch(`/fields/${path}`, [{ op: "test", path: "/key", value: "guess" }]),
    );
  }
  return [...replies, await caller.get("/refusals")].map(({ text }) => text);
}

const masked = { redact: [{ pointer: "/key", except: ["lead"] }] };

test.each([
  ["hidden", { read: ["lead"] }],
  ["redacted", masked],
])("a %s value reaches the reader by no route and no error", async (_name, rule) => {
  const lead = await filledWith(rule);
  const revealing = (replies) => replies.filter((text) => text.includes(SECRET));
  expect(revealing(await everyReply(lead.as("guest")))).toEqual([]);
  expect(revealing(await everyReply(lead)).length).toBeGreaterThan(20);
});

describe("a hidden field", () => {
  test("is refused alike whether or not it exists", async () => {
    const lead = await board.workflow();
    const ask = async () => (await lead.as("guest").get("/fields/coordinator/x")).body.detail;
    const whileAbsent = await ask();
    await lead.ok.put("/fields/coordinator/x", { value: 1 });
    expect(await ask()).toBe(whileAbsent);
  });

  test("leaves only its seq in the log, and matches no filter", async () => {
    const guest = (await filledWith({ read: ["lead"] })).as("guest");
    expect(await guest.all("/audit?after=1")).toEqual([{ seq: 2 }]);
    expect(await guest.all("/audit?correlationId=c1")).toEqual([]);
    expect(await guest.ok.get("/fields?limit=1")).toEqual({ items: [], next: null });
  });

  test("can be no condition of a blind writer's, and does not trip its unchangedSince", async () => {
    const guest = (await filledWith({ read: ["lead"] })).as("guest");
    expect((await guest.post("/fields/list", { value: 1, reads: { one: 2 } })).status).toBe(403);
    expect((await guest.patch("/fields/one", { a: 1 })).status).toBe(403);
    expect((await guest.post("/fields/list", { value: 1, unchangedSince: { seq: 1 } })).status).toBe(200);
  });

  test("gives a blind writer the same reply for a new and a repeated item", async () => {
    const lead = await board.workflow({ fields: { u: { write: ["*"], read: [], reducer: "union" } } });
    await lead.ok.post("/fields/u", { value: "a" });
    expect(await lead.ok.post("/fields/u", { value: "a" })).toEqual({ path: "u", version: 3, seq: 3 });
    expect(await lead.ok.post("/fields/u", { value: "b" })).toEqual({ path: "u", version: 4, seq: 4 });
  });
});

describe("a redacted value", () => {
  test("shows all but its masked part", async () => {
    const { fields } = await (await filledWith(masked)).as("guest").ok.get("/state");
    const seen = { name: "n", key: "[redacted]" };
    expect(fields).toEqual({ one: seen, list: [seen], merged: seen });
  });

  test("cannot be replaced, patched, deleted or made to expire by that reader", async () => {
    const guest = (await filledWith(masked)).as("guest");
    for (const reply of [
      await guest.put("/fields/one", { value: 1, ifVersion: 2 }),
      await guest.patch("/fields/one", [{ op: "copy", from: "/key", path: "/name" }]),
      await guest.post("/fields/merged", { value: { key: null } }),
      await guest.delete("/fields/list"),
      await guest.post("/fields/list", { value: [], ttlSeconds: 1 }),
    ])
      expect(reply).toMatchObject(refused(403, "forbidden"));
    expect((await guest.post("/fields/list", { value: { name: "mine" } })).status).toBe(200);
  });
});

test.each([
  ["hidden", { read: ["lead"] }],
  ["masked", { redact: [{ pointer: "", except: ["lead"] }] }],
])("the schema of a %s sum cannot be used to measure it", async (_name, rule) => {
  const lead = await board.workflow({
    fields: { n: { write: ["*"], reducer: "sum", schema: { maximum: 100 }, ...rule } },
  });
  await lead.ok.post("/fields/n", { value: 60 });
  for (const value of [1, 50])
    expect((await lead.as("guest").post("/fields/n", { value, dryRun: true })).status).toBe(403);
});

test("a merge that grows too large does not tell a blind writer the stored size", async () => {
  const lead = await board.workflow({ fields: { m: { read: [], reducer: "merge" } } });
  await lead.ok.post("/fields/m", { value: { a: "x".repeat(600_000) } });
  expect(await lead.post("/fields/m", { value: { b: "x".repeat(600_000) } })).toMatchObject(
    refused(413, "too_large", { detail: '"m" would grow past 1 MiB. Spread it over several fields.' }),
  );
});
