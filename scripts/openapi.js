import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openApiDocument } from "../src/http/openapi.ts";
import { installedPath, root, run } from "./lib/run.js";

const path = join(root, "openapi", "openapi.json");
const generated = `${JSON.stringify(await openApiDocument(), null, 2)}\n`;

if (process.argv.includes("--check")) {
  if (!existsSync(path) || readFileSync(path, "utf8") !== generated) {
    console.error("openapi/openapi.json differs from the routes. Run `npm run openapi` and commit it.");
    process.exit(1);
  }
  run(process.execPath, [installedPath("@redocly/cli/bin/cli.js"), "lint"], {
    env: { ...process.env, REDOCLY_TELEMETRY: "off", REDOCLY_SUPPRESS_UPDATE_NOTICE: "true" },
  });
} else {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, generated);
}
