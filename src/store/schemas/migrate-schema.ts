import pg from "pg";
import type { Database, Session } from "../database/index.js";
import { lockMigrations, migrationCount, migrationFailure } from "../database/migrate.js";
import { applyMissingOnAnyNode } from "./citus.js";
import type { Placement } from "./placements.js";

/** Statements that give the new tables, views and sequences of the schema `$1` the grants of their shared namesakes. */
const GRANTS = `
  SELECT DISTINCT unnest(ARRAY[
    format('GRANT USAGE ON SCHEMA %s TO %s', own.relnamespace::regnamespace, grantee.name),
    format('GRANT %s ON %s %s TO %s', item.privilege_type, CASE own.relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END,
      own.oid::regclass, grantee.name)
  ]) AS statement
  FROM pg_class own
  JOIN pg_class shared ON shared.relname = own.relname
    AND shared.relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'project_schemas'::regclass)
  CROSS JOIN aclexplode(shared.relacl) AS item
  CROSS JOIN coalesce(nullif(item.grantee, 0)::regrole::text, 'PUBLIC') AS grantee(name)
  WHERE own.relnamespace = $1::regnamespace AND own.relname <> ALL ($2::name[]) AND item.grantee <> own.relowner
    AND (item.grantee = 0 OR has_schema_privilege(item.grantee, shared.relnamespace, 'USAGE'))`;

/** Brings a project's schema up to date, all or nothing, and returns the names of the migrations that it applied. */
export function migrateSchema(shared: Database, { schema, node }: Placement): Promise<string[]> {
  return shared
    .inSchema(schema, () => node)
    .transaction(async (session) => {
      // The next schema is waiting, so a locked one is left for later.
      await lockMigrations(session, "5s");
      return applyInSchema(session, schema);
    })
    .catch((error: unknown) => {
      throw migrationFailure(`Migrating the schema ${schema}`, error);
    });
}

export async function applyInSchema(session: Session, schema: string): Promise<string[]> {
  // Raw: the catalogue, and DDL.
  const existing = await session.query<{ name: string }>(
    "SELECT relname AS name FROM pg_class WHERE relnamespace = $1::regnamespace",
    [schema],
  );
  // Alone on the path, so that no migration can reach a shared table.
  await session.query(`SET LOCAL search_path = ${pg.escapeIdentifier(schema)}`);
  const applied = await applyMissingOnAnyNode(session);
  await session.query("SET LOCAL search_path TO DEFAULT");
  const grants = await session.query<{ statement: string }>(GRANTS, [
    schema,
    existing.map(({ name }) => name),
  ]);
  for (const { statement } of grants) await session.query(statement);
  await session.kysely
    .updateTable("project_schemas")
    .set({ migrations: await migrationCount() })
    .where("schema", "=", schema)
    .execute();
  return applied;
}
