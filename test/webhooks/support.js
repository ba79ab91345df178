import { Webhook } from "standardwebhooks";
import { onTestFinished } from "vitest";
import { startReceiver } from "./receiver.js";

export const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

/** A webhook and its receiver, both of which end with the test. */
export async function hookOn(board, { answer, admin = board.admin, ...settings } = {}) {
  const receiver = await startReceiver(answer);
  const hook = await admin.ok.post("/v1/webhooks", { url: receiver.url, events: ["*"], ...settings });
  const path = `/v1/webhooks/${hook.id}`;
  onTestFinished(() => admin.delete(path).then(receiver.close));
  const deliveries = (query = "") => admin.all(`${path}/deliveries${query}`);
  /** What has arrived since the last call, once all that is due has been sent. */
  async function heard() {
    await board.server.sweep();
    const events = receiver.requests.splice(0).map((request) => verify(hook.secret, request));
    return events.map(({ type, data }) => `${type} ${data.id ?? ""}`.trim()).sort();
  }
  return { ...hook, path, receiver, deliveries, heard };
}

export const tasks = (...ids) => ({ ops: ids.map((id) => ({ op: "task.create", id })) });
export const rowsOf = (board, text, params) => board.sql((session) => session.query(text, params));
