import { once } from "node:events";
import { connect } from "node:net";
import { fastify } from "fastify";
import { afterEach, beforeEach, expect, test } from "vitest";
import { z } from "zod";
import { mountRoutes } from "../../src/http/mount.js";
import { sendProblem } from "../../src/http/problem.js";
import { route } from "../../src/http/route.js";
import { admissionLimits, pacingLimits } from "../../src/kernel/limits.js";
import { useSmallLimits } from "./support.js";

const KiB = 1024;
useSmallLimits({ requests: 10, uploads: 3, bytes: 512 * KiB, slots: 2 });

// The work of this app ends only when a test says so, which makes overload exact on a machine of any speed.
let app, url, started, finish, arrived;
beforeEach(async () => {
  [started, arrived] = [[], 0];
  const finished = new Promise((resolve) => (finish = resolve));
  const slow = route({
    method: "POST",
    url: "/work",
    body: z.object({ text: z.string().optional(), quick: z.boolean().optional(), reply: z.int().optional() }),
    async handle({ actor, body }) {
      started.push(actor.tokenId);
      if (!body.quick) await finished;
      return { text: "x".repeat(body.reply ?? 0) };
    },
  });
  const authenticate = async ({ authorization }) => {
    arrived++;
    return { project: authorization.split("/")[0], tokenId: authorization };
  };
  app = fastify({ forceCloseConnections: true }).setErrorHandler(sendProblem);
  mountRoutes(app, [slow], { authenticate, stores: { find: () => ({}) } });
  url = new URL("/work", await app.listen({ host: "127.0.0.1", port: 0 }));
});
afterEach(async () => {
  finish();
  await app.close();
});

async function post(authorization, body = {}, options = {}) {
  const sent = { method: "POST", headers: { authorization }, body: JSON.stringify(body), ...options };
  const response = await fetch(url, sent);
  return { status: response.status, retry: response.headers.get("retry-after"), ...(await response.json()) };
}

/** Sends `count` requests at once, and waits until `refusals` of them have been answered. */
async function flood(token, count, refusals, body) {
  const [early, before] = [[], arrived];
  const replies = Array.from({ length: count }, () => post(token, body));
  for (const reply of replies)
    reply.then(
      (answer) => early.push(answer),
      () => undefined,
    );
  await expect.poll(() => [early.length, arrived - before]).toEqual([refusals, count]);
  return { early: [...early], replies };
}

async function rawRequest(text) {
  const socket = connect(Number(url.port), "127.0.0.1").on("error", () => undefined);
  await once(socket, "connect");
  socket.write(text);
  return socket;
}
const head = (length) =>
  `POST /work HTTP/1.1\r\nHost: x\r\nAuthorization: a/1\r\nContent-Type: a/b\r\nContent-Length: ${length}\r\n\r\n`;
const quick = { quick: true };

test("at ten times a token's limit the excess gets 429, the rest is served, and other tokens do not wait", async () => {
  const { early, replies } = await flood("a/1", 100, 90);
  expect(early).toEqual(
    Array(90).fill(expect.objectContaining({ status: 429, retry: "1", code: "rate_limited" })),
  );
  expect(started).toHaveLength(2);
  expect(await post("a/2", quick)).toMatchObject({ status: 200 });
  finish();
  expect((await Promise.all(replies)).filter(({ status }) => status === 200)).toHaveLength(10);
  expect(await post("a/1")).toMatchObject({ status: 200 });
});

test("a project with many tokens leaves room for other projects, and a full server answers 503", async () => {
  for (const token of ["a/1", "a/2"]) await flood(token, 11, 1);
  expect(await post("a/3")).toMatchObject({ status: 429, detail: expect.stringContaining("This project") });
  expect(await post("b/1", quick)).toMatchObject({ status: 200 });
  for (const token of ["b/1", "b/2"]) await flood(token, 11, 1);
  expect(await post("c/1")).toMatchObject({ status: 503, retry: "1", code: "unavailable" });
});

