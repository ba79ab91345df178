import pg from "pg";
import { beginStatement, type Connection, type Result } from "../driver.js";
import { DatabaseUnavailable, isFatal, isTransient, reasonOf, sqlState } from "../errors.js";
import { statementNames } from "../prepared.js";
import type { WireValue } from "../values.js";
import { HOLD_PLACEMENT, isNodeFailure } from "./citus-nodes.js";
import { QueryInSchema, enterSchema } from "./in-schema.js";
import type { Liveness } from "./liveness.js";
import { directClients } from "./session-settings.js";
import { ANSWER_GRACE_MS, SNAPSHOT_TIMEOUTS, WRITE_TIMEOUTS } from "./timeouts.js";

const IDLE_IN_TRANSACTION_TIMEOUT = "25P03";
const READ_ONLY_TRANSACTION = "25006";
const PROTOCOL_VIOLATION = "08P01";

export class PostgresConnection implements Connection {
  readonly #client: pg.PoolClient;
  readonly #liveness: Liveness;
  readonly #schema: string | undefined;
  /** Of the Citus node that holds the schema. */
  readonly #node: Liveness | undefined;
  #transaction: "write" | "snapshot" | undefined;
  /** Zero is no limit, as in Postgres. */
  #statementMs: number = WRITE_TIMEOUTS.statementMs;
  #lost: Error | undefined;

  readonly #onError = (error: Error): void => {
    this.#lost ??= error;
  };

  /** Postgres and Citus report success for these commits, and only warn. */
  readonly #onNotice = ({ routine }: { routine: string | undefined }): void => {
    if (routine === "SyncRepWaitForLSN") this.#onError(new Error("no standby has confirmed the commit"));
    if (routine === "FinishRemoteTransactionCommit")
      this.#onError(new Error("a node has not confirmed the commit"));
  };

  constructor(client: pg.PoolClient, liveness: Liveness, schema?: string, node?: Liveness) {
    this.#node = node;
    this.#schema = schema;
    this.#client = client;
    this.#liveness = liveness;
    client.on("error", this.#onError).on("notice", this.#onNotice);
  }

  run(text: string, values: WireValue[]): Promise<Result> {
    if (this.#transaction === undefined) return this.#send(text, values, true);
    const result = this.#send(text, values, false);
    return text.includes("statement_timeout") ? this.#followTimeout(result) : result;
  }

  async begin(snapshot: boolean): Promise<void> {
    const { idleMs, lockMs, statementMs } = snapshot ? SNAPSHOT_TIMEOUTS : WRITE_TIMEOUTS;
    this.#transaction = snapshot ? "snapshot" : "write";
    const text = `${beginStatement(snapshot)};
      SET LOCAL idle_in_transaction_session_timeout = ${idleMs};
      SET LOCAL lock_timeout = ${lockMs};
      SET LOCAL statement_timeout = ${statementMs};
      ${this.#schema === undefined ? "" : enterSchema(this.#schema)};
      ${this.#node ? HOLD_PLACEMENT : ""}`;
    await this.#send(text, [], false);
    this.#statementMs = statementMs;
  }

  commit(): Promise<Result> {
    return this.#send("COMMIT", [], this.#transaction === "write");
  }

  async rollback(): Promise<void> {
    await this.#send("ROLLBACK", [], false).catch(this.#onError);
  }

  release(): void {
    this.#client.off("error", this.#onError).off("notice", this.#onNotice);
    this.#client.release(this.#lost);
  }

  /** A transaction that changes its own timeout must not be cut off by ours. */
  async #followTimeout(pending: Promise<Result>): Promise<Result> {
    const result = await pending;
    const text = "SELECT setting::int AS ms FROM pg_settings WHERE name = 'statement_timeout'";
    const [setting] = (await this.#send(text, [], false)).rows as { ms: number }[];
    this.#statementMs = setting?.ms ?? this.#statementMs;
    return result;
  }

  #send(text: string, values: WireValue[], commits: boolean): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#lost) {
        reject(new DatabaseUnavailable(reasonOf(this.#lost), { cause: this.#lost }));
        return;
      }
      const waitMs = this.#statementMs + ANSWER_GRACE_MS;
      const fail = (error: Error): void => {
        clearTimeout(timer);
        unwatch();
        unwatchNode?.();
        reject(this.#classify(error, commits));
      };
      const giveUp = (): void => {
        fail(new Error(`no answer in ${waitMs} ms`));
      };
      const timer = this.#statementMs === 0 ? undefined : setTimeout(giveUp, waitMs);
      const unwatch = this.#liveness.watch(fail);
      const unwatchNode = this.#node?.watch(fail);
      const settle = (error: Error | undefined, result: Result | Result[]): void => {
        const failure = error ?? this.#lost;
        if (failure) {
          fail(failure);
          return;
        }
        clearTimeout(timer);
        unwatch();
        unwatchNode?.();
        this.#liveness.heard();
        // The coordinator answers BEGIN and SET by itself.
        if (values.length > 0) this.#node?.heard();
        resolve(Array.isArray(result) ? (result.at(-1) as Result) : result);
      };
      const schema = this.#schema;
      // Given as options, a query would be copied at more cost than its name saves.
      const query =
        schema === undefined || this.#transaction
          ? new pg.Query(text, values, settle)
          : new QueryInSchema(schema, text, values, settle);
      // Postgres would plan a prepared statement again for each change of schema.
      const name =
        schema === undefined && directClients.has(this.#client) ? statementNames.get(text) : undefined;
      this.#client.query(Object.assign(query, { name }));
    });
  }

  #classify(error: Error, commits: boolean): Error {
    const state = sqlState(error);
    let outcomeUnknown = false;
    if (this.#node && isNodeFailure(error, commits)) {
      outcomeUnknown = commits;
    } else if (endsConnection(error, state)) {
      this.#lost ??= error;
      // A shutdown can come between the commit and its answer; an idle timeout cannot.
      outcomeUnknown = commits && state !== IDLE_IN_TRANSACTION_TIMEOUT;
    } else if (state === READ_ONLY_TRANSACTION && this.#transaction !== "snapshot") {
      // After a failover this is a standby, and only a new connection finds the primary.
      this.#lost ??= error;
    } else if (!isTransient(state)) {
      return error;
    }
    return new DatabaseUnavailable(reasonOf(error), { outcomeUnknown, cause: error });
  }
}

function endsConnection(error: Error, state: string | undefined): boolean {
  if (state === undefined || isFatal(error)) return true;
  // PgBouncer reports all its troubles under this code; Postgres also names its own routine.
  if (state === PROTOCOL_VIOLATION) return !("routine" in error && error.routine);
  // Severities are translated on some servers, so the codes are checked as well.
  return state.startsWith("08") || state.startsWith("57P") || state === IDLE_IN_TRANSACTION_TIMEOUT;
}
