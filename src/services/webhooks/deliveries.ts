import type { EventType } from "../../kernel/events/events.js";
import { Refusal } from "../../kernel/refusal.js";
import { formatTime } from "../../kernel/schemas.js";
import type { Session } from "../../store/database/index.js";
import {
  DELIVERY,
  type Delivery,
  type DeliveryStatus,
  payloadOf,
  selectDeliveries,
} from "../../store/webhooks/deliveries.js";
import { type PageRequest, afterKey, pageOf } from "../../views/page.js";
import { type Caller, writeToProject } from "../caller.js";
import { getWebhook } from "./webhooks.js";

export async function listDeliveries(
  caller: Caller,
  webhook: string,
  { status, cursor, limit }: PageRequest & { readonly status?: DeliveryStatus | undefined },
) {
  await getWebhook(caller, webhook);
  const before = afterKey(cursor);
  let query = deliveriesOf(caller.store.database, webhook);
  if (status) query = query.where("d.status", "=", status);
  if (before !== undefined) query = query.where("d.id", "<", before);
  const rows = await query
    .orderBy("d.id", "desc")
    .limit(limit + 1)
    .execute();
  return pageOf(rows, limit, (row) => ({ item: describeDelivery(row), position: row.id }));
}

/** Sends it again now, whatever its status. */
export function retryDelivery(caller: Caller, webhook: string, id: string) {
  return writeToProject(caller, async (session) => {
    const { kysely } = session;
    const { enabled } = await getWebhook(caller, webhook, session);
    if (!enabled) {
      throw new Refusal(
        "invalid_transition",
        'The webhook is disabled. PATCH it with {"enabled": true}, and then retry the delivery.',
      );
    }
    const { numUpdatedRows } = await kysely
      .updateTable("webhook_deliveries")
      .set({ status: "pending" })
      .where((eb) => eb.and({ webhook, id }))
      .executeTakeFirst();
    if (Number(numUpdatedRows) === 0)
      throw new Refusal(
        "not_found",
        "The webhook has no such delivery, or no longer keeps it. List its deliveries.",
      );
    // A new row, since an attempt that is just ending will remove the old one.
    const job = { project: caller.actor.project, kind: DELIVERY, key: id };
    await kysely
      .deleteFrom("jobs")
      .where((eb) => eb.and(job))
      .execute();
    await kysely
      .insertInto("jobs")
      .values({ ...job, lane: webhook, input: JSON.stringify({ webhook, id }), run_at: caller.store.now() })
      .execute();
    return describeDelivery(
      await deliveriesOf(session, webhook).where("d.id", "=", id).executeTakeFirstOrThrow(),
    );
  });
}

function deliveriesOf(session: Session, webhook: string) {
  return selectDeliveries(session)
    .leftJoin("jobs as j", (join) =>
      join.onRef("j.project", "=", "w.project").on("j.kind", "=", DELIVERY).onRef("j.key", "=", "d.id"),
    )
    .select("j.run_at")
    .where("d.webhook", "=", webhook);
}

function describeDelivery(row: Delivery & { run_at: number | null }) {
  const time = (at: number | null) => (at === null ? undefined : formatTime(at));
  return {
    id: row.id,
    ...payloadOf(row),
    type: row.type as EventType,
    status: row.status as DeliveryStatus,
    attempts: row.attempts,
    lastAttemptAt: time(row.attempted_at),
    nextAttemptAt: time(row.status === "pending" ? row.run_at : null),
    responseStatus: row.response_status ?? undefined,
    error: row.error ?? undefined,
  };
}