test("a token that holds little gets its turn in a full project, ahead of the others' backlog", async () => {
  admissionLimits.reservedPart = 0.1;
  for (const token of ["a/1", "a/2"]) await flood(token, 11, 1);
  const { replies } = await flood("a/3", 2, 1);
  finish();
  expect((await Promise.all(replies)).map(({ status }) => status).sort()).toEqual([200, 429]);
  expect(started.indexOf("a/3")).toBe(4);
});

test("bodies count by their bytes, declared or not, and a large one takes several slots", async () => {
  const large = { text: "x".repeat(200 * KiB) };
  const { early } = await flood("a/1", 3, 1, large);
  expect(early).toMatchObject([{ status: 429, detail: expect.stringContaining("of bodies") }]);
  await expect.poll(() => started).toHaveLength(1);
  const chunked = { body: new Blob([JSON.stringify(large)]).stream(), duplex: "half" };
  expect(await post("a/1", {}, chunked)).toMatchObject({ status: 429 });
  expect(started).toHaveLength(1);
});

test("a reply that is not read counts until its client leaves", async () => {
  const body = JSON.stringify({ ...quick, reply: 32 * KiB * KiB });
  const socket = await rawRequest(head(body.length) + body);
  await expect.poll(() => post("a/1", quick)).toMatchObject({ status: 429 });
  socket.destroy();
  await expect.poll(() => post("a/1", quick)).toMatchObject({ status: 200 });
});

test("stalled uploads are bounded, and take no slot", async () => {
  for (let count = 0; count < 3; count++) await rawRequest(`${head(100)}{`);
  await expect.poll(() => arrived).toBe(3);
  const [refusal] = await once(await rawRequest(`${head(100)}{`), "data");
  expect(String(refusal)).toMatch(/^HTTP\/1.1 429[^]*3 uploads/);
  await rawRequest(`${head(2)}{}`);
  await expect.poll(() => started).toHaveLength(1);
});

test("a stalled upload is cut off", async () => {
  admissionLimits.idleSeconds = 0.05;
  await once((await rawRequest(`${head(100)}{`)).resume(), "close");
  expect(started).toEqual([]);
});

test("a request that waits too long for its turn gets 503, and never runs", async () => {
  admissionLimits.queueSeconds = 0.05;
  const { early } = await flood("a/1", 3, 1);
  expect(early).toMatchObject([{ status: 503, retry: "1" }]);
  finish();
  await post("a/2");
  expect(started).toEqual(["a/1", "a/1", "a/2"]);
});

test("hanging up frees nothing while the work goes on, and everything after it, pipelined requests too", async () => {
  const socket = await rawRequest(`${head(2)}{}`.repeat(10));
  await expect.poll(() => arrived).toBe(10);
  socket.destroy();
  expect(await post("a/1")).toMatchObject({ status: 429 });
  finish();
  const tenAtOnce = async () => {
    let text = "";
    const again = await rawRequest(`${head(2)}{}`.repeat(10));
    for await (const piece of again) if ((text += piece).match(/HTTP\/1.1/g).length === 10) break;
    return text.match(/HTTP\/1.1 200/g)?.length;
  };
  await expect.poll(tenAtOnce).toBe(10);
});

test("a token with a backlog gets few slots, but only while it shares the server", async ({
  onTestFinished,
}) => {
  const { backlog } = pacingLimits;
  onTestFinished(() => void (pacingLimits.backlog = backlog));
  admissionLimits.perToken = { ...admissionLimits.perToken, slots: 8 };
  pacingLimits.backlog = { ...backlog, requests: 2, slots: 2 };
  await flood("a/1", 11, 1);
  await flood("a/2", 11, 1);
  await expect.poll(() => started).toEqual([...Array(8).fill("a/1"), "a/2", "a/2"]);
});
