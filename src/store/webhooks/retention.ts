import { webhookLimits } from "../../kernel/limits.js";
import { anyOf, arrayOf } from "../database/sql.js";
import { DELIVERY, type DeliveryStatus, deliveryStatuses, lastIdBefore } from "./deliveries.js";
import type { SenderContext, WebhookSender } from "./sender.js";

const ROWS_PER_STEP = 5000;

/** For each webhook and status that has too many deliveries, or finished ones that are too old: the last id to go. */
const EXCESS = `
  SELECT h.project, h.id AS webhook, s.status, c.through
  FROM webhooks h, unnest($1::text[]) AS s(status),
  LATERAL (
    SELECT greatest(
      (SELECT d.id FROM webhook_deliveries d WHERE d.webhook = h.id AND d.status = s.status
       ORDER BY d.id DESC OFFSET $2 LIMIT 1),
      CASE WHEN s.status <> 'pending' THEN $3::text END) AS through
    OFFSET 0
  ) c
  WHERE (SELECT min(d.id) FROM webhook_deliveries d WHERE d.webhook = h.id AND d.status = s.status) <= c.through`;

type Context = SenderContext & { readonly webhooks: WebhookSender };

interface Excess {
  readonly project: string;
  readonly webhook: string;
  readonly status: DeliveryStatus;
  readonly through: string;
}

/** Gives up the oldest of a backlog that is over its limit, and forgets finished deliveries. True if more are waiting. */
export async function dropOldDeliveries(store: Context): Promise<boolean> {
  const { deliveriesKept, keptSeconds } = webhookLimits;
  const expired = lastIdBefore(store.now() - keptSeconds * 1000);
  // Raw: Kysely has no short way to say it.
  const excesses = await store.database.query<Excess>(EXCESS, [deliveryStatuses, deliveriesKept, expired]);
  let isMoreWaiting = false;
  for (const excess of excesses) if ((await dropSome(store, excess)) === ROWS_PER_STEP) isMoreWaiting = true;
  return isMoreWaiting;
}

async function dropSome(store: Context, { project, webhook, status, through }: Excess): Promise<number> {
  const oldest = store.database.kysely
    .selectFrom("webhook_deliveries")
    .select("id")
    .where((eb) => eb.and({ webhook, status }))
    .where("id", "<=", through)
    .orderBy("id")
    .limit(ROWS_PER_STEP)
    .forUpdate()
    .skipLocked();
  const ids = anyOf(arrayOf(oldest));
  if (status !== "pending") {
    const deliveries = store.database.kysely.deleteFrom("webhook_deliveries");
    const dropped = await deliveries.where("webhook", "=", webhook).where("id", "=", ids).executeTakeFirst();
    return Number(dropped.numDeletedRows);
  }
  const givenUp = await store.database.transaction(async ({ kysely }) => {
    const error = `It was given up, since ${webhookLimits.deliveriesKept} newer deliveries were waiting.`;
    const rows = await kysely
      .updateTable("webhook_deliveries")
      .set({ status: "failed", error })
      .where("webhook", "=", webhook)
      .where("id", "=", ids)
      .returning(["id", "at"])
      .execute();
    await kysely
      .deleteFrom("jobs")
      .where((eb) => eb.and({ project, kind: DELIVERY }))
      .where("key", "=", anyOf(rows.map(({ id }) => id)))
      .execute();
    return rows;
  });
  for (const { at } of givenUp) store.webhooks.report("failed", at);
  store.log.warn({ project, webhook, givenUp: givenUp.length }, "a webhook's backlog is over its limit");
  return givenUp.length;
}
