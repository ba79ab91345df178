import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { cliOn } from "../cli/in-process.js";
import { blocksOf } from "../docs/shown-output.js";
import { useBoard } from "../support/server.js";
import { startReceiver } from "./receiver.js";
import { tasks, verify } from "./support.js";

const board = useBoard();
const cli = cliOn(board);
const webhook = async (...args) => (await cli("webhook", ...args)).stdout;

test("the command line takes a webhook from its creation, through an outage, to its deletion", async () => {
  const receiver = await startReceiver(() => 410);
  onTestFinished(receiver.close);
  const secret = (await webhook("create", receiver.url, "--event", "task.*", "--label", "a")).trim();
  await board.workflow({ labels: ["a"], ...tasks("pay") });
  await board.server.sweep();
  expect(verify(secret, receiver.requests[0]).data.id).toBe("pay");
  const [, id] = /(hook_\w+) +disabled by receiver +task\.\* +a /.exec(await webhook("list"));
  expect(await webhook("deliveries", id, "--status", "failed")).toMatch(
    /task\.ready +wf-1 +pay +failed +1 .*410/,
  );

  expect((await cli("webhook", "retry", id, "--failed")).stderr).toContain("`stateboard webhook enable ID`");
  receiver.answer = () => 204;
  await webhook("enable", id);
  await webhook("update", id, "--to", `${receiver.url}/new`);
  const rotated = (await webhook("rotate", id, "--overlap-seconds", "0")).trim();
  expect(await cli("webhook", "retry", id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--failed"),
  });
  expect(await webhook("retry", id, "--failed")).toBe("Deliveries to be sent again: 1.\n");
  await board.server.sweep();
  expect(receiver.requests[1].url).toBe("/new");
  expect(verify(rotated, receiver.requests[1]).data.id).toBe("pay");

  expect(JSON.parse(await webhook("disable", id, "--json"))).toMatchObject({
    disabledBy: "admin",
    labels: ["a"],
  });
  await webhook("delete", id);
  expect(await board.admin.all("/v1/webhooks")).toEqual([]);
});

test.each(["chat", "worker"])("the guide shows the %s example as CI runs it", (name) => {
  const source = readFileSync(new URL(`../../examples/webhooks/${name}.js`, import.meta.url), "utf8");
  expect(blocksOf("docs/webhooks.md", "js")).toContain(source);
});
