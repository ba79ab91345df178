import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { inTurn, listen } from "./proxy.js";
import { behindProxy, clientAt, failure } from "./support.js";

const board = useBoard();
const busy = (seconds) => (response) => response.writeHead(503, { "retry-after": seconds }).end("busy");

test("a write whose reply is lost, cut or late is applied once", async () => {
  const silent = () => undefined;
  const { direct, flaky, proxy } = await behindProxy(board, inTurn(/log/, "drop", "cut", silent), {
    timeoutSeconds: 1,
  });
  expect(await flaky.append("log", "once")).toMatchObject({ seq: 2 });
  expect((await direct.get("log")).value).toEqual(["once"]);
  expect(proxy.requests.length).toBeGreaterThanOrEqual(4);
});

test("update() does not apply twice when its reply is lost", async () => {
  const { direct, flaky } = await behindProxy(board, inTurn(/count/, undefined, "drop"));
  await flaky.update("shared/count", (count = 0) => count + 1);
  expect((await direct.get("shared/count")).value).toBe(1);
});

test("a write that ends in doubt names the key that settles it", async () => {
  const { direct, flaky } = await behindProxy(board, () => "drop", { retrySeconds: 0 });
  const { code, unsettledKey } = await failure(flaky.append("log", "once"));
  expect(code).toBe("unreachable");
  await direct.append("log", "once", { idempotencyKey: unsettledKey });
  expect((await direct.get("log")).value).toEqual(["once"]);
});

test("Retry-After is waited out, unless it is longer than the client would wait", async () => {
  const { flaky, proxy } = await behindProxy(board, inTurn(/state/, busy(1), undefined, busy(3600)));
  await flaky.state();
  expect(proxy.requests[1].at - proxy.requests[0].at).toBeGreaterThanOrEqual(1000);
  expect(await failure(flaky.state())).toMatchObject({ status: 503, retryAfterSeconds: 3600 });
});

test("a refusal is not retried", async () => {
  const { flaky, proxy } = await behindProxy(board);
  expect(await failure(flaky.put("nowhere", 1))).toMatchObject({ code: "unknown_field" });
  expect(proxy.requests).toHaveLength(1);
});

test("a stream is sent again only if it can be opened again", async () => {
  const { direct, flaky } = await behindProxy(board, inTurn(/artifacts/, "drop", "drop"));
  const open = () => Readable.from([Buffer.from("tide")]);
  expect(await failure(flaky.artifacts.put("a", open()))).toMatchObject({ code: "unreachable" });
  await flaky.artifacts.put("b", open);
  expect(await direct.list("GET W/artifacts/{name}/versions", { params: { name: "b" } }).all()).toMatchObject(
    [{ size: 4 }],
  );
});

test("a signal ends the retries with its own reason", async () => {
  const stop = new AbortController();
  const { flaky } = await behindProxy(board, () => (response) => {
    busy(20)(response);
    stop.abort(new Error("enough"));
  });
  await expect(flaky.get("log", { signal: stop.signal })).rejects.toThrow("enough");
});

test("a client that has reached its server waits through a restart", async () => {
  const workflow = await clientAt(board.url).createWorkflow();
  let pending;
  await board.restart({}, () => void (pending = workflow.put("shared/a", 1)));
  expect(await pending).toMatchObject({ seq: 2 });
});

test("a wrong URL or token gives one clear line, without retries", async () => {
  const closed = await listen();
  closed.close();
  const page = await listen((_request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<p>\nHi"),
  );
  const moved = await listen((_request, response) => response.writeHead(301, { location: "/login" }).end());
  const lineFor = async (url, options) =>
    (await failure(clientAt(url, { retrySeconds: 3600, ...options }).whoami())).message;

  expect(await lineFor(closed.url)).toMatch(
    /^Cannot reach Stateboard at http:\S+ \(ECONNREFUSED\)\. Check the URL.*$/,
  );
  expect(await lineFor(page.url)).toMatch(
    /^http:\S+ did not answer as Stateboard does \(HTTP 200, text\/html\).*$/,
  );
  expect(await lineFor(moved.url)).toMatch(/a redirect to \/login/);
  expect(await lineFor(board.url.replace("http", "https"))).toMatch(/^Cannot reach Stateboard at https:.*$/);
  expect(await lineFor(board.url, { token: "sb_wrong" })).toMatch(
    /^Stateboard at \S+ refused the token\..*$/,
  );
  expect(await lineFor(board.url, { token: "" })).toMatch(/needs a token.*STATEBOARD_TOKEN/);
  expect(() => clientAt("postgres://user:secret@127.0.0.1/db")).toThrow(
    /^The Stateboard URL must look like(?!.*secret)/,
  );
  await expect(clientAt(closed.url).workflow("a").watch().next()).rejects.toThrow(/Cannot reach/);
  await expect(clientAt(closed.url).work(() => undefined)).rejects.toThrow(/Cannot reach/);
});

test("a URL and token work as people paste them", async () => {
  const token = `Bearer ${board.server.adminToken}\r\n`;
  for (const url of [`${board.url}/`, ` ${board.url}/v1/ `, board.url.replace("http://", "")])
    expect(await clientAt(url, { token }).whoami()).toMatchObject({ agent: "lead" });
});

test("a write whose reply is garbled is in doubt", async () => {
  const garbled = (response) => response.socket.end("garbled\r\n\r\n");
  const { flaky } = await behindProxy(board, inTurn(/log/, garbled), { retrySeconds: 0 });
  await flaky.state();
  expect(await failure(flaky.append("log", 1))).toMatchObject({ unsettledKey: expect.any(String) });
});

test.each(['{"items": []}', "{}", "null"])("a list that is answered with %s gives one line", async (text) => {
  const other = await listen((_request, response) => response.end(text));
  await expect(clientAt(other.url).workflows().all()).rejects.toThrow(/^http.*with a list.*$/);
});
