import { INSUFFICIENT_PRIVILEGE, reasonOf } from "../store/database/errors.js";
import { type Database, StartupError, openDatabase, sqlState } from "../store/database/index.js";
import { createDataDirectory } from "./data-directory.js";
import { openLog } from "./log.js";
import type { StorageSettings } from "./settings.js";

export { isOnCoordinator } from "../store/schemas/citus.js";
export { isolateProject, listProjects, migrateEverySchema } from "../store/schemas/projects.js";

/** For a command that works on the database, with no server. */
export async function withDatabase<Result>(
  { database: target, dataDir, logLevel }: StorageSettings,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  if ("dataDir" in target) await createDataDirectory(dataDir);
  const log = openLog(logLevel);
  try {
    const database = await openDatabase(target, log.logger);
    return await work(database).finally(() => database.close());
  } catch (error) {
    if (sqlState(error) !== INSUFFICIENT_PRIVILEGE || error instanceof StartupError) throw error;
    throw new StartupError(
      `Postgres refused: ${reasonOf(error)}. Run the command as the user that owns Stateboard's tables.`,
    );
  } finally {
    await log.finish();
  }
}
