import { limits } from "../../kernel/limits.js";
import type { Session } from "../database/index.js";
import type { NewRefusal } from "../refusals.js";
import type { AuditRow, IdempotencyRow, LinkRow, RecordRow, RevisionRow } from "../tables.js";

/** Everything that one batch writes for one workflow. It lands whole, and only if `head.guard` still holds. */
export interface WriteUnit {
  readonly head: {
    pk: number;
    guard: number;
    next_guard: number | null;
    seq: number;
    hash: string;
    at: number;
    due_at: number | null;
  };
  readonly entries: AuditRow[];
  readonly revisions: RevisionRow[];
  readonly putRecords: RecordRow[];
  readonly droppedRecords: Pick<RecordRow, "workflow" | "kind" | "key">[];
  readonly putLinks: LinkRow[];
  readonly droppedLinks: Omit<LinkRow, "project">[];
  readonly keys: IdempotencyRow[];
  readonly refusals: NewRefusal[];
  readonly bytes: number;
}

const PARTS = [
  "entries",
  "revisions",
  "putRecords",
  "droppedRecords",
  "putLinks",
  "droppedLinks",
  "keys",
  "refusals",
] as const;

/** One statement for all the units. Says for each whether it landed. */
export async function writeUnits(session: Session, units: readonly WriteUnit[]): Promise<boolean[]> {
  const parts = PARTS.map((part) => {
    const rows = units.flatMap((unit): object[] => unit[part]);
    return rows.length === 0 ? null : JSON.stringify(rows);
  });
  const rows = await session.query<{ pk: number }>(
    "SELECT write_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) AS pk",
    [JSON.stringify(units.map(({ head }) => head)), ...parts, limits.refusalsPerWorkflow],
  );
  const held = new Set(rows.map(({ pk }) => pk));
  return units.map(({ head }) => held.has(head.pk));
}
