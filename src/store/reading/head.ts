import type { StateRecord } from "../../kernel/state/records.js";
import { Batcher } from "../batcher.js";
import type { Session } from "../database/index.js";
import { prepared } from "../database/prepared.js";
import { type LoadedRecordRow, recordFromRow } from "./rows.js";

const OPEN_WORKFLOWS = prepared("open_workflows", "SELECT * FROM open_workflows($1::json)");

export interface WorkflowRef {
  readonly project: string;
  readonly id: string;
}

export interface Head extends WorkflowRef {
  /** The internal id, which is never reused. */
  readonly pk: number;
  readonly guard: number;
  readonly seq: number;
  readonly hash: string;
  readonly at: number;
  /** Nothing expires before this; it may be earlier than the first thing that does. */
  readonly dueAt: number | undefined;
}

export interface OpenRequest extends WorkflowRef {
  readonly kind?: string | undefined;
  readonly key?: string | undefined;
}

export interface KnownRecord {
  readonly kind: string;
  readonly key: string;
  readonly record: StateRecord | undefined;
}

export interface Opened {
  readonly head: Head;
  /** The workflow's own record and the one asked for. */
  readonly records: readonly KnownRecord[];
}

export function refKey({ project, id }: WorkflowRef): string {
  return `${project}/${id}`;
}

interface OpenedRow extends LoadedRecordRow {
  n: number;
  pk: number;
  guard: number;
  seq: number;
  hash: string;
  head_at: number;
  due_at: number | null;
  kind: string;
}

export async function openWorkflows(
  session: Session,
  requests: readonly OpenRequest[],
): Promise<(Opened | undefined)[]> {
  const distinct = new Map<string, OpenRequest & { n: number }>();
  const numbers = requests.map(({ project, id, kind, key }) => {
    const name = `${project}/${id}/${kind ?? ""}/${key ?? ""}`;
    const n = distinct.get(name)?.n ?? distinct.size;
    distinct.set(name, { n, project, id, kind, key });
    return n;
  });
  const asked = [...distinct.values()];
  // Raw: a function, whose plan Postgres keeps.
  const rows = await session.query<OpenedRow>(OPEN_WORKFLOWS, [JSON.stringify(asked)]);
  const opened: { head: Head; records: KnownRecord[] }[] = [];
  for (const row of rows) {
    const { n, pk, guard, seq, hash, head_at: at, due_at } = row;
    const { project = "", id = "" } = asked[n] ?? {};
    opened[n] ??= {
      head: { project, id, pk, guard, seq, hash, at, dueAt: due_at ?? undefined },
      records: [],
    };
    try {
      opened[n].records.push({ kind: row.kind, key: row.key, record: recordFromRow(row) });
    } catch {
      // A damaged row must not fail the others in this query. Whoever reads it loads it again, and fails then.
    }
  }
  return numbers.map((n) => opened[n]);
}

/** Each query starts after the requests that it serves arrived, so a head from here is current. */
export function headLoader(session: Session): Batcher<OpenRequest, Opened | undefined> {
  return new Batcher((requests) => openWorkflows(session, requests), { inFlight: 2, maxWeight: 128 });
}
