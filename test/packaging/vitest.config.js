import { defineConfig } from "vitest/config";

// These install from the registry and take minutes, so `npm test` leaves them out.
export default defineConfig({
  test: {
    include: ["test/packaging/*.suite.js"],
    maxWorkers: 2,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
