import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { readSettings } from "../../src/start/settings.js";
import { startBoard } from "../support/server.js";
import { hasPgvector, memoriesOf } from "./support.js";

const TOPICS = [/dog|puppy/i, /chess|game/i, /^/];
const requests = [];
/** Gives a status to fail with. */
let failure;

const endpoint = createServer(async (request, response) => {
  const { model, input } = await json(request);
  requests.push({ url: request.url, key: request.headers.authorization, model, input });
  const status = await failure?.(input);
  if (status) return response.writeHead(status).end("The key sk-test is wrong");
  const topics = model === "first" ? TOPICS : [...TOPICS.toReversed(), /^$/];
  const data = input.map((text, index) => ({ index, embedding: topics.map((topic) => +topic.test(text)) }));
  response.end(JSON.stringify({ data: data.reverse() }));
});
await once(endpoint.listen(0, "127.0.0.1"), "listening");
const embeddings = { url: `http://127.0.0.1:${endpoint.address().port}/v1/`, model: "first", key: "sk-test" };

let board;
beforeAll(async () => void (board = await startBoard({ embeddings })));
beforeEach(() => void (failure = undefined));
afterAll(async () => {
  await board.close();
  endpoint.closeAllConnections();
  endpoint.close();
});

const search = (scope, query) => board.admin.ok.post("/v1/memories/search", { scope, query });
const models = async (scope) =>
  (await board.admin.get(`/v1/memories/export?scope=${scope}`)).text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).embeddingModel);
const later = (seconds) => (board.advance(seconds), board.server.sweep());

test("the URL is the one setting that it takes, and a bad one is named", () => {
  const read = (STATEBOARD_EMBEDDINGS_URL) => readSettings({}, { STATEBOARD_EMBEDDINGS_URL }).embeddings;
  expect(read(undefined)).toBeUndefined();
  expect(read("http://127.0.0.1:1/v1")).toEqual({
    url: "http://127.0.0.1:1/v1",
    model: "text-embedding-3-small",
  });
  expect(() => read("localhost:1")).toThrow("STATEBOARD_EMBEDDINGS_URL must be an http");
});

test.skipIf(hasPgvector)(
  "without pgvector no text is sent, and a search says why it went by words",
  async () => {
    await memoriesOf(board.admin, "user:a").add("Owns a puppy");
    await later(0);
    expect(await search("user:a", "puppy")).toMatchObject({
      items: [{ text: "Owns a puppy" }],
      rankedBy: "words",
      fallback: expect.stringContaining("pgvector"),
    });
    expect(requests).toEqual([]);
  },
);

