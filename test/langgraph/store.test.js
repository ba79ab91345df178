import { InMemoryStore } from "@langchain/langgraph-checkpoint";
import { beforeAll, expect, test } from "vitest";
import { StateboardStore } from "../../src/langgraph/index.js";
import { useBoard } from "../support/server.js";
import { connect } from "./support.js";

const board = useBoard();
let options;
let stores = 0;
beforeAll(async () => (options = await connect(board)));

const open = (more) => new StateboardStore({ ...options, name: `store-${++stores}`, ...more });
const keys = (items) => items.map(({ key }) => key);

test("a store that was never written to is empty", async () => {
  const store = open();
  await store.delete(["a"], "k");
  expect([await store.get(["a"], "k"), await store.search([]), await store.listNamespaces()]).toEqual([
    null,
    [],
    [],
  ]);
});

test("searches and namespaces match LangGraph's own store", async () => {
  async function ask(store) {
    const spaces = [
      ["team", "red"],
      ["team", "redwood"],
      ["team", "red", "x y"],
      ["users", "é", "red"],
      [..."abcdefgh"],
      [..."abcdefzz"],
    ];
    for (const [n, namespace] of spaces.entries())
      await store.put(namespace, `k${n}`, { n, odd: n % 2 === 1 });
    const searches = [
      [[]],
      [["team", "red"]],
      [[..."abcdefg"]],
      [["nobody"]],
      ...[
        { odd: true },
        { n: { $gt: 1, $lte: 3 } },
        { n: { $in: [0, 5] } },
        { n: { $nin: [0], $ne: 1 } },
      ].map((filter) => [[], { filter }]),
    ];
    const listings = [
      {},
      { maxDepth: 2 },
      { prefix: ["team"] },
      { prefix: ["*", "red"] },
      { suffix: ["red"] },
      { offset: 1, limit: 2 },
    ];
    return Promise.all([
      ...searches.map(async (search) => keys(await store.search(...search)).sort()),
      ...listings.map((listing) => store.listNamespaces(listing)),
    ]);
  }
  expect(await ask(open())).toEqual(await ask(new InMemoryStore()));
});

test("pages of a search hold each item once", async () => {
  const store = open();
  await store.batch(Array.from({ length: 25 }, (_, n) => ({ namespace: ["a"], key: `k${n}`, value: { n } })));
  const pages = await Promise.all([0, 10, 20].map((offset) => store.search(["a"], { offset })));
  expect(pages.map(({ length }) => length)).toEqual([10, 10, 5]);
  expect(new Set(keys(pages.flat())).size).toBe(25);
});

test("any label and key that LangGraph allows is kept apart from the others", async () => {
  const store = open();
  const labels = ["a", "a/b", "*", "=a", " ", "\n", "\ud83e", "\ud83f", "é".repeat(2000)];
  const places = [
    ...labels.map((label) => [[label], "k"]),
    ...[...labels, "", "..", "x\0"].map((key) => [["keys"], key]),
    [Array(200).fill("x".repeat(60)), "k"],
  ];
  for (const [n, place] of places.entries()) await store.put(...place, { n });
  for (const [n, [namespace, key]] of places.entries())
    expect(await store.get(namespace, key)).toMatchObject({ namespace, key, value: { n } });
  expect(await store.listNamespaces()).toHaveLength(labels.length + 2);
});

test("an item over 1 MiB is stored, replaced and deleted without leftovers", async () => {
  const store = open();
  const text = "🌊".repeat(600_000);
  await store.put(["a"], "k", { text });
  const first = await store.get(["a"], "k");
  expect(first.value.text === text).toBe(true);
  await store.put(["a"], "k", { text: `${text}!` });
  const [second] = await store.search(["a"]);
  expect(second.value.text).toHaveLength(text.length + 1);
  expect(second.createdAt).toEqual(first.createdAt);
  await Promise.all([store.delete(["a"], "k"), store.delete(["a"], "k")]);
  expect((await board.admin.in(store.workflowId).ok.get("/fields")).items).toEqual([]);
});

test("writers that meet on a new store and one key all succeed", async () => {
  const stores = Array.from({ length: 8 }, () => open({ name: "together" }));
  await Promise.all(stores.map((store, n) => store.put(["a"], "k", { n })));
  expect(await stores[0].search([])).toHaveLength(1);
});

test("with an index, a query ranks items as LangGraph's own store does", async () => {
  const vectorOf = (text) => ["moon", "sun", "sea"].map((word) => text.split(word).length - 0.9);
  const embeddings = {
    embedQuery: async (text) => vectorOf(text),
    embedDocuments: async (texts) => texts.map(vectorOf),
  };
  const index = { dims: 3, embeddings, fields: ["notes[*].text"] };
  async function ask(store) {
    await store.put(["a"], "sun", { notes: [{ text: "sun" }] });
    await store.put(["a"], "both", { notes: [{ text: "sun sun" }, { text: "moon sea" }] });
    await store.put(["a"], "skipped", { notes: [{ text: "moon" }] }, false);
    await store.put(["a"], "title", { title: "moon" }, ["title"]);
    return (await store.search(["a"], { query: "moon" })).map(({ key, score }) => [key, score?.toFixed(4)]);
  }
  const hits = await ask(open({ index }));
  expect(hits.map(([key]) => key)).toEqual(["title", "both", "sun", "skipped"]);
  expect(hits).toEqual(await ask(new InMemoryStore({ index })));
});
