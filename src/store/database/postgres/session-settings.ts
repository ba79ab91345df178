import type pg from "pg";
import { ReadOnlyDatabase } from "../errors.js";
import type { Session } from "../types.js";
import { CONNECT_TIMEOUT_MS } from "./timeouts.js";

/** Postgres's defaults, for each setting that changes how SQL, values or warnings are read, or what a statement sees. */
const EXPECTED = {
  array_nulls: "on",
  bytea_output: "hex",
  client_min_messages: "notice",
  DateStyle: "ISO, MDY",
  default_transaction_isolation: "read committed",
  exit_on_error: "off",
  extra_float_digits: "1",
  gin_fuzzy_search_limit: "0",
  IntervalStyle: "postgres",
  quote_all_identifiers: "off",
  standard_conforming_strings: "on",
  transform_null_equals: "off",
};

const READ_ONLY_STATE = `
  SELECT pg_is_in_recovery() AS standby, current_setting('transaction_read_only')::boolean AS "readOnly"`;

interface ReadOnlyState {
  readonly standby: boolean;
  readonly readOnly: boolean;
}

const PREPARE = `${READ_ONLY_STATE}, pg_backend_pid() AS pid, ARRAY(
    SELECT name FROM json_each_text($1) AS expected(name, value)
    WHERE CASE WHEN current_setting(name) <> value THEN set_config(name, value, false) IS NOT NULL END
  ) AS changed`;

/** PgBouncer carries these from one transaction of a client to the next. */
const KEPT_BY_POOLERS = ["DateStyle", "standard_conforming_strings"];

/** A standby is not even read from, since it may be behind. */
function refuseReadOnly({ standby, readOnly }: ReadOnlyState): void {
  if (standby) throw new ReadOnlyDatabase("it is a read-only standby");
  if (readOnly) throw new ReadOnlyDatabase("it is read-only, since default_transaction_read_only is on");
}

/** An open connection can turn read-only too: by a reloaded setting, or behind a pooler. */
export async function requireWritable(session: Session): Promise<void> {
  (await session.query<ReadOnlyState>(READ_ONLY_STATE)).forEach(refuseReadOnly);
}

/** Those with no pooler before Postgres, whose session is therefore their own. */
export const directClients = new WeakSet<object>();

/** Readies a new connection. Returns, as SQL, each setting that it had to change and that a pooler may lose. */
export async function prepareSession(client: pg.ClientBase): Promise<string[]> {
  const query = { text: PREPARE, values: [JSON.stringify(EXPECTED)], query_timeout: CONNECT_TIMEOUT_MS };
  const { rows } = await client.query(query);
  const session = rows[0] as ReadOnlyState & { pid: number; changed: (keyof typeof EXPECTED)[] };
  refuseReadOnly(session);
  // A pooler makes up the process id that it gives a client.
  if ("processID" in client && client.processID === session.pid) {
    directClients.add(client);
    return [];
  }
  return session.changed
    .filter((name) => !KEPT_BY_POOLERS.includes(name))
    .map((name) => `${name} = '${EXPECTED[name]}'`);
}
