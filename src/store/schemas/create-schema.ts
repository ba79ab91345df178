import pg from "pg";
import { schemaLimits } from "../../kernel/limits.js";
import { type Database, type Session, StartupError } from "../database/index.js";
import { takeAdvisoryLock } from "../database/sql.js";
import { ON_COORDINATOR_ONLY } from "./citus.js";
import { applyInSchema } from "./migrate-schema.js";

/** "Projects" in ASCII. */
const LOCK_KEY = 0x50726f6a65637473n;
const NAME_CHARACTERS = 32;

/** Gives the project an empty schema with every migration, unless it has one. The project stays where it is. */
export function createSchema(shared: Database, project: string): Promise<void> {
  return shared.transaction(async (session) => {
    await session.query("SET LOCAL lock_timeout = '1min'; SET LOCAL statement_timeout = '10min'");
    await takeAdvisoryLock(session, LOCK_KEY);
    const others = await session.kysely.selectFrom("project_schemas").select("project").execute();
    if (others.some((other) => other.project === project)) return;
    if (others.length >= schemaLimits.projects) {
      throw new StartupError(
        `${schemaLimits.projects} projects have a schema of their own, which is the limit. Leave this one in the shared schema, or use another database.`,
      );
    }
    const schema = await freeName(session, project);
    await session.kysely.insertInto("project_schemas").values({ project, schema, migrations: 0 }).execute();
    // Raw from here on: the catalogue, and DDL. Whoever runs this, the servers' user must own the new tables.
    const [{ owner } = { owner: "" }] = await session.query<{ owner: string }>(
      "SELECT relowner::regrole::text AS owner FROM pg_class WHERE oid = 'workflows'::regclass",
    );
    await session.query(ON_COORDINATOR_ONLY);
    await session.query(
      `CREATE SCHEMA ${pg.escapeIdentifier(schema)} AUTHORIZATION ${owner}; SET LOCAL ROLE ${owner}`,
    );
    await applyInSchema(session, schema);
  });
}

/** A name that needs no quotes. Other projects, or another installation in this database, may have the first choice. */
async function freeName(session: Session, project: string): Promise<string> {
  const stem = `project_${project.toLowerCase().replace(/\W+/g, "_").slice(0, NAME_CHARACTERS)}`;
  for (let name = stem, n = 2; ; name = `${stem}_${n++}`) {
    if ((await session.query("SELECT FROM pg_namespace WHERE nspname = $1", [name])).length === 0)
      return name;
  }
}
