import { sql } from "kysely";
import type { RecordKind, StateRecord } from "../../kernel/state/records.js";
import type { KeyRange, Records } from "../../kernel/state/snapshot.js";
import { Batcher } from "../batcher.js";
import type { Session } from "../database/index.js";
import { givenRows } from "../database/sql.js";
import { prefixEnd } from "../reading/pages.js";
import { type LoadedRecordRow, recordFromRow } from "../reading/rows.js";

const SHARED_ROWS = 100;

interface Scan {
  readonly workflow: number;
  readonly kind: string;
  readonly low: string;
  readonly high: string;
}

/** Lets short scans of many workflows share a query. Only for kinds whose records have no `value` and are never removed. */
export function sharedScans(session: Session): (workflow: number, state: Records) => Records {
  const scans = new Batcher((asked: Scan[]) => firstRows(session, asked), { inFlight: 1, maxWeight: 256 });
  return (workflow, state) => ({
    seq: state.seq,
    get: state.get.bind(state),
    revisions: state.revisions.bind(state),
    async *scan<Meta>(kind: RecordKind<Meta>, range: KeyRange = {}): AsyncIterable<StateRecord<Meta>> {
      const { prefix: low = "", after } = range;
      const scan = { workflow, kind: kind.name, low, high: prefixEnd(low) ?? "\u{10ffff}" };
      const rows = kind.keep === "both" && after === undefined ? await scans.submit(scan) : undefined;
      // These are today's rows, which serve only if none is newer than the state.
      if (rows && rows.length < SHARED_ROWS && rows.every(({ version }) => version <= state.seq))
        yield* rows.flatMap((row) => recordFromRow<Meta>(row) ?? []);
      else yield* state.scan(kind, range);
    },
  });
}

async function firstRows({ kysely }: Session, scans: readonly Scan[]): Promise<LoadedRecordRow[][]> {
  const { rows } = await sql<LoadedRecordRow & { n: number }>`
    SELECT n, found.* FROM ${givenRows(scans, "workflow bigint, kind text, low text, high text")} CROSS JOIN LATERAL (
      SELECT key, version, at, agent, meta, NULL AS value FROM records
      WHERE workflow = q.workflow AND kind = q.kind AND key >= q.low AND key < q.high ORDER BY key LIMIT ${SHARED_ROWS}
    ) found`.execute(kysely);
  const found = scans.map((): LoadedRecordRow[] => []);
  for (const row of rows) found[row.n]?.push(row);
  return found;
}
