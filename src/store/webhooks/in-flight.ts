import { setTimeout as sleep } from "node:timers/promises";
import { webhookLimits } from "../../kernel/limits.js";
import type { Session } from "../database/index.js";

const POLL_MS = 20;

/** Open transactions that have written a commit and read the webhooks. Postgres keeps both locks until they end. */
const IN_FLIGHT = `
  SELECT virtualtransaction AS id FROM pg_locks
  WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND (relation = 'webhooks'::regclass OR (relation = 'audit'::regclass AND mode = 'RowExclusiveLock'))
  GROUP BY 1 HAVING count(DISTINCT relation) = 2`;

/**
 * Waits for the commits that may have read the webhooks before a change to them. Afterwards, each commit is either
 * there to be read or follows the change. A lock of our own would do the same, but would make commits wait.
 */
export async function awaitCommitsInFlight(session: Session): Promise<void> {
  // Raw: the catalogue.
  const inFlight = async () => (await session.query<{ id: string }>(IN_FLIGHT)).map(({ id }) => id);
  const deadline = performance.now() + webhookLimits.inFlightWaitSeconds * 1000;
  for (let open = await inFlight(); open.length > 0 && performance.now() < deadline;) {
    await sleep(POLL_MS);
    const stillOpen = await inFlight();
    open = open.filter((id) => stillOpen.includes(id));
  }
}
