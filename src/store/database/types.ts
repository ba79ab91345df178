import type { Kysely } from "kysely";
import type { Tables } from "../tables.js";

export interface Session {
  /**
   * Raw SQL, for what Kysely cannot say and for hot lookups, whose CPU time building would about double.
   * Without parameters the text may hold several statements; the rows are the last one's.
   */
  query<Row>(text: string, params?: readonly unknown[]): Promise<Row[]>;
  readonly kysely: Kysely<Tables>;
  /** The project's schema that it works in. Undefined for the shared one. */
  readonly schema: string | undefined;
}

export interface TransactionOptions {
  /** Repeatable read and read only: every statement sees the same state. */
  readonly snapshot?: boolean;
}

export interface Database extends Session {
  /** `work` must use only the session it is given: there may be no second connection. */
  transaction<T>(work: (session: Session) => Promise<T>, options?: TransactionOptions): Promise<T>;
  /** Connections usable at once. */
  readonly concurrency: number;
  /** On the embedded database's disk. Infinite where it cannot be known. */
  freeBytes(): number;
  notify(channel: string, payload: string): Promise<void>;
  /** Payloads can be missed. `onReconnect` runs each time listening starts, so catch up there. */
  listen(channel: string, onPayload: (payload: string) => void, onReconnect: () => void): void;
  /**
   * The same connections, with a project's schema before the shared one. The schemas of one `node` take less than half
   * of them, so that others go on while it hangs. With no node, that holds for the schema alone.
   */
  inSchema(schema: string, node: () => string | null): Database;
  /** The database that this one was made from by `inSchema`, or else itself. */
  readonly shared: Database;
  close(): Promise<void>;
}

export type DatabaseTarget =
  | { readonly url: string; readonly poolSize?: number }
  | { readonly dataDir: string }
  | { readonly memory: true };
