import { sql } from "kysely";
import { type RecordKind, type Revision, type StateRecord, recordId } from "../../kernel/state/records.js";
import type { KeyRange, Records, SeqRange } from "../../kernel/state/snapshot.js";
import { anyOf } from "../database/sql.js";
import type { RevisionRow } from "../tables.js";
import type { KnownRecord } from "./head.js";
import { pagedRows, keyInRange } from "./pages.js";
import { type LoadedRecordRow, recordFromRow, revisionFromRow } from "./rows.js";
import type { Source } from "./source.js";

const REMEMBERED_RECORDS = 1000;

/** A workflow as it was at one `seq`. History does not change, so this needs no transaction. */
export class PastRecords implements Records {
  private readonly loaded = new Map<string, Promise<StateRecord | undefined>>();

  constructor(
    private readonly source: Source,
    private readonly workflow: number,
    readonly seq: number,
    private readonly known?: readonly KnownRecord[],
  ) {}

  at(seq: number): PastRecords {
    return seq === this.seq ? this : new PastRecords(this.source, this.workflow, seq);
  }

  /** A kind that keeps no history answers with its present value. */
  get<Meta>(kind: RecordKind<Meta>, key: string): Promise<StateRecord<Meta> | undefined> {
    const known = this.known?.find((each) => each.kind === kind.name && each.key === key);
    if (known) return Promise.resolve(known.record as StateRecord<Meta> | undefined);
    const id = recordId(kind.name, key);
    let record = this.loaded.get(id);
    if (!record) {
      const seq = kind.keep === "current" ? undefined : this.seq;
      record = this.source.record({ workflow: this.workflow, kind: kind.name, key, seq });
      if (this.loaded.size < REMEMBERED_RECORDS) this.loaded.set(id, record);
    }
    return record as Promise<StateRecord<Meta> | undefined>;
  }

  async *scan<Meta>(kind: RecordKind<Meta>, range: KeyRange = {}): AsyncIterable<StateRecord<Meta>> {
    const { session } = this.source;
    const ofKind = sql`revisions WHERE workflow = ${this.workflow} AND kind = ${kind.name}`;
    const rows = pagedRows<LoadedRecordRow>(session, {
      page: (last, size) => {
        const rest = keyInRange({ ...range, after: last?.key ?? range.after });
        // Raw: a recursive skip from key to key in the index, so the cost does not follow the length of history.
        const scan = sql<LoadedRecordRow>`WITH RECURSIVE keys(key, n) AS (
            (SELECT key, 1 FROM ${ofKind} AND ${rest} ORDER BY key LIMIT 1)
            UNION ALL
            SELECT following.key, n + 1 FROM keys CROSS JOIN LATERAL (
              SELECT key FROM ${ofKind} AND key > keys.key AND ${rest} ORDER BY key LIMIT 1
            ) following WHERE n < ${size}
          )
          SELECT keys.key, r.* FROM keys LEFT JOIN LATERAL (
            SELECT seq AS version, at, agent, meta, value FROM ${ofKind} AND key = keys.key AND seq <= ${this.seq}
            ORDER BY seq DESC LIMIT 1
          ) r ON true`;
        return { compile: () => scan.compile(session.kysely) };
      },
      order: "key",
      sizedBy: ["value"],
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
    const { source, workflow } = this;
    const direction = descending ? "desc" : "asc";
    const rows = pagedRows<RevisionRow>(source.session, {
      page: (last, size) =>
        source.session.kysely
          .selectFrom("revisions")
          .selectAll()
          .where((eb) => eb.and({ workflow, kind: kind.name, key }))
          .where("seq", ">=", last && !descending ? last.seq + 1 : from)
          .where("seq", "<=", last && descending ? last.seq - 1 : Math.min(to, this.seq))
          .orderBy("seq", direction)
          .limit(size),
      order: `seq ${direction}`,
      sizedBy: ["value", "added"],
    });
    for await (const row of rows) yield revisionFromRow<Meta>(row);
  }

  /** The revisions that these commits made. */
  async *revisionsAt<Meta>(
    kind: RecordKind<Meta>,
    key: string,
    seqs: readonly number[],
  ): AsyncIterable<Revision<Meta>> {
    const rows = await this.source.session.kysely
      .selectFrom("revisions")
      .selectAll()
      .where((eb) => eb.and({ workflow: this.workflow, kind: kind.name, key, seq: anyOf(seqs) }))
      .execute();
    for (const row of rows) yield revisionFromRow<Meta>(row);
  }
}
