import type { StateRecord } from "../../kernel/state/records.js";
import { Batcher } from "../batcher.js";
import type { Session } from "../database/index.js";
import { type LoadedRecordRow, recordFromRow } from "./rows.js";

interface RecordRequest {
  readonly workflow: number;
  readonly kind: string;
  readonly key: string;
  /** Asks for the record as it was then. */
  readonly seq?: number | undefined;
}

/** A session whose record lookups, from any number of workflows, share queries. */
export class Source {
  private readonly lookups: Batcher<RecordRequest, StateRecord | undefined>;

  constructor(
    readonly session: Session,
    inFlight = 1,
  ) {
    this.lookups = new Batcher((requests) => this.load(requests), { inFlight, maxWeight: 256 });
  }

  record<Meta>(request: RecordRequest): Promise<StateRecord<Meta> | undefined> {
    return this.lookups.submit(request) as Promise<StateRecord<Meta> | undefined>;
  }

  private async load(requests: readonly RecordRequest[]): Promise<(StateRecord | undefined)[]> {
    const numbered = JSON.stringify(requests.map((request, n) => ({ n, ...request })));
    const rows = await this.session.query<LoadedRecordRow & { n: number }>(
      "SELECT * FROM load_records($1::json)",
      [numbered],
    );
    const records: (StateRecord | undefined)[] = [];
    for (const row of rows) records[row.n] = recordFromRow(row);
    return records;
  }
}
