import type { Selectable } from "kysely";
import { formatTime } from "../../kernel/schemas.js";
import type { Session } from "../database/index.js";
import { anyOf, arrayOf, givenRows } from "../database/sql.js";
import type { DeliveryRow } from "../tables.js";

/** The kind of job. `queue_deliveries` adds one for each delivery, with a `DeliveryKey` as its input. */
export const DELIVERY = "webhook";

export const deliveryStatuses = ["pending", "delivered", "failed"] as const;
export type DeliveryStatus = (typeof deliveryStatuses)[number];

export type DeliveryKey = Pick<DeliveryRow, "webhook" | "id">;
export type Delivery = Selectable<DeliveryRow> & { project: string; workflow_id: string };

export interface DeliveryResult
  extends DeliveryKey, Pick<DeliveryRow, "attempted_at" | "response_status" | "error"> {
  /** Null leaves it as it is. */
  readonly status: DeliveryStatus | null;
  readonly attempts: number;
}

/** Ids up to this one are of events before that time. `queue_deliveries` makes them. */
export function lastIdBefore(at: number): string {
  return `msg_${Math.max(0, Math.floor(at)).toString(16).padStart(11, "0")}`;
}

/** What the receiver gets. */
export function payloadOf({ type, at, project, workflow_id: workflow, seq, subject }: Delivery) {
  return { type, timestamp: formatTime(at), data: { project, workflow, seq, id: subject ?? undefined } };
}

export function selectDeliveries({ kysely }: Session) {
  return kysely
    .selectFrom("webhook_deliveries as d")
    .innerJoin("workflows as w", "w.pk", "d.workflow")
    .selectAll("d")
    .select(["w.project", "w.id as workflow_id"]);
}

/** Each delivery with its webhook's columns, which are null if that was deleted. */
export async function loadDeliveries(session: Session, keys: readonly DeliveryKey[]) {
  const rows = await selectDeliveries(session)
    .leftJoin("webhooks as h", (join) =>
      join.onRef("h.project", "=", "w.project").onRef("h.id", "=", "d.webhook"),
    )
    .select(["h.url", "h.secret", "h.old_secret", "h.old_secret_until", "h.disabled_by"])
    .where("d.webhook", "=", anyOf([...new Set(keys.map(({ webhook }) => webhook))]))
    .where("d.id", "=", anyOf(keys.map(({ id }) => id)))
    .execute();
  const byId = new Map(rows.map((row) => [row.id, row]));
  return keys.map(({ id }) => byId.get(id));
}

/** False for a delivery that is gone, or locked: waiting for a purge, with other rows in hand, could deadlock. */
export async function recordResults(
  { kysely }: Session,
  results: readonly DeliveryResult[],
): Promise<boolean[]> {
  const webhooks = anyOf([...new Set(results.map(({ webhook }) => webhook))]);
  const unlocked = kysely
    .selectFrom("webhook_deliveries")
    .select("id")
    .where("webhook", "=", webhooks)
    .where("id", "=", anyOf(results.map(({ id }) => id)))
    .forUpdate()
    .skipLocked();
  const columns =
    "id text, status text, attempts integer, attempted_at bigint, response_status integer, error text";
  const rows = await kysely
    .updateTable("webhook_deliveries as d")
    .from(givenRows(results, columns))
    .set((eb) => ({
      status: eb.fn.coalesce("q.status", "d.status"),
      attempts: eb.ref("q.attempts"),
      attempted_at: eb.ref("q.attempted_at"),
      response_status: eb.ref("q.response_status"),
      error: eb.ref("q.error"),
    }))
    .where("d.webhook", "=", webhooks)
    .where("d.id", "=", anyOf(arrayOf(unlocked)))
    .whereRef("d.id", "=", "q.id")
    .returning("d.id")
    .execute();
  const recorded = new Set(rows.map(({ id }) => id));
  return results.map(({ id }) => recorded.has(id));
}
