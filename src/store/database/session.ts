import {
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type CompiledQuery,
  type DatabaseConnection,
  type Driver as KyselyDriver,
  type QueryResult,
} from "kysely";
import type { Tables } from "../tables.js";
import type { Result } from "./driver.js";
import type { Session } from "./types.js";
import { encodeParams, type WireValue } from "./values.js";

const WRITES = new Set(["INSERT", "UPDATE", "DELETE", "MERGE"]);

export abstract class BaseSession implements Session {
  #kysely: Kysely<Tables> | undefined;

  constructor(readonly schema: string | undefined) {}

  protected abstract run(text: string, values: WireValue[]): Promise<Result>;

  async query<Row>(text: string, params?: readonly unknown[]): Promise<Row[]> {
    return (await this.run(text, encodeParams(params))).rows as Row[];
  }

  /** Made on first use, so a transaction that builds no query pays nothing. */
  get kysely(): Kysely<Tables> {
    return (this.#kysely ??= new Kysely<Tables>({
      dialect: {
        createAdapter: () => new PostgresAdapter(),
        createDriver: () => kyselyDriver((text, values) => this.run(text, values)),
        createIntrospector: (kysely) => new PostgresIntrospector(kysely),
        createQueryCompiler: () => new PostgresQueryCompiler(),
      },
    }));
  }
}

function kyselyDriver(run: (text: string, values: WireValue[]) => Promise<Result>): KyselyDriver {
  const connection: DatabaseConnection = {
    async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
      const { rows, command, rowCount } = await run(sql, encodeParams(parameters));
      return {
        rows: rows as Row[],
        numAffectedRows: WRITES.has(command) ? BigInt(rowCount ?? 0) : undefined,
      };
    },
    streamQuery() {
      throw new Error("Streaming is not supported; read in pages.");
    },
  };
  const nothing = () => Promise.resolve();
  const refuse = () => Promise.reject(new Error("Use database.transaction(), not Kysely's."));
  return {
    init: nothing,
    acquireConnection: () => Promise.resolve(connection),
    releaseConnection: nothing,
    beginTransaction: refuse,
    commitTransaction: refuse,
    rollbackTransaction: refuse,
    destroy: nothing,
  };
}
