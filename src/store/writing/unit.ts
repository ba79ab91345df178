import type { CommitEvent } from "../../kernel/events/events.js";
import { limits } from "../../kernel/limits.js";
import type { Session } from "../database/index.js";
import { prepared } from "../database/prepared.js";
import type { NewRefusal } from "../refusals.js";
import type { AuditRow, IdempotencyRow, LinkRow, RecordRow, RevisionRow } from "../tables.js";

const LARGE = { bytes: 256 * 1024, rows: 2000 };
const PART_BYTES = 1024 * 1024;
const BYTES_PER_COLUMN = 20;
/** An event becomes two rows for each webhook that wants it. */
const BYTES_PER_EVENT = 2048;
const ARGUMENTS = "$1, $2, $3, $4, $5, $6, $7, $8, $9, $10";
const WRITE = prepared("write_batch", `SELECT write_batch(${ARGUMENTS}) AS pk`);
const WRITE_WITH_EVENTS = prepared(
  "write_batch_with_events",
  `SELECT write_batch_with_events(${ARGUMENTS}, $11, $12) AS pk`,
);

interface EventRow extends CommitEvent, Pick<AuditRow, "workflow" | "seq" | "at"> {
  readonly project: string;
  readonly labels: readonly string[];
}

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
  readonly events: EventRow[];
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

type Rows = Partial<Pick<WriteUnit, (typeof PARTS)[number] | "events">>;

/** One statement for all the units. Says for each whether it landed. */
export async function writeUnits(
  session: Session,
  units: readonly (Rows & Pick<WriteUnit, "head">)[],
): Promise<boolean[]> {
  const [entries, revisions, ...others] = PARTS.map((part) => {
    const rows = units.flatMap((unit): object[] => unit[part] ?? []);
    return rows.length === 0 ? null : JSON.stringify(rows);
  });
  const events = units.flatMap((unit) => unit.events ?? []);
  const rows = await session.query<{ pk: number }>(events.length === 0 ? WRITE : WRITE_WITH_EVENTS, [
    JSON.stringify(units.map(({ head }) => head)),
    // The function reads revisions only beside a list of entries.
    entries ?? (revisions && "[]"),
    revisions,
    ...others,
    limits.refusalsPerWorkflow,
    ...(events.length === 0
      ? []
      : [[...new Set(events.map(({ project }) => project))], JSON.stringify(events)]),
  ]);
  const held = new Set(rows.map(({ pk }) => pk));
  return units.map(({ head }) => held.has(head.pk));
}

/** Whether it would hold up the other workflows in a shared statement. */
export function isLarge(unit: WriteUnit): boolean {
  return unit.bytes > LARGE.bytes || PARTS.reduce((sum, part) => sum + unit[part].length, 0) > LARGE.rows;
}

/**
 * Writes a unit in the caller's transaction, in statements of bounded size, so that it is never all encoded at once.
 * False if it did not land, and then nothing was written.
 */
export async function writeInParts(transaction: Session, unit: WriteUnit): Promise<boolean> {
  let { head } = unit;
  for (const rows of split(unit)) {
    const [held] = await writeUnits(transaction, [{ ...rows, head }]);
    if (!held && head === unit.head) return false;
    if (!held) throw new Error("A workflow's head moved while it was locked");
    head = { ...head, guard: head.next_guard ?? head.guard, next_guard: null };
  }
  return true;
}

function* split(unit: WriteUnit): Iterable<Rows> {
  // Keys go first, since one that is taken stops the unit.
  let rows: Record<string, object[]> = { keys: unit.keys, refusals: unit.refusals };
  let bytes = 0;
  for (const part of [...PARTS.filter((name) => name !== "keys" && name !== "refusals"), "events"] as const) {
    for (const row of unit[part]) {
      if (bytes >= PART_BYTES) {
        yield rows;
        [rows, bytes] = [{}, 0];
      }
      (rows[part] ??= []).push(row);
      if (part === "events") bytes += BYTES_PER_EVENT;
      for (const value of Object.values(row))
        bytes += BYTES_PER_COLUMN + (typeof value === "string" ? value.length : 0);
    }
  }
  yield rows;
}
