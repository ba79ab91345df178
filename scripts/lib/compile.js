import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedPath, root, run } from "./run.js";

export const compiler = installedPath("typescript/bin/tsc");
const emitter = "scripts/emit.js";
const bundler = "scripts/bundle-inspector.js";
const source = join(root, "src");
const output = join(root, "dist");
const cli = join(output, "cli.js");
const stamp = join(output, ".inputs-hash");

function filesUnder(directory) {
  return readdirSync(directory, { recursive: true })
    .filter((path) => statSync(join(directory, path)).isFile())
    .sort();
}

// Contents, not times: a checkout or a copy changes times in either direction.
function hashInputs() {
  const sources = filesUnder(source).map((path) => join("src", path));
  const hash = createHash("sha256");
  const tools = ["tsconfig.json", "package-lock.json", "scripts/lib/compile.js", emitter, bundler];
  for (const path of [...tools, ...sources])
    hash.update(`\0${path}\0`).update(readFileSync(join(root, path)));
  return hash.digest("hex");
}

function removeOutputWithoutSource() {
  for (const path of filesUnder(output)) {
    if (!existsSync(join(source, path.replace(/\.(d\.ts|js)$/, ".ts")))) rmSync(join(output, path));
  }
}

export function compile() {
  console.error("Building...");
  const inputs = hashInputs();
  rmSync(stamp, { force: true });
  run(process.execPath, [emitter], { stdio: ["ignore", 2, 2] });
  removeOutputWithoutSource();
  run(process.execPath, [bundler], { stdio: ["ignore", 2, 2] });
  chmodSync(cli, 0o755);
  writeFileSync(stamp, inputs);
}

export function compileIfStale() {
  const current = existsSync(cli) && existsSync(stamp) && readFileSync(stamp, "utf8") === hashInputs();
  if (!current) compile();
}
