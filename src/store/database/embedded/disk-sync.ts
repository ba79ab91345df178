import fs from "node:fs";
import { join } from "node:path";
import type { Extension, postgresMod } from "@electric-sql/pglite";

const WASI_EIO = 29;

interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
}

/**
 * PGlite's file system has no fsync. This adds one before Postgres starts, so that crash recovery
 * syncs too. It relies on internals of the pinned version; a test fails if they change.
 */
export const diskSync: Extension = {
  name: "disk-sync",
  setup(_pglite, options: Partial<postgresMod.PostgresMod>) {
    const preRun = [...(options.preRun ?? []), installFsync];
    return Promise.resolve({ emscriptenOpts: { ...options, preRun } });
  },
};

function installFsync(module: postgresMod.PostgresMod): void {
  (module.NODEFS as unknown as NodeFileSystem).stream_ops.fsync = ({ nfd }) => {
    try {
      syncDescriptor(nfd);
      return 0;
    } catch {
      return WASI_EIO;
    }
  };
}

function syncDescriptor(descriptor: number): void {
  // Windows cannot sync a directory.
  if (process.platform === "win32" && fs.fstatSync(descriptor).isDirectory()) return;
  fs.fsyncSync(descriptor);
}

export function syncDirectory(path: string): void {
  syncPath(path, "r");
}

export function syncTree(directory: string): void {
  for (const entry of fs.readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) syncTree(path);
    else syncPath(path, "r+");
  }
  syncDirectory(directory);
}

function syncPath(path: string, flags: string): void {
  const descriptor = fs.openSync(path, flags);
  try {
    syncDescriptor(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
