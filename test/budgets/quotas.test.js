import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
let quotas = 0;

async function quota(limit, windowSeconds = 60) {
  const url = `/v1/quotas/q${++quotas}`;
  await board.admin.ok.put(url, { limit, windowSeconds });
  const worker = board.admin.as("worker");
  return { url, worker, take: (amount) => worker.post(`${url}/take`, { amount }) };
}

test("of 100 concurrent takes against 37, through two servers, exactly 37 succeed", async () => {
  const { url, worker } = await quota(37);
  const servers = [board.server, await board.secondServer()];
  const replies = await Promise.all(
    Array.from({ length: 100 }, (_, index) => worker.via(servers[index % 2]).post(`${url}/take`)),
  );
  const used = replies.filter(({ status }) => status === 200).map(({ body }) => body.used);
  expect(used.sort((a, b) => a - b)).toEqual(Array.from({ length: 37 }, (_, index) => index + 1));
  expect(replies.filter(({ status }) => status === 429)).toHaveLength(63);
});

test("the window slides, and Retry-After says when the amount will fit", async () => {
  const { url, worker, take } = await quota(3);
  await take(1);
  board.advance(20);
  await take(2);
  board.advance(10.5);
  const [one, two] = [await take(1), await take(2)];
  expect(one).toMatchObject(refused(429, "rate_limited", { retryAfterSeconds: 29.5 }));
  expect([one, two].map(({ headers }) => headers.get("retry-after"))).toEqual(["30", "50"]);
  board.advance(29.5);
  expect(await worker.ok.get(url)).toMatchObject({ used: 2, remaining: 1 });
  expect((await take(2)).body.retryAfterSeconds).toBe(20);
  expect((await take(1)).body).toMatchObject({ used: 3, remaining: 0 });
  board.advance(60);
  expect((await take(3)).status).toBe(200);
});

test("decimal amounts are exact, and one above the limit is told that it never fits", async () => {
  const { take } = await quota(0.3);
  await take(0.1);
  expect((await take(0.2)).body).toMatchObject({ used: 0.3, remaining: 0 });
  expect((await take(1e-30)).status).toBe(429);
  expect((await take(1)).body.detail).toContain("never fit");
  expect(await take(-1)).toMatchObject(refused(400, "invalid_request"));
});

test("a block stops every agent, is not cut short by a shorter one, and an admin can end it", async () => {
  const { url, worker, take } = await quota(10);
  await worker.as("other").ok.post(`${url}/block`, { seconds: 30 });
  await worker.ok.post(`${url}/block`, { seconds: 1 });
  board.advance(29);
  expect(await take()).toMatchObject(refused(429, "rate_limited", { retryAfterSeconds: 1 }));
  board.advance(1);
  expect((await take()).body).toMatchObject({ used: 1, blockedUntil: null });
  await worker.ok.post(`${url}/block`, { seconds: 30 });
  expect((await worker.delete(`${url}/block`)).status).toBe(403);
  await board.admin.ok.delete(`${url}/block`);
  expect((await take()).status).toBe(200);
});

test("setting a quota again keeps what was taken, and deleting it forgets it", async () => {
  const { url, take } = await quota(2);
  await take(2);
  expect(await board.admin.ok.put(url, { limit: 3, windowSeconds: 60 })).toMatchObject({
    used: 2,
    remaining: 1,
  });
  await board.admin.ok.delete(url);
  expect(await take()).toMatchObject(refused(404, "not_found"));
  expect(await board.admin.ok.put(url, { limit: 3, windowSeconds: 60 })).toMatchObject({ used: 0 });
});

test("a retried take counts once, and a refused one can be retried under its key", async () => {
  const { url, worker } = await quota(1);
  const take = (key) => worker.post(`${url}/take`, {}, { "idempotency-key": key });
  expect((await Promise.all([take("a"), take("a")])).map(({ status }) => status)).toEqual([200, 200]);
  expect((await take("b")).status).toBe(429);
  board.advance(60);
  expect((await take("b")).status).toBe(200);
});

test("only a project's admin manages quotas, and no other project sees them", async () => {
  const { url, worker } = await quota(1);
  const body = { limit: 9, windowSeconds: 1 };
  const limitedAdmin = await board.agent("ops", { admin: true, workflow: "one" });
  for (const caller of [worker, limitedAdmin]) {
    expect(await caller.put(url, body)).toMatchObject(refused(403, "forbidden"));
    expect(await caller.delete(url)).toMatchObject(refused(403, "forbidden"));
  }
  const outsider = await board.agent("ops", { project: "other", admin: true });
  expect((await outsider.post(`${url}/take`)).status).toBe(404);
  expect((await outsider.post(`${url}/block`, { seconds: 5 })).status).toBe(404);
  for (const name of ["b", "a", "c"]) await outsider.ok.put(`/v1/quotas/${name}`, body);
  expect((await outsider.all("/v1/quotas?limit=2")).map(({ name }) => name)).toEqual(["a", "b", "c"]);
});
