import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.js"],
    globalSetup: ["test/support/global-setup.js"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Each worker may hold an embedded database of some 300 MB.
    maxWorkers: Math.min(availableParallelism(), 4),
    // A worker then loads the server and compiles the embedded database once, not for each file.
    isolate: false,
    experimental: { fsModuleCache: true },
  },
});
