import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { StartupError } from "../errors.js";

/**
 * Takes the operating system's lock on a file, which lasts exactly as long as this process,
 * however it ends and however long it is blocked. Returns the function that releases it.
 */
export function lockDirectory(directory: string): () => void {
  // The pid is only for the message. It has its own file since Windows hides a locked one.
  const pidFile = join(directory, "lock.pid");
  const descriptor = openSync(join(directory, "lock"), "a+", 0o600);
  try {
    if (!tryLock(descriptor)) {
      throw new StartupError(
        `The data directory ${directory} is in use by ${holder(pidFile)}. Stop it, choose another STATEBOARD_DATA_DIR, or set DATABASE_URL to share a Postgres database.`,
      );
    }
    writeFileSync(pidFile, `${process.pid}\n`);
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
  return () => {
    // The lock file stays: removing it would let two processes lock two different files.
    rmSync(pidFile, { force: true });
    closeSync(descriptor);
  };
}

function holder(pidFile: string): string {
  try {
    const pid = Number(readFileSync(pidFile, "utf8"));
    return pid > 0 ? `another process (pid ${pid})` : "another process";
  } catch {
    return "another process";
  }
}
