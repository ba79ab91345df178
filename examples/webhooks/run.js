// A refund waits for a person, who hears of it in a chat. Approving it wakes a worker that was not running.
// The chat service and the serverless platform are mocks on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { text } from "node:stream/consumers";
import { createServer } from "stateboard";
import { Stateboard } from "stateboard/client";
import { notifyChat } from "./chat.js";
import { wakeWorker } from "./worker.js";

/** Runs the function that is deployed at a request's path. */
const functions = new Map();
const platform = createHttpServer(async (incoming, outgoing) => {
  const { method, headers, url } = incoming;
  const request = new Request(platformUrl + url, { method, headers, body: await text(incoming) });
  outgoing.writeHead((await functions.get(url)(request)).status).end();
});
await once(platform.listen(0, "127.0.0.1"), "listening");
const platformUrl = `http://127.0.0.1:${platform.address().port}`;

const message = new Promise((resolve) => {
  functions.set("/chat", async (request) => {
    resolve((await request.json()).text);
    return new Response();
  });
});

const server = await createServer({ webhookAllow: ["127.0.0.1"] });
try {
  const admin = new Stateboard({ url: server.url, token: server.adminToken });
  async function boardOf(agent) {
    const { token } = await admin.call("POST /v1/tokens", { body: { agent } });
    return new Stateboard({ url: server.url, token });
  }
  async function deploy(path, events, build) {
    const { secret } = await admin.webhooks.create({ url: platformUrl + path, events });
    functions.set(path, build(secret));
    const unsigned = await fetch(platformUrl + path, { method: "POST", body: "{}" });
    assert.equal(unsigned.status, 401);
  }
  const [lead, notifier, payer, maria] = await Promise.all(
    ["lead", "notifier", "payer", "maria"].map(boardOf),
  );
  const chatUrl = `${platformUrl}/chat`;
  const handler = (job) => {
    console.log(`The worker wakes, and does the task ${job.task.id}.`);
    return { refunded: 40 };
  };
  await deploy("/notify", ["approval.requested"], (secret) =>
    notifyChat({ secret, board: notifier, chatUrl }),
  );
  await deploy("/work", ["task.ready"], (secret) => wakeWorker({ secret, board: payer, handler }));

  const run = await lead.createWorkflow({
    id: "refund-7",
    ops: [
      { op: "approval.request", id: "send", title: "Refund $40 to Ada <!everyone>", approvers: ["maria"] },
      { op: "task.create", id: "pay", approval: "send" },
    ],
  });
  console.log(`In the chat: ${await message}`);
  const [title, link] = (await message).split("\n");
  assert.equal(title, "Approval needed: Refund $40 to Ada  !everyone ");
  const opened = new URLSearchParams(link.split("#/open?")[1]);
  await maria.workflow(opened.get("workflow")).decide(opened.get("id"), { decision: "approve" });
  console.log("Maria approves.");

  for await (const { ops } of run.watch({ after: 0, signal: AbortSignal.timeout(120_000) }))
    if (ops.some(({ op }) => op === "task.complete")) break;
  const task = await run.call("GET W/tasks/{task}", { params: { task: "pay" } });
  assert.deepEqual([task.status, task.result], ["completed", { refunded: 40 }]);
  for await (const { id } of admin.webhooks.list()) {
    await server.sweep();
    for await (const { type, status } of admin.webhooks.deliveries(id)) console.log(`${type}: ${status}`);
  }
} finally {
  await server.close();
  platform.close();
}
