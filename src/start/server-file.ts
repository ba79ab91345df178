import { readFileSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { createDataDirectory, publishFile } from "./data-directory.js";

/** Keeps `server.json` in the data directory until this process exits, for commands to find the server by. */
export async function announceServer(dataDir: string, url: string): Promise<void> {
  const path = join(dataDir, "server.json");
  const text = `${JSON.stringify({ url, pid: process.pid })}\n`;
  await createDataDirectory(dataDir);
  await publishFile(path, text, rename);
  process.once("exit", () => {
    try {
      // A later server that shares the directory may have put its own there.
      if (readFileSync(path, "utf8") === text) rmSync(path);
    } catch {
      // Readers cope with a stale file anyway, since a crash leaves one.
    }
  });
}
