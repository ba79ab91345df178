import type { Session } from "../database/index.js";
import { anyOf, takeAdvisoryLock } from "../database/sql.js";

/** "MemoryId" in ASCII. */
const LOCK_KEY = 0x4d656d6f72794964n;

/** The scope of each of the ids that is in use. No other import can take one of the rest until this transaction ends. */
export async function lockIds(session: Session, ids: readonly string[]): Promise<Map<string, number>> {
  await takeAdvisoryLock(session, LOCK_KEY);
  const rows = await session.kysely
    .selectFrom("memories")
    .select(["id", "scope"])
    .where("id", "=", anyOf(ids))
    .execute();
  return new Map(rows.map(({ id, scope }) => [id, scope]));
}

export async function workflowPks(
  { kysely }: Session,
  project: string,
  ids: readonly string[],
): Promise<Map<string, number>> {
  const rows = await kysely
    .selectFrom("workflows")
    .select(["id", "pk"])
    .where((eb) => eb.and({ project, id: anyOf(ids) }))
    .execute();
  return new Map(rows.map(({ id, pk }) => [id, pk]));
}
