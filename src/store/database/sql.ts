import { crc32 } from "node:zlib";
import { type AliasedRawBuilder, type Expression, type RawBuilder, sql } from "kysely";
import type { Session } from "./types.js";

// Postgres syntax that Kysely has no method for.

/** `= ANY (array)`: unlike `IN`, it is one parameter, and the array may be empty. */
export function anyOf<Value>(values: readonly Value[] | Expression<readonly Value[]>): RawBuilder<Value> {
  return sql`ANY (${values})`;
}

/** A subquery's one column as an array. Postgres runs it once, first, and never turns it into a join. */
export function arrayOf<Row>(query: Expression<Row>): RawBuilder<Row[keyof Row][]> {
  return sql`ARRAY${query}`;
}

/** Rows sent as one parameter, as the table `q`. `n` numbers them from 0. */
export function givenRows<Row extends object>(
  rows: readonly Row[],
  columns: string,
): AliasedRawBuilder<Row & { n: number }, "q"> {
  const json = JSON.stringify(rows.map((row, n) => ({ ...row, n })));
  return sql<Row & { n: number }>`json_to_recordset(${json})`.as<"q">(sql.raw(`q(n integer, ${columns})`));
}

/** For the rest of the transaction, whose work grows with a whole workflow or scope. */
export async function allowLongStatements(session: Session): Promise<void> {
  await session.query("SET LOCAL statement_timeout = '10min'");
}

/** For the rest of the transaction, in which the server computes for long between statements. */
export async function allowLongPauses(session: Session): Promise<void> {
  await session.query("SET LOCAL idle_in_transaction_session_timeout = '60s'");
}

/** Held until the transaction ends. Each project's schema has locks of its own. */
export async function takeAdvisoryLock(session: Session, key: bigint): Promise<void> {
  await session.query("SELECT pg_advisory_xact_lock($1::int8)", [key ^ BigInt(crc32(session.schema ?? ""))]);
}
