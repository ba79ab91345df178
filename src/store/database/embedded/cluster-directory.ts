import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { StartupError } from "../errors.js";
import { syncDirectory, syncTree } from "./disk-sync.js";
import { Engine } from "./engine.js";

/** The Postgres major version inside the pinned PGlite, which fixes the format on disk. */
const FORMAT = "19";

/** Returns the directory of Postgres's own files, created if need be. The caller holds the lock. */
export async function prepareCluster(dataDir: string): Promise<string> {
  const cluster = join(dataDir, "postgres");
  if (existsSync(cluster) && readdirSync(cluster).length > 0) checkFormat(cluster);
  else await createCluster(cluster);
  return cluster;
}

/** Built aside and renamed once on disk, so a first start that is cut short leaves only a draft. */
async function createCluster(cluster: string): Promise<void> {
  const draft = `${cluster}.draft`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await Engine.start(draft)).close();
  syncTree(draft);
  rmSync(cluster, { recursive: true, force: true });
  renameSync(draft, cluster);
  syncDirectory(dirname(cluster));
}

function checkFormat(cluster: string): void {
  const versionFile = join(cluster, "PG_VERSION");
  if (!existsSync(versionFile)) {
    throw new StartupError(
      `${cluster} holds files but no database (PG_VERSION is missing). Restore it from a backup, or choose another STATEBOARD_DATA_DIR.`,
    );
  }
  const found = readFileSync(versionFile, "utf8").trim();
  if (found !== FORMAT) {
    throw new StartupError(
      `${cluster} is in the format of Postgres ${found}, and this release reads format ${FORMAT}. Run the release that wrote it, or choose another STATEBOARD_DATA_DIR.`,
    );
  }
}
