import type { Database } from "./types.js";
import type { WireValue } from "./values.js";

export interface Result {
  readonly rows: unknown[];
  readonly command: string;
  readonly rowCount: number | null;
}

/** One connection, held by one caller, running one statement at a time. */
export interface Connection {
  run(text: string, values: WireValue[]): Promise<Result>;
  begin(snapshot: boolean): Promise<void>;
  /** The command is `ROLLBACK` when an earlier statement had failed. */
  commit(): Promise<Result>;
  /** Never fails: a connection that cannot roll back is discarded, which has the same effect. */
  rollback(): Promise<void>;
  release(): void;
}

export interface Driver extends Pick<Database, "concurrency" | "freeBytes" | "notify" | "listen" | "close"> {
  /** Its statements find the tables of `schema` first. Only a Postgres server has such schemas. */
  acquire(schema?: string, node?: string | null): Promise<Connection>;
}

export function beginStatement(snapshot: boolean): string {
  return `BEGIN ISOLATION LEVEL ${snapshot ? "REPEATABLE READ READ ONLY" : "READ COMMITTED"}`;
}
