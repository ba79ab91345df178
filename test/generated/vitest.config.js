import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/generated/*.suite.js"], testTimeout: 600_000 },
});
