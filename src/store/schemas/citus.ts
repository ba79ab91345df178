import pg from "pg";
import type { Database, Session } from "../database/index.js";
import { applyMissing, lockMigrations } from "../database/migrate.js";
import { statementsOf } from "../database/statements.js";

// Raw throughout: the catalogue, DDL and Citus's functions.

export const HAS_CITUS = "EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')";
const IS_DISTRIBUTED = "current_schema()::regnamespace IN (SELECT schemaid FROM pg_dist_schema)";
const AS_OWNER =
  "SELECT set_config('role', pg_get_userbyid(relowner), true) FROM pg_class WHERE oid = 'workflows'::regclass";

/** For what is distributed later. Postgres ignores it where there is no Citus. */
export const ON_COORDINATOR_ONLY = "SET LOCAL citus.enable_ddl_propagation = off";

/** Citus refuses triggers otherwise, and mixes changes to functions and tables only over one connection a worker. */
const ALLOW_DDL = `
  SET LOCAL citus.enable_unsafe_triggers = on;
  SET LOCAL citus.multi_shard_modify_mode = sequential`;

/**
 * Workers add rows to these tables too, and each node counts from its own multiple of 2^48. Such ids would be out of
 * order, and from the 32nd node on too large for JavaScript. So they become the milliseconds since 2025, 11 bits of the
 * counter, and a bit that tells a worker from the coordinator.
 */
const IDS_BY_TIME = `
  CREATE SEQUENCE id_counter;
  CREATE FUNCTION id_by_time(count bigint) RETURNS bigint LANGUAGE sql
  RETURN (floor(date_part('epoch', clock_timestamp()) * 1000)::bigint - 1735689600000) * 4096
    + count % 2048 * 2 + (count >> 48 > 0)::integer;
  ${["refusals", "jobs", "blob_holds"]
    .map(
      (table) => `ALTER TABLE ${table} ALTER id DROP IDENTITY;
        ALTER TABLE ${table} ALTER id SET DEFAULT id_by_time(nextval('id_counter'))`,
    )
    .join(";")}`;

/**
 * A move locks the shards in the order of their ids, which Citus gives out in the order of the tables' names. A commit
 * starts with `workflows`, so with any other table first the two would deadlock.
 */
const DISTRIBUTE = `
  ALTER TABLE workflows RENAME TO _workflows;
  SELECT citus_schema_distribute(current_schema()::regnamespace);
  ALTER TABLE _workflows RENAME TO workflows`;

/**
 * On a worker a function has no `search_path` of ours, and Citus cannot make a generic plan. A function that is
 * colocated with the tables runs on their worker, in one round trip.
 */
const DELEGATE_FUNCTIONS = `DO $$
  DECLARE
    f record;
  BEGIN
    FOR f IN
      SELECT p.oid::regprocedure AS name, p.prorettype = 'trigger'::regtype AS is_trigger
      FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
      WHERE p.pronamespace = current_schema()::regnamespace AND l.lanname = 'plpgsql' AND p.provolatile <> 'i'
    LOOP
      EXECUTE format('ALTER FUNCTION %s SET search_path = %I', f.name, current_schema());
      EXECUTE format('ALTER FUNCTION %s RESET plan_cache_mode', f.name);
      CONTINUE WHEN f.is_trigger;
      EXECUTE format('ALTER FUNCTION %s SET citus.allow_nested_distributed_execution = on', f.name);
      PERFORM create_distributed_function(f.name, colocate_with => 'workflows');
    END LOOP;
  END $$`;

/**
 * Hands a migrated schema to Citus, if the database has it. The schema must be empty: Citus would leave a copy of its
 * rows on the coordinator, where no erase reaches.
 */
export async function distributeSchema(shared: Database, schema: string): Promise<void> {
  if (!(await holds(shared, HAS_CITUS))) return;
  const unless = (isDone: string, ...scripts: string[]): Promise<void> =>
    shared.transaction(async (session) => {
      await lockMigrations(session, "1min");
      await session.query(`SET LOCAL search_path = ${pg.escapeIdentifier(schema)}`);
      if (!(await holds(session, isDone))) await run(session, AS_OWNER, ...scripts);
    });
  // Apart, since Citus hands over what the tables depend on through a superuser's connections.
  await unless("to_regclass('id_counter') IS NOT NULL", ON_COORDINATOR_ONLY, IDS_BY_TIME);
  await unless(IS_DISTRIBUTED, ALLOW_DDL, DISTRIBUTE, DELEGATE_FUNCTIONS);
}

/** Applies the current schema's missing migrations, with what Citus needs if the schema is distributed. */
export async function applyMissingOnAnyNode(session: Session, directory?: string): Promise<string[]> {
  const isDistributed = (await holds(session, HAS_CITUS)) && (await holds(session, IS_DISTRIBUTED));
  if (isDistributed) await run(session, ALLOW_DDL);
  const applied = await applyMissing(session, directory);
  if (isDistributed) await run(session, DELEGATE_FUNCTIONS);
  return applied;
}

/** The `host:port` of each distributed schema's node. It asks only the coordinator. */
export async function nodesOfSchemas(session: Session): Promise<Map<string, string>> {
  const rows = await session.query<{ schema: string; node: string }>(`
    SELECT schemaid::regnamespace::text AS schema, nodename || ':' || nodeport AS node
    FROM pg_dist_schema
    JOIN pg_class c ON c.relnamespace = schemaid AND c.relname = 'workflows'
    JOIN pg_dist_shard ON logicalrelid = c.oid
    JOIN pg_dist_placement USING (shardid)
    JOIN pg_dist_node USING (groupid)
    WHERE noderole = 'primary'`);
  return new Map(rows.map(({ schema, node }) => [schema, node]));
}

/** Whether Citus keeps the schema on its coordinator, as it does once that has been the only node. */
export async function isOnCoordinator(session: Session, schema: string): Promise<boolean> {
  const placed = `EXISTS (SELECT FROM pg_dist_shard JOIN pg_dist_placement USING (shardid)
    WHERE logicalrelid = ${pg.escapeLiteral(`${pg.escapeIdentifier(schema)}.workflows`)}::regclass AND groupid = 0)`;
  return (await holds(session, HAS_CITUS)) && holds(session, placed);
}

async function holds(session: Session, condition: string): Promise<boolean> {
  return (await session.query(`SELECT WHERE ${condition}`)).length > 0;
}

async function run(session: Session, ...scripts: string[]): Promise<void> {
  for (const statement of scripts.flatMap(statementsOf)) await session.query(statement);
}