describe.runIf(hasPgvector)("with pgvector", () => {
  test("a search and a context view find by meaning", async () => {
    await memoriesOf(board.admin, "project").addAll([{ text: "Owns a puppy" }, { text: "Plays chess" }]);
    await later(0);
    expect(requests[0]).toMatchObject({ url: "/v1/embeddings", key: "Bearer sk-test", model: "first" });
    expect(await search("project", "dog")).toMatchObject({
      rankedBy: "hybrid",
      items: [{ text: "Owns a puppy", similarity: expect.closeTo(1) }, { text: "Plays chess" }],
    });
    expect(
      (await (await board.workflow()).ok.post("/context", { query: "dog", maxTokens: 500 })).text,
    ).toContain("puppy");
  });

  test("while the endpoint is down, writes succeed and search says so; then the job catches up", async () => {
    failure = () => 401;
    await memoriesOf(board.admin, "user:b").add("Owns a puppy");
    await later(0);
    expect(await search("user:b", "puppy")).toMatchObject({
      items: [{ text: "Owns a puppy" }],
      rankedBy: "words",
      fallback: "The embeddings endpoint answered with status 401.",
    });
    failure = undefined;
    await later(300);
    expect(await models("user:b")).toEqual(["first"]);
  });

  test("a memory that changes while it is being embedded gets the embedding of its new text", async () => {
    let resolve;
    const promise = new Promise((done) => (resolve = done));
    failure = () => promise;
    const user = memoriesOf(board.admin, "user:c");
    const { id } = await user.add("Had a puppy");
    const sweeping = later(0);
    await vi.waitFor(() => expect(requests.at(-1).input).toEqual(["Had a puppy"]), 30_000);
    await board.admin.ok.put(`/v1/memories/${id}`, { text: "Plays chess" });
    resolve();
    await sweeping;
    expect(await user.hits("game")).toMatchObject([{ similarity: expect.closeTo(1) }]);
  });

  test("a bad text blocks no other and is tried again later, and a long one is cut until it fits", async () => {
    failure = (input) => input.some((text) => text === "Poison" || text.length > 1000) && 400;
    const texts = ["One", "Poison", "Three", "long ".repeat(5000)];
    await memoriesOf(board.admin, "user:d").addAll(texts.map((text) => ({ text })));
    await later(0);
    expect(await models("user:d")).toEqual(["first", undefined, "first", "first"]);
    failure = undefined;
    await later(10);
    expect(await models("user:d")).not.toContain(undefined);
  });

  test("a writer's own embedding is kept and never sent, whatever its size", async () => {
    const user = memoriesOf(board.admin, "user:e");
    await user.add("Owns a puppy");
    await later(0);
    await user.add("Private", { embedding: [1, 0] });
    await later(0);
    expect(requests.flatMap(({ input }) => input)).not.toContain("Private");
    expect(await user.search(undefined, { embedding: [1, 1] })).toEqual(["Private"]);
    expect(await user.search("dog")).toEqual(["Owns a puppy"]);
  });

  test("a scope whose embeddings all have another size is searched by words, and says so", async () => {
    await memoriesOf(board.admin, "user:own").add("Owns a puppy", { embedding: [1, 0] });
    expect(await search("user:own", "puppy")).toMatchObject({
      items: [{ text: "Owns a puppy" }],
      rankedBy: "words",
      fallback: expect.stringContaining("another size"),
    });
    expect((await search(["user:own", "user:e"], "puppy")).rankedBy).toBe("hybrid");
  });

  test("filters and superseding hold for what meaning finds", async () => {
    const user = memoriesOf(board.admin, "user:f");
    const { id } = await user.add("Owns a puppy");
    await later(0);
    await user.addAll([
      { text: "Plays chess", supersedes: id },
      { text: "Walks a puppy", tags: ["a"] },
    ]);
    await later(0);
    expect(await user.search("dog")).toEqual(["Walks a puppy", "Plays chess"]);
    expect(await user.search("game", { tags: ["a"] })).toEqual(["Walks a puppy"]);
    expect(await user.search("dog", { includeSuperseded: true })).toContain("Owns a puppy");
  });

  test("with no setting nothing is sent, and with another model everything is embedded again", async () => {
    await board.restart({ embeddings: undefined });
    requests.length = 0;
    await memoriesOf(board.admin, "project").add("Reads");
    await later(0);
    expect(await search("project", "dog")).toEqual({ items: [], next: null, rankedBy: "words" });
    expect(requests).toEqual([]);

    await board.restart({ embeddings: { ...embeddings, model: "another" } });
    await later(0);
    expect(await models("project")).toEqual(["another", "another", "another"]);
    expect((await search("project", "dog")).items[0].text).toBe("Owns a puppy");
  });

  test("an endpoint that hangs holds up one search, and no shutdown", async () => {
    failure = () => new Promise(() => undefined);
    requests.length = 0;
    await memoriesOf(board.admin, "user:g").add("Stuck");
    for (const query of ["first", "second"])
      expect((await search("user:g", query)).fallback).toContain("no answer");
    const sent = () => requests.flatMap(({ input }) => input);
    await vi.waitFor(() => expect(sent()).toContain("Stuck"), 30_000);
    await board.server.close();
    // A job that had waited for its timeout would have gone on to probe the endpoint.
    expect(sent().sort()).toEqual(["Stuck", "first"]);
  });
});
