import { schemaLimits } from "../../kernel/limits.js";
import { INSUFFICIENT_PRIVILEGE, reasonOf } from "../database/errors.js";
import { type Database, DatabaseUnavailable, StartupError, migrate, sqlState } from "../database/index.js";
import { migrationCount, missingMigrations } from "../database/migrate.js";
import { distributeSchema } from "./citus.js";
import { createSchema } from "./create-schema.js";
import { migrateSchema } from "./migrate-schema.js";
import { moveProject } from "./move.js";
import { readPlacements } from "./placements.js";

export interface ProjectPlace {
  readonly project: string;
  readonly schema: string;
  readonly state: "shared" | "moving" | "isolated";
  /** On Citus. */
  readonly node?: string | undefined;
}

/** Gives a project a schema of its own, and moves it there. `noticeSeconds` may be 0 only if no server is running. */
export async function isolateProject(
  shared: Database,
  project: string,
  noticeSeconds: number = schemaLimits.noticeSeconds,
): Promise<{ schema: string; wasThere: boolean }> {
  const missing = await missingMigrations(shared);
  if (missing.length === (await migrationCount())) await migrate(shared);
  else requireUpToDate(missing);
  try {
    await createSchema(shared, project);
    const placement = (await readPlacements(shared)).find((each) => each.project === project);
    if (!placement) throw new Error("its row in project_schemas is gone");
    // An earlier release may have made the schema, and not finished the move.
    if (placement.migrations !== (await migrationCount())) await migrateSchema(shared, placement);
    if (!placement.moved) await distributeSchema(shared, placement.schema);
    return { schema: placement.schema, wasThere: !(await moveProject(shared, placement, noticeSeconds)) };
  } catch (error) {
    if (error instanceof StartupError) throw error;
    const reason = reasonOf(error).replace(/[.?]$/, "");
    throw new StartupError(`Isolating the project failed: ${reason}. ${fixFor(error)}`, { cause: error });
  }
}

function fixFor(error: unknown): string {
  if (error instanceof DatabaseUnavailable && error.outcomeUnknown)
    return "It is wholly in one place. Run the command again, which finishes the move if need be.";
  return sqlState(error) === INSUFFICIENT_PRIVILEGE
    ? "Nothing was moved. Run the command as the user that owns Stateboard's tables, and grant it CREATE on the database."
    : "Nothing was moved. Run the command again once the cause is gone.";
}

/** Every project that has a schema, a token or something stored. It asks no project's schema, since one may be down. */
export async function listProjects(shared: Database): Promise<ProjectPlace[]> {
  requireUpToDate(await missingMigrations(shared));
  const tables = [
    "project_schemas",
    "tokens",
    "workflows",
    "memory_scopes",
    "templates",
    "webhooks",
    "quotas",
  ];
  // Raw: Kysely has no short way to say it.
  const projects = await shared.query<{ project: string }>(
    `${tables.map((table) => `SELECT project FROM ${table}`).join(" UNION ")} ORDER BY project`,
  );
  const [placements, sharedSchema] = [await readPlacements(shared), await sharedSchemaOf(shared)];
  return projects.map(({ project }) => {
    const placement = placements.find((each) => each.project === project);
    if (placement?.moved)
      return { project, schema: placement.schema, state: "isolated", node: placement.node ?? undefined };
    return { project, schema: sharedSchema, state: placement?.moving ? "moving" : "shared" };
  });
}

export async function sharedSchemaOf(shared: Database): Promise<string> {
  // Raw: the catalogue.
  const [row] = await shared.query<{ name: string }>(
    "SELECT nspname AS name FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid WHERE c.oid = 'tokens'::regclass",
  );
  return row?.name ?? "";
}

/** Migrates the shared schema and then each project's. One that fails keeps no other behind. */
export async function migrateEverySchema(shared: Database, onApplied: (name: string) => void): Promise<void> {
  (await migrate(shared)).forEach((name) => {
    onApplied(name);
  });
  const count = await migrationCount();
  const failures: string[] = [];
  for (const placement of await readPlacements(shared)) {
    if (placement.migrations === count) continue;
    try {
      for (const name of await migrateSchema(shared, placement)) onApplied(`${name} in ${placement.schema}`);
    } catch (error) {
      failures.push(reasonOf(error));
    }
  }
  if (failures.length > 0) throw new StartupError(failures.join(" "));
}

/** Servers of an earlier release may be running, and would not learn of a move. */
function requireUpToDate([missing]: readonly string[]): void {
  if (missing === undefined) return;
  throw new StartupError(
    `The database lacks migration ${missing}. Stop any servers of an earlier release, and run \`stateboard migrate\`.`,
  );
}
