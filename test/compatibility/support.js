import { expect } from "vitest";
import { createServer } from "../../src/server.js";
import { callerWith } from "../support/http.js";
import { SERVER_OPTIONS, answerTo } from "./stored.js";

export async function withServer(database, work) {
  const server = await createServer({ ...SERVER_OPTIONS, database });
  return work(server).finally(() => server.close());
}

/** The server answers as the one that `fillAndRecord` saw, and work goes on where it stopped. */
export async function expectWhole(server, { answers, keeper: headers, lease, retried }) {
  const root = callerWith(server);
  for (const [url, answer] of Object.entries(answers))
    expect({ answer: await answerTo(root, `/v1/${url}`) }, url).toMatchObject({ answer });
  const keeper = root.with(headers).in("main");
  expect((await keeper.get("/fields/open/exact")).text).toContain("9007199254740993");
  expect(await keeper.ok.post("/commits", retried.body, retried.headers)).toMatchObject({ seq: retried.seq });
  expect(await keeper.ok.post("/tasks/held/complete", { token: lease })).toMatchObject({
    seq: retried.seq + 1,
  });
  expect(await keeper.ok.get("/audit/verify")).toMatchObject({ ok: true });
  expect((await root.ok.post("/v1/memories/search", { query: "moon" })).items).toHaveLength(1);
  await root.ok.post("/v1/workflows", { id: "new" });
  await root.in("new").ok.put("/artifacts/new", "New bytes");
  await root.ok.post("/v1/memories", { scope: "user:new", text: "New" });
}
