import { Command } from "commander";
import { nameProblem } from "../kernel/names.js";
import type { Flags } from "../start/setting-table.js";
import { type StorageSettings, readStorageSettings } from "../start/settings.js";
import { EXIT, Failure } from "./failure.js";
import { print, printJson, printTable } from "./output.js";
import { commandWithSettings } from "./setting-options.js";

export function projectsCommand(): Command {
  const isolate = commandWithSettings("isolate", ["databaseUrl", "logLevel"])
    .description("move a project to a Postgres schema of its own, while servers run")
    .argument("<name>", "the project")
    .action(async (name: string, flags: Flags) => {
      const problem = nameProblem(name);
      if (problem) throw new Failure(EXIT.usage, `The project's name ${problem}.`);
      const settings = postgresSettings(flags);
      const { isOnCoordinator, isolateProject, listProjects, withDatabase } =
        await import("../start/with-database.js");
      await withDatabase(settings, async (database) => {
        // An empty database has none. Any other fault shows in the next step.
        const known = await listProjects(database).catch(() => []);
        const { schema, wasThere } = await isolateProject(database, name);
        await print(`The project ${name} is ${wasThere ? "already" : "now"} in the schema ${schema}.`);
        if (!known.some(({ project }) => project === name))
          console.error(
            "It is new, so nothing was moved. If you meant another, see `stateboard projects list`.",
          );
        if (await isOnCoordinator(database, schema))
          console.error(
            "Citus put it on the coordinator. To move it off, add a worker and call citus_drain_node on the coordinator.",
          );
      });
    });
  const list = commandWithSettings("list", ["databaseUrl", "logLevel"])
    .description("show which schema each project is in")
    .option("--json", "print JSON")
    .action(async (flags: Flags & { json?: boolean }) => {
      const settings = postgresSettings(flags);
      const { listProjects, withDatabase } = await import("../start/with-database.js");
      const projects = await withDatabase(settings, listProjects);
      if (flags.json) return printJson(projects);
      return printTable(
        projects,
        {
          PROJECT: (row) => row.project,
          SCHEMA: (row) => row.schema,
          STATE: (row) => row.state,
          ...(projects.some(({ node }) => node) && { NODE: (row) => row.node ?? "" }),
        },
        "No project has stored anything yet.",
      );
    });
  return new Command("projects")
    .description("give projects Postgres schemas of their own")
    .addCommand(list, { isDefault: true })
    .addCommand(isolate);
}

function postgresSettings(flags: Flags): StorageSettings {
  const settings = readStorageSettings(flags, process.env);
  if ("url" in settings.database) return settings;
  throw new Failure(
    EXIT.usage,
    "This command needs a Postgres server, since the embedded database keeps all projects in one schema. Set DATABASE_URL.",
  );
}
