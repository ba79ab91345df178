import { type RecordKind, type Revision, type StateRecord, recordId } from "../../kernel/state/records.js";
import type { KeyRange, Records, SeqRange } from "../../kernel/state/snapshot.js";
import type { RevisionRow } from "../tables.js";
import { pagedRows, rangeCondition, rangeParams } from "./pages.js";
import { type LoadedRecordRow, recordFromRow, revisionFromRow } from "./rows.js";
import type { Source } from "./source.js";

const REMEMBERED_RECORDS = 1000;

// Steps from key to key through the index, so the cost follows the number of keys and not the length of history.
const SCAN = `
  WITH RECURSIVE keys(key, n) AS (
    (SELECT key, 1 FROM revisions WHERE workflow = $2 AND kind = $3 AND ${rangeCondition("key", 5)} ORDER BY key LIMIT 1)
    UNION ALL
    SELECT following.key, n + 1 FROM keys CROSS JOIN LATERAL (
      SELECT key FROM revisions WHERE workflow = $2 AND kind = $3 AND key > keys.key AND ($7::text IS NULL OR key < $7)
      ORDER BY key LIMIT 1
    ) following WHERE n < $1
  )
  SELECT keys.key, r.* FROM keys LEFT JOIN LATERAL (
    SELECT seq AS version, at, agent, meta, value FROM revisions
    WHERE workflow = $2 AND kind = $3 AND key = keys.key AND seq <= $4 ORDER BY seq DESC LIMIT 1
  ) r ON true`;

/** A workflow as it was at one `seq`. History does not change, so this needs no transaction. */
export class PastRecords implements Records {
  private readonly loaded = new Map<string, Promise<StateRecord | undefined>>();

  constructor(
    private readonly source: Source,
    private readonly workflow: number,
    readonly seq: number,
    private readonly known?: ReadonlyMap<string, StateRecord | undefined>,
  ) {}

  at(seq: number): PastRecords {
    return seq === this.seq ? this : new PastRecords(this.source, this.workflow, seq);
  }

  /** A kind that keeps no history answers with its present value. */
  get<Meta>(kind: RecordKind<Meta>, key: string): Promise<StateRecord<Meta> | undefined> {
    const id = recordId(kind.name, key);
    let record = this.known?.has(id) ? Promise.resolve(this.known.get(id)) : this.loaded.get(id);
    if (!record) {
      const seq = kind.keep === "current" ? undefined : this.seq;
      record = this.source.record({ workflow: this.workflow, kind: kind.name, key, seq });
      if (this.loaded.size < REMEMBERED_RECORDS) this.loaded.set(id, record);
    }
    return record as Promise<StateRecord<Meta> | undefined>;
  }

  async *scan<Meta>(kind: RecordKind<Meta>, range: KeyRange = {}): AsyncIterable<StateRecord<Meta>> {
    const rows = pagedRows<LoadedRecordRow>(this.source.session, {
      text: SCAN,
      order: "key",
      bytes: "coalesce(octet_length(value), 0)",
      params: (last) => [
        this.workflow,
        kind.name,
        this.seq,
        ...rangeParams({ ...range, after: last?.key ?? range.after }),
      ],
    });
    for await (const row of rows) {
      const record = recordFromRow<Meta>(row);
      if (record) yield record;
    }
  }

  async *revisions<Meta>(
    kind: RecordKind<Meta>,
    key: string,
    { from, to, descending }: SeqRange,
  ): AsyncIterable<Revision<Meta>> {
    const order = descending ? "seq DESC" : "seq";
    const until = Math.min(to, this.seq);
    const rows = pagedRows<RevisionRow>(this.source.session, {
      text: `SELECT * FROM revisions WHERE workflow = $2 AND kind = $3 AND key = $4 AND seq BETWEEN $5 AND $6 ORDER BY ${order} LIMIT $1`,
      order,
      bytes: "coalesce(octet_length(value), 0) + coalesce(octet_length(added), 0)",
      params: (last) => [
        this.workflow,
        kind.name,
        key,
        last && !descending ? last.seq + 1 : from,
        last && descending ? last.seq - 1 : until,
      ],
    });
    for await (const row of rows) yield revisionFromRow<Meta>(row);
  }
}
