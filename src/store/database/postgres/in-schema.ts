import pg from "pg";
import type { WireValue } from "../values.js";
import { WRITE_TIMEOUTS } from "./timeouts.js";

type Callback = (error: Error | undefined, result: never) => void;

/** What pg's own `Query` has, and its types leave out. */
const Query = pg.Query as unknown as new (
  text: string,
  values: WireValue[],
  callback: Callback,
) => pg.Query & { prepare(connection: pg.Connection): void };

/**
 * A statement that puts the schema first on the search path until the transaction ends, so that nothing stays on a
 * pooled connection. It gives no row. Postgres would pass over a schema that is missing or forbidden, and use the
 * shared tables; the cast fails instead.
 */
export function enterSchema(schema: string, otherSettings = ""): string {
  const name = pg.escapeIdentifier(schema);
  return `SELECT WHERE concat(${pg.escapeLiteral(`${name}.workflows`)}::regclass, ${otherSettings}
    set_config('search_path', ${pg.escapeLiteral(`${name}, `)} || current_setting('search_path'), true)) = ''`;
}

/** Without these, each statement that we gave up on would go on waiting in Postgres for a schema that hangs. */
const TIMEOUTS = `set_config('lock_timeout', '${WRITE_TIMEOUTS.lockMs}', true),
  set_config('statement_timeout', '${WRITE_TIMEOUTS.statementMs}', true),`;

/** A statement outside a transaction, sent behind `enterSchema`. With one Sync they are one transaction and one round trip. */
export class QueryInSchema extends Query {
  readonly #enter: string;

  constructor(schema: string, text: string, values: WireValue[], callback: Callback) {
    const enter = enterSchema(schema, TIMEOUTS);
    // With no values, pg sends the text as it is, and never calls `prepare`.
    super(values.length === 0 ? `${enter}; ${text}` : text, values, callback);
    this.#enter = enter;
  }

  override prepare(connection: pg.Connection): void {
    connection.parse({ name: "", text: this.#enter, types: [] }, true);
    connection.bind({}, true);
    connection.execute({}, true);
    super.prepare(connection);
  }
}
