import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.js";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export function matchesLockfile(directory) {
  const { packages } = readJson(join(directory, "package-lock.json"));
  return Object.entries(packages).every(([path, locked]) => {
    if (path === "") return true;
    const manifest = join(directory, path, "package.json");
    // Optional packages are mostly binaries for other platforms.
    if (!existsSync(manifest)) return locked.optional === true;
    return readJson(manifest).version === locked.version;
  });
}

export function installIfStale() {
  if (matchesLockfile(root)) return;
  console.error("Installing dependencies...");
  // The compiler is needed under NODE_ENV=production too, and `npm pack --dry-run` passes its flag down.
  const args = ["ci", "--include=dev", "--no-dry-run", "--ignore-scripts", "--no-audit", "--no-fund"];
  // On Windows npm is a batch file, which only a shell can start.
  run("npm", args, { shell: process.platform === "win32", stdio: ["ignore", 2, 2] });
}
