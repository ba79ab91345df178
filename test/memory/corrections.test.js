import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { memoriesOf } from "./support.js";

const board = useBoard();
const post = (body) => board.admin.post("/v1/memories", body);

test("a superseded memory is kept, and found only on request", async () => {
  const user = memoriesOf(board.admin, "user:a");
  const old = await user.add("Lives in Porto", { key: "home", episode: "e" });
  const { id } = await user.add("Lives in Lisbon", { key: "home", episode: "e", supersedes: old.id });
  expect(await user.hits("lives")).toMatchObject([{ id, key: "home", version: 1, supersedes: old.id }]);
  expect(await user.search("Porto")).toEqual([]);
  expect(await user.search("lives in Porto", { includeSuperseded: true })).toEqual([
    "Lives in Porto",
    "Lives in Lisbon",
  ]);
  expect(await user.list()).toMatchObject([{ id }]);
  expect(await user.list("&includeSuperseded=true")).toMatchObject([
    { supersededBy: id, key: null, version: 2 },
    { id },
  ]);

  await board.admin.ok.put(`/v1/memories/${old.id}`, { text: "Lived in Porto" });
  await board.admin.ok.delete(`/v1/memories/${id}`);
  expect(await user.search("Porto")).toEqual([]);
});

test("of two corrections of one memory, the second is told of the first", async () => {
  const { id: supersedes } = await memoriesOf(board.admin, "user:b").add("Is 30");
  const replies = await Promise.all(
    ["Is 31", "Is 32"].map((text) => post({ scope: "user:b", text, supersedes })),
  );
  const [won, lost] = replies.sort((a, b) => a.status - b.status);
  expect(lost).toMatchObject(refused(409, "already_exists", { supersededBy: won.body.id }));
});

test("a memory of another scope cannot be superseded, and its batch changes nothing", async () => {
  const [user, other] = ["user:c", "user:d"].map((scope) => memoriesOf(board.admin, scope));
  const ids = [(await user.add("Old")).id, (await other.add("Old")).id];
  const items = ids.map((supersedes) => ({ text: "New", supersedes }));
  expect(await board.admin.post("/v1/memories/batch", { scope: "user:c", items })).toMatchObject(
    refused(404, "not_found"),
  );
  expect([await user.search("old new"), await other.search("old")]).toEqual([["Old"], ["Old"]]);
});

test("dedupe answers 200 with the memory that says the same, even to writers that race", async () => {
  const texts = ["Likes tea", "likes  TEA.", "Likes tea!"];
  const replies = await Promise.all(texts.map((text) => post({ scope: "user:e", text, dedupe: true })));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
  expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
  for (const other of [{ scope: "user:f" }, { text: "Likes tea?" }, { key: "drink" }, { dedupe: false }])
    expect((await post({ scope: "user:e", text: "Likes tea", dedupe: true, ...other })).status).toBe(201);
});

test("dedupe sees earlier entries of its batch, and nothing expired or superseded", async () => {
  const user = memoriesOf(board.admin, "user:g");
  await user.add("Brief", { ttlSeconds: 1 });
  await user.add("New", { supersedes: (await user.add("Old")).id });
  board.advance(2);
  const { items } = await user.addAll(["Brief", "Old", "Old", "New"].map((text) => ({ text, dedupe: true })));
  expect(items.map(({ created }) => created)).toEqual([true, true, false, false]);
});

const school = { key: "job", text: "Works at school" };
const WRITERS = {
  post: (scope) => board.admin.ok.post("/v1/memories", { scope, ...school, ifVersion: 0 }),
  import: (scope) => board.admin.ok.post(`/v1/memories/import?scope=${scope}`, JSON.stringify(school)),
  async promotion(scope) {
    const workflow = await board.workflow();
    await workflow.ok.put("/fields/shared/job", { value: school.text });
    await board.admin.in(workflow.id).ok.post("/promote", { path: "shared/job", scope, key: "job" });
  },
};

async function expectAllKept(user, { id }) {
  expect(await user.list("&includeSuperseded=true")).toMatchObject([
    { id, text: "Works at bakery", key: null },
    { text: "Works at library", supersedes: id },
    { ...school, version: 1 },
  ]);
  expect(await user.search("bakery", { includeSuperseded: true })).toEqual(["Works at bakery"]);
}

test.each(Object.keys(WRITERS))("a superseded memory outlasts a %s to its key", async (way) => {
  const user = memoriesOf(board.admin, `user:${way}`);
  const old = await user.add("Works at bakery", { key: "job" });
  await user.add("Works at library", { supersedes: old.id });
  await WRITERS[way](`user:${way}`);
  await expectAllKept(user, old);
});

test("a batch that supersedes a memory and then writes to its key keeps it", async () => {
  const user = memoriesOf(board.admin, "user:h");
  const old = await user.add("Works at bakery", { key: "job" });
  await user.addAll([{ text: "Works at library", supersedes: old.id }, school]);
  await expectAllKept(user, old);
});
