import type { StateRecord } from "../../kernel/state/records.js";
import { Batcher } from "../batcher.js";
import type { Session } from "../database/index.js";
import { prepared } from "../database/prepared.js";
import { type LoadedRecordRow, recordFromRow } from "./rows.js";

interface RecordRequest {
  readonly workflow: number;
  readonly kind: string;
  readonly key: string;
  /** Asks for the record as it was then. */
  readonly seq?: number | undefined;
  /** Asks for the record only while the workflow still has this guard. */
  readonly guard?: number | undefined;
}

/** Another server has written to the workflow since its head was read. */
export class HeadMoved extends Error {}

const LOAD_RECORDS = prepared("load_records", "SELECT * FROM load_records($1::json)");
const MOVED = Symbol("moved");
type Loaded = LoadedRecordRow | undefined | typeof MOVED;

/** A session whose record lookups, from any number of workflows, share queries. */
export class Source {
  private readonly lookups: Batcher<RecordRequest, Loaded>;

  constructor(
    readonly session: Session,
    inFlight = 1,
  ) {
    this.lookups = new Batcher((requests) => this.load(requests), { inFlight, maxWeight: 256 });
  }

  async record<Meta>(request: RecordRequest): Promise<StateRecord<Meta> | undefined> {
    const loaded = await this.lookups.submit(request);
    if (loaded === MOVED) throw new HeadMoved();
    // Parsed here, so that a damaged row fails only the request that asked for it.
    return loaded && recordFromRow<Meta>(loaded);
  }

  private async load(requests: readonly RecordRequest[]): Promise<Loaded[]> {
    const numbered = JSON.stringify(requests.map((request, n) => ({ n, ...request })));
    // Raw: a function, whose plan Postgres keeps.
    const rows = await this.session.query<LoadedRecordRow & { n: number; moved: boolean }>(LOAD_RECORDS, [
      numbered,
    ]);
    const records: Loaded[] = [];
    for (const row of rows) if (records[row.n] !== MOVED) records[row.n] = row.moved ? MOVED : row;
    return records;
  }
}
