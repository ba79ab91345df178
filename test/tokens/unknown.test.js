import { afterEach, expect, test, vi } from "vitest";
import { digest } from "../../src/kernel/digest.js";
import { limits } from "../../src/kernel/limits.js";
import { BaseSession } from "../../src/store/database/session.js";
import { callerWith } from "../support/http.js";
import { useBoard } from "../support/server.js";

const board = useBoard();
const realLimits = { ...limits };
const { query } = BaseSession.prototype;
const whoami = (token) => callerWith(board.server, token).get("/v1/whoami");
const mint = async () => board.admin.ok.post("/v1/tokens", { agent: "known" });

afterEach(() => {
  Object.assign(limits, realLimits);
  vi.restoreAllMocks();
});

/** Keeps back the database's answers to the lookups that `isHeld`, until `release()`. */
function holdLookups(isHeld) {
  const lookups = { held: 0 };
  const released = new Promise((resolve) => (lookups.release = resolve));
  vi.spyOn(BaseSession.prototype, "query").mockImplementation(async function (text, params) {
    const rows = await query.call(this, text, params);
    if (!text.includes("FROM tokens WHERE hash") || !isHeld(params[0])) return rows;
    lookups.held++;
    return released.then(() => rows);
  });
  return lookups;
}

test("made-up tokens share their queries, get 503 past a bound, and do not hold up a known token", async () => {
  limits.requestsWithUncheckedTokens = 50;
  const { token } = await mint();
  await whoami(token);
  const lookups = holdLookups((hashes) => !hashes.includes(digest(token)));
  const replies = [];
  const flood = Array.from({ length: 80 }, async (_, index) =>
    replies.push(await whoami(`sb_${index % 70}`)),
  );
  await expect.poll(() => replies.length, { timeout: 60_000 }).toBe(30);
  for (const { status, headers } of replies) expect([status, headers.get("retry-after")]).toEqual([503, "1"]);

  // Neither the end of its time in the cache nor another's revocation makes it a stranger.
  board.advance(limits.tokenCacheSeconds);
  expect((await whoami(token)).status).toBe(200);
  await board.admin.ok.delete(`/v1/tokens/${(await mint()).id}`);
  expect((await whoami(token)).status).toBe(200);

  lookups.release();
  await Promise.all(flood);
  expect(replies.slice(30).map(({ status }) => status)).toEqual(Array(50).fill(401));
  expect(lookups.held).toBeLessThanOrEqual(2);
  expect((await whoami((await mint()).token)).status).toBe(200);
});

test("only so many requests wait while a known token is checked again", async () => {
  limits.requestsWithUncheckedTokens = 5;
  const { token } = await mint();
  await whoami(token);
  board.advance(limits.tokenCacheSeconds);
  const lookups = holdLookups(() => true);
  const statuses = [];
  const flood = Array.from({ length: 8 }, async () => statuses.push((await whoami(token)).status));
  await expect.poll(() => statuses, { timeout: 60_000 }).toEqual([429, 429, 429]);
  lookups.release();
  await Promise.all(flood);
  expect(statuses.slice(3)).toEqual(Array(5).fill(200));
  expect((await whoami(token)).status).toBe(200);
});

test("a lookup that a revocation overtakes is not kept", async () => {
  const { id, token } = await mint();
  const lookups = holdLookups(() => true);
  const overtaken = whoami(token);
  await expect.poll(() => lookups.held, { timeout: 60_000 }).toBe(1);
  await board.admin.ok.delete(`/v1/tokens/${id}`);
  lookups.release();
  await overtaken;
  expect((await whoami(token)).status).toBe(401);
});
