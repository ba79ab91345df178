import type { Command } from "commander";
import type { Flags } from "../start/setting-table.js";
import { readStorageSettings } from "../start/settings.js";
import { commandWithSettings } from "./setting-options.js";

export function migrateCommand(): Command {
  return commandWithSettings("migrate", ["databaseUrl", "dataDir", "logLevel"])
    .description("bring the database up to date, without serving")
    .action(async (flags: Flags) => {
      const settings = readStorageSettings(flags, process.env);
      const { migrateEverySchema, withDatabase } = await import("../start/with-database.js");
      await withDatabase(settings, (database) =>
        migrateEverySchema(database, (name) => {
          console.log(`Applied ${name}`);
        }),
      );
      console.log("The database is up to date.");
    });
}
