import { z } from "zod";
import * as schemas from "../../kernel/schemas.js";
import { label } from "../../kernel/workflow/spec-schema.js";
import { purge, purgeByLabel, listPurges } from "../../services/purges.js";
import { pageSchema } from "../../views/page.js";
import { purgedSchema } from "../../views/purge-report.js";
import { pageQuery, queryBoolean } from "../query.js";
import { WORKFLOW, route } from "../route.js";

const options = {
  cascade: queryBoolean
    .optional()
    .describe("Also purge forks, and theirs, and forget the memories promoted from any of them."),
  dryRun: queryBoolean.optional().describe("Change nothing, and list what would go and what would remain."),
};

const purgeExample = { id: "wf-001", seq: 9, hash: "9f2c…", agent: "admin", at: "2030-01-31T12:00:00.000Z" };

const purgeSchema = z
  .object({ id: z.string(), seq: schemas.seq, hash: z.string(), agent: z.string(), at: schemas.replyTime })
  .meta({ id: "Purge", examples: [purgeExample] });

export const purgeRoutes = [
  route({
    method: "DELETE",
    url: WORKFLOW,
    operationId: "purgeWorkflow",
    summary: "Purge a workflow with all its history",
    description: "For admins. Only a line in the record of purges remains.",
    query: options,
    reply: purgedSchema,
    handle: (call) => purge(call, call.query),
  }),
  route({
    method: "DELETE",
    url: "/v1/workflows",
    operationId: "purgeWorkflows",
    summary: "Purge every workflow with a label",
    query: { label, ...options },
    reply: purgedSchema,
    handle: (call) => purgeByLabel(call, call.query),
  }),
  route({
    method: "GET",
    url: "/v1/purges",
    operationId: "listPurges",
    summary: "List the project's purged workflows, each with its last audit hash",
    query: pageQuery,
    reply: pageSchema("PurgePage", purgeSchema),
    handle: (call) => listPurges(call, call.query),
  }),
];
