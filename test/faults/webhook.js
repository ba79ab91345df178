import { Webhook } from "standardwebhooks";
import { startReceiver } from "../webhooks/receiver.js";
import { administer } from "./administer.js";
import { eventually } from "./timing.js";

const REFUSED_AT_FIRST = 0.2;

/** A webhook on the workflow that has this label. Its receiver refuses some first attempts. */
export async function startWebhook(cluster, label, random) {
  const received = [];
  const receiver = await startReceiver(({ body, headers, event }) => {
    const id = headers["webhook-id"];
    const isAccepted = received.some((earlier) => earlier.id === id) || !random.chance(REFUSED_AT_FIRST);
    received.push({ id, event, isAccepted, isVerified: verifies(body, headers) });
    return isAccepted ? 204 : 500;
  });
  const settings = { url: receiver.url, events: ["task.ready"], labels: [label] };
  const { id, secret } = await administer(cluster, "/v1/webhooks", settings, `${label}.webhook`);

  function verifies(body, headers) {
    try {
      return Boolean(new Webhook(secret).verify(body, headers));
    } catch {
      return false;
    }
  }

  /** Call it once the log has been read. Leases go on expiring, so `head` may be past the end of that log. */
  return async function finish() {
    const path = `/v1/webhooks/${id}`;
    await eventually(
      "the pending deliveries",
      async () => (await administer(cluster, `${path}/deliveries?status=pending`)).items.length === 0,
    );
    await administer(cluster, path, undefined, `${label}.delete`, "DELETE");
    receiver.close();
    return { received, head: (await administer(cluster, `/v1/workflows/${label}`)).seq };
  };
}
