import { migrate, openDatabase } from "../store/database/index.js";
import { createDataDirectory } from "./data-directory.js";
import { openLog } from "./log.js";
import type { StorageSettings } from "./settings.js";

/** Returns the names of the migrations that it applied. */
export async function migrateOnly({
  database: target,
  dataDir,
  logLevel,
}: StorageSettings): Promise<string[]> {
  if ("dataDir" in target) await createDataDirectory(dataDir);
  const log = openLog(logLevel);
  try {
    const database = await openDatabase(target, log.logger);
    return await migrate(database).finally(() => database.close());
  } finally {
    await log.finish();
  }
}
