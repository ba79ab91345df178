import { createRequire } from "node:module";
import { Command } from "commander";
import { StartupError } from "../store/database/errors.js";
import { migrateCommand } from "./migrate.js";
import { serveCommand } from "./serve.js";

const manifest = createRequire(import.meta.url)("../../package.json") as Record<
  "version" | "description",
  string
>;

/** Commands import their work only when they run, so that each starts without loading the server. */
export async function runProgram(argv: readonly string[]): Promise<void> {
  const program = new Command("stateboard")
    .description(manifest.description)
    .version(manifest.version)
    .addCommand(serveCommand())
    .addCommand(migrateCommand());
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    program.error(`stateboard: ${error.message.replace(/\s*\n\s*/g, " ")}`);
  }
}
