import { defineConfig } from "vitest/config";
import common from "../../vitest.config.js";

// These need a running Citus cluster, which CI does not have. See "Repeat the tests" in docs/citus.md.
export default defineConfig({
  test: {
    ...common.test,
    include: ["test/citus/*.suite.js"],
    exclude: [],
    maxWorkers: 1,
    env: { TEST_ISOLATED: "1" },
  },
});
