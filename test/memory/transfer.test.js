import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { hasPgvector, memoriesOf } from "./support.js";

const board = useBoard();
const exported = async (scope) => (await board.admin.get(`/v1/memories/export?scope=${scope}`)).text;
const load = (scope, file, caller = board.admin) => caller.post(`/v1/memories/import?scope=${scope}`, file);
const linesOf = (file) => file.trim().split("\n");

async function fill(scope) {
  const workflow = await board.workflow();
  await workflow.ok.put("/fields/shared/home", { value: "Lives in Porto" });
  const { id } = await board.admin.in(workflow.id).ok.post("/promote", { path: "shared/home", scope });
  board.advance(60);
  const user = memoriesOf(await board.agent("ann", { user: "*" }), scope);
  await user.add("Lives in Lisbon", {
    supersedes: id,
    episode: "e",
    occurredAt: "2029-01-01",
    tags: ["home"],
  });
  await user.add("First", { key: "k" });
  const embedding = hasPgvector ? ', "embedding": [0.1, 0.7]' : "";
  await board.admin.ok.post(
    "/v1/memories",
    `{"scope": "${scope}", "key": "k", "text": "\\u0000\\u2028 ✓\\n", "data": [9007199254740993, 1.10], "ttlSeconds": 9000${embedding}}`,
  );
  return workflow;
}

test("an export comes back byte for byte, and erasing its source still forgets a memory", async () => {
  const workflow = await fill("user:a");
  const file = await exported("user:a");
  await board.admin.ok.delete("/v1/memories?scope=user:a");
  board.advance(60);
  expect(await load("user:a", gzipSync(file))).toMatchObject({
    status: 201,
    body: { imported: 3, skipped: 0 },
  });
  expect(await exported("user:a")).toBe(file);
  expect(await memoriesOf(board.admin, "user:a").search("lives")).toEqual(["Lives in Lisbon"]);
  await board.admin.in(workflow.id).ok.post("/erase", { path: "shared/home" });
  expect(await exported("user:a")).not.toContain("Porto");
});

test("a copy in another scope has ids of its own, which agree across parts and repeats", async () => {
  await fill("user:b");
  const file = await exported("user:b");
  for (const line of linesOf(file)) await load("user:c", line);
  expect((await load("user:c", file)).body).toEqual({ imported: 0, skipped: 3 });
  const [old, current] = linesOf(await exported("user:c")).map((line) => JSON.parse(line));
  expect(current).toMatchObject({ id: old.supersededBy, supersedes: old.id, createdBy: "ann" });
  expect(file).not.toContain(old.id);
  expect(await exported("user:b")).toBe(file);
});

test.each([
  ['{"text": "cut', "line 2"],
  ['{"text": "a", "tags": 1}', "tags"],
  ['{"text": "a", "key": "k"}', "An earlier line"],
  [JSON.stringify({ text: "a".repeat(65_537) }), "65536"],
  ["[]", "line 2"],
])("a file with a bad line imports nothing (%#)", async (line, detail) => {
  expect(await load("user:d", `{"text": "Good", "key": "k"}\n${line}`)).toMatchObject(
    refused(400, "invalid_request", { line: 2, detail: expect.stringContaining(detail) }),
  );
  expect(await exported("user:d")).toBe("");
});

test("an import replaces no memory", async () => {
  await memoriesOf(board.admin, "user:e").add("Mine", { key: "k" });
  const file = `${'{"text": "Other"}\n'.repeat(250)}{"text": "Theirs", "key": "k"}`;
  expect(await load("user:e", file)).toMatchObject(refused(409, "already_exists", { line: 251 }));
  expect(linesOf(await exported("user:e"))).toHaveLength(1);
});

test("an agent imports only into scopes that are open to it, and under its own name", async () => {
  const agent = await board.agent("bob");
  const file = '{"text": "Ann agrees", "createdBy": "ann", "updatedBy": "ann"}';
  expect(await load("agent:ann", file, agent)).toMatchObject(refused(403, "forbidden"));
  const reader = await board.agent("cy", { projectMemory: "read" });
  expect(await load("project", file, reader)).toMatchObject(refused(403, "forbidden"));
  await load("agent:bob", file, agent);
  expect(await memoriesOf(agent, "agent:bob").list()).toMatchObject([{ createdBy: "bob", updatedBy: "bob" }]);
});

test("an embedding that a server made is dropped where there is no pgvector", async () => {
  const made = { embedding: [1, 0], embeddingModel: "first" };
  expect((await load("user:f", JSON.stringify({ text: "Owns a puppy", ...made }))).status).toBe(201);
  const { text, embedding, embeddingModel } = JSON.parse(await exported("user:f"));
  expect({ text, embedding, embeddingModel }).toEqual({ text: "Owns a puppy", ...(hasPgvector && made) });
});

test("a writer's embedding that cannot be stored is refused with its line", async () => {
  const file = '{"text": "a"}\n{"text": "b", "embedding": [1, 0]}\n{"text": "c", "embedding": [1, 0, 0]}';
  const [line, cause] = hasPgvector ? [3, "3 dimensions"] : [2, "pgvector"];
  expect(await load("user:g", file)).toMatchObject(
    refused(400, "invalid_request", { line, detail: expect.stringContaining(cause) }),
  );
  expect(await exported("user:g")).toBe("");
});

test.each([
  ["100,000 memories", '{"text":"a"}', 100_000],
  ["64 MiB unpacked", `${'{"text":"a"'.padEnd(65_535)}}`, 1024],
])("an import is refused at the first line past %s", async (_, line, most) => {
  expect(await load("user:h", gzipSync(`${line}\n`.repeat(most + 1)))).toMatchObject(
    refused(413, "too_large", { line: most + 1 }),
  );
  expect(await exported("user:h")).toBe("");
});
