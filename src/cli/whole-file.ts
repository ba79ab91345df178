import { randomUUID } from "node:crypto";
import { createWriteStream, rmSync } from "node:fs";
import { open, realpath, rename, stat } from "node:fs/promises";
import type { Writable } from "node:stream";
import { EXIT, Failure } from "./failure.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The file appears only once `write` has succeeded. Until then, an earlier one of that name stays as it was. */
export async function writeWholeFile(name: string, write: (file: Writable) => Promise<void>): Promise<void> {
  const existing = await stat(name).catch(() => undefined);
  // A rename would replace a device or a named pipe.
  if (existing && !existing.isFile()) return write(createWriteStream(name));
  const path = existing ? await realpath(name) : name;
  const draft = `${path}.${randomUUID().slice(0, 8)}.partial`;
  const interrupted = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupted);
  try {
    const file = await open(draft, "wx", 0o600).catch((error: unknown) => {
      const { code = "" } = error as NodeJS.ErrnoException;
      throw new Failure(
        EXIT.failed,
        `Cannot write ${name} (${code}). Check that its folder exists and is writable.`,
      );
    });
    await write(file.createWriteStream({ flush: true }));
    await rename(draft, path);
  } finally {
    rmSync(draft, { force: true });
    for (const signal of SIGNALS) process.off(signal, interrupted);
  }
}
