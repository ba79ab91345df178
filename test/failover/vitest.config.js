import { defineConfig } from "vitest/config";
import common from "../../vitest.config.js";

// These need Patroni and etcd, so `npm test` leaves them out.
export default defineConfig({
  test: { ...common.test, include: ["test/failover/*.suite.js"], exclude: [], globalSetup: [] },
});
