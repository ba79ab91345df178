import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { syncDirectory } from "../store/database/embedded/disk-sync.js";
import { StartupError } from "../store/database/errors.js";

export function failedWith(error: unknown, code: string): boolean {
  return error instanceof Error && "code" in error && error.code === code;
}

export function unusableDirectory(dataDir: string, error: unknown): StartupError {
  const cause = error instanceof Error ? error.message : String(error);
  return new StartupError(
    `Cannot use the data directory ${dataDir} (${cause}). Set STATEBOARD_DATA_DIR to a writable folder.`,
  );
}

export async function createDataDirectory(dataDir: string): Promise<void> {
  try {
    const firstCreated = await mkdir(dataDir, { recursive: true, mode: 0o700 });
    if (firstCreated === undefined) return;
    // The default place is inside the user's project, one `git add .` away from publishing the secrets.
    await writeFile(join(dataDir, ".gitignore"), "*\n");
    syncDirectory(dirname(dataDir));
  } catch (error) {
    throw unusableDirectory(dataDir, error);
  }
}

/** Writes a private file aside and then has `place` name it, so that no reader sees part of it. */
export async function publishFile(
  path: string,
  text: string,
  place: (draft: string, path: string) => Promise<void>,
): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, text, { mode: 0o600, flag: "wx", flush: true });
    await place(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
