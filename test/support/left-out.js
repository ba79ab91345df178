import { parseCLI } from "vitest/node";

/** Too slow for `npm test`. CI's `embedded-slow` suite must name those that differ on the embedded database. */
const SLOW = [
  "test/bad-input/generated.test.js",
  "test/bad-input/limits.test.js",
  "test/cli/commands.test.js",
  "test/cli/overview.test.js",
  "test/cli/transfer.test.js",
  "test/consequences/cost.test.js",
  "test/consequences/properties.test.js",
  "test/context/passages.test.js",
  "test/context/properties.test.js",
  "test/database/embedded.test.js",
  "test/docs/readme.test.js",
  "test/docs/shell.test.js",
  "test/durability/counter.test.js",
  "test/examples/refund.test.js",
  "test/history/cascade.test.js",
  "test/history/random-history.test.js",
  "test/http/bad-input.test.js",
  "test/jobs/crash.test.js",
  "test/jobs/erasure.test.js",
  "test/langgraph/erase.test.js",
  "test/langgraph/graphs.test.js",
  "test/langgraph/interrupts.test.js",
  "test/langgraph/owners.test.js",
  "test/langgraph/readable.test.js",
  "test/langgraph/released.test.js",
  "test/langgraph/requests.test.js",
  "test/langgraph/runs.test.js",
  "test/langgraph/saver.test.js",
  "test/langgraph/validation.test.js",
  "test/leaks/erased.test.js",
  "test/leaks/routes.test.js",
  "test/leaks/tools.test.js",
  "test/mcp/claims.test.js",
  "test/mcp/lead.test.js",
  "test/mcp/leases.test.js",
  "test/mcp/team.test.js",
  "test/mcp/transports.test.js",
  "test/memory/embedding.test.js",
  "test/messages/inbox-index.test.js",
  "test/model/migrations.test.js",
  "test/model/model.test.js",
  "test/overload/server.test.js",
  "test/sign-in/bearer.test.js",
  "test/sign-in/code-flow.test.js",
  "test/start/failures.test.js",
  "test/start/import-direction.test.js",
  "test/start/shutdown.test.js",
  "test/start/workers.test.js",
  "test/tasks/cost.test.js",
  "test/tasks/drain.test.js",
  "test/tasks/lock-contention.test.js",
  "test/templates/kill.test.js",
  "test/transfer/files.test.js",
  "test/webhooks/deliveries.test.js",
  "test/webhooks/events.test.js",
];
/** CI's `s3` suite starts the store that these need. */
const NEED_BUCKET = process.env.TEST_BUCKET ? [] : ["test/artifacts/bucket-*.test.js"];
const EMBEDDED_ONLY = ["test/database/embedded.test.js"];

const namesFiles =
  parseCLI(["vitest", ...process.argv.slice(2)], { allowUnknownOptions: true }).filter.length > 0;

/** The slow files run when a run names its files, as `npm test -- test/` does. */
export const leftOut = [
  ...NEED_BUCKET,
  ...(process.env.TEST_DATABASE_URL ? EMBEDDED_ONLY : namesFiles ? [] : SLOW),
];
