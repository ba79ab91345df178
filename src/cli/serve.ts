import type { Command } from "commander";
import { SETTING_NAMES, type Flags } from "../start/setting-table.js";
import { readSettings } from "../start/settings.js";
import { commandWithSettings } from "./setting-options.js";

export function serveCommand(): Command {
  return commandWithSettings("serve", SETTING_NAMES)
    .description("migrate the database and serve the API")
    .action(async (flags: Flags) => {
      const settings = readSettings(flags, process.env);
      const { serve } = await import("../start/serve.js");
      await serve(settings);
    });
}
