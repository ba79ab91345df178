import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { inTurn } from "./proxy.js";
import { behindProxy, clientAt, failure } from "./support.js";

const board = useBoard();

test("a watch has no gap and no repeat across broken streams and a restart", async () => {
  const { direct, flaky, proxy } = await behindProxy(board, inTurn(/watch/, "cut"));
  const seen = [];
  for await (const { seq } of flaky.watch()) {
    seen.push(seq);
    if (seq === 6) break;
    if (seq === 2) proxy.hangUp();
    if (seq === 4) await board.restart();
    await direct.append("log", seq);
  }
  expect(seen).toEqual([1, 2, 3, 4, 5, 6]);
});

test('a watch from "now" keeps its place when the stream breaks before any event', async () => {
  const faults = [(response) => direct.put("shared/a", "🌊").then(() => response.destroy())];
  const { direct, flaky } = await behindProxy(board, inTurn(/watch/, ...faults));
  await direct.put("shared/a", "before");
  const events = flaky.watch({ after: "now", prefix: "shared" });
  expect((await events.next()).value).toMatchObject({ seq: 3, ops: [{ value: "🌊" }] });
  await events.return();
});

test("a signal ends a watch quietly, and a purge with the reason", async () => {
  const workflow = await clientAt(board.url, { agent: undefined }).createWorkflow();
  const stop = new AbortController();
  const [stopped, purged] = [workflow.watch({ signal: stop.signal }), workflow.watch()];
  await Promise.all([stopped.next(), purged.next()]);
  const pending = stopped.next();
  stop.abort();
  expect(await pending).toMatchObject({ done: true });
  await workflow.call("DELETE W");
  expect(await failure(purged.next())).toMatchObject({ code: "not_found" });
});

test("an error of the reader's or the codec's ends a watch, and is not taken for an outage", async () => {
  const workflow = await clientAt(board.url).createWorkflow();
  const events = workflow.watch();
  await events.next();
  await expect(events.throw(new Error("enough"))).rejects.toThrow("enough");

  const json = { stringify: JSON.stringify, parse: () => JSON.parse("{") };
  await expect(clientAt(board.url, { json }).workflow(workflow.id).watch().next()).rejects.toThrow(
    SyntaxError,
  );
});
