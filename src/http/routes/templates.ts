import { z } from "zod";
import * as schemas from "../../kernel/schemas.js";
import { migrateWorkflow } from "../../kernel/templates/migrate.js";
import { templateSpecSchema } from "../../kernel/templates/spec.js";
import { migrationSchema } from "../../kernel/templates/steps.js";
import { labelsSchema, specObject } from "../../kernel/workflow/spec-schema.js";
import { startBulkMigration } from "../../services/templates/bulk-migration.js";
import { jobExample, jobSchema, readJob } from "../../services/templates/job-result.js";
import { listTemplates, putTemplate, readTemplate } from "../../services/templates/templates.js";
import { pageSchema } from "../../views/page.js";
import { operationRoute } from "../operation-route.js";
import { pageQuery, queryNumber } from "../query.js";
import { WORKFLOW, route } from "../route.js";
import { OPERATION_ERRORS } from "./commits.js";
import { SPEC_TYPES, specExample } from "./spec.js";

const TEMPLATE = "/v1/templates/:name";
const params = { name: schemas.name.describe("The template's name.") };

const bodyExample = { spec: specExample, migration: [{ pattern: "notes", moveTo: "findings" }] };
const summaryExample = {
  name: "research",
  version: 2,
  createdAt: "2030-01-31T12:00:00.000Z",
  createdBy: "admin",
};

const summarySchema = z
  .object({ name: z.string(), version: z.int(), createdAt: schemas.replyTime, createdBy: z.string() })
  .meta({ id: "TemplateSummary", examples: [summaryExample] });

export const templateRoutes = [
  route({
    method: "PUT",
    url: TEMPLATE,
    operationId: "putTemplate",
    summary: "Add a version of a template",
    description:
      "For admins. Versions count from 1 and never change. A body equal to the latest makes none. What GET gave can be sent back: its `version`, `createdAt` and `createdBy` are ignored.",
    params,
    body: specObject({
      spec: templateSpecSchema,
      migration: migrationSchema.optional(),
      ...summarySchema.partial().shape,
      version: schemas.version.optional(),
    }).meta({
      id: "PutTemplateRequest",
      examples: [bodyExample],
    }),
    bodyTypes: SPEC_TYPES,
    reply: z
      .object({
        name: z.string(),
        version: z.int(),
        warnings: z
          .array(z.string())
          .optional()
          .describe("The steps that can match no field of the version before."),
      })
      .meta({ id: "TemplateWritten", examples: [{ name: "research", version: 2 }] }),
    errors: OPERATION_ERRORS,
    handle: (call) => putTemplate(call, call.params.name, call.body),
  }),
  route({
    method: "GET",
    url: "/v1/templates",
    operationId: "listTemplates",
    summary: "List the project's templates, each with its latest version",
    query: pageQuery,
    reply: pageSchema("TemplatePage", summarySchema),
    handle: (call) => listTemplates(call, call.query),
  }),
  route({
    method: "GET",
    url: TEMPLATE,
    operationId: "getTemplate",
    summary: "Read a version of a template",
    params,
    query: { version: queryNumber(z.int().min(1)).optional().describe("The latest by default.") },
    reply: summarySchema
      .extend({ spec: templateSpecSchema, migration: migrationSchema })
      .meta({ id: "Template", examples: [{ ...summaryExample, ...bodyExample }] }),
    handle: (call) => readTemplate(call, call.params.name, call.query.version),
  }),
  operationRoute(migrateWorkflow, {
    url: `${WORKFLOW}/migrate`,
    operationId: "migrateWorkflow",
    summary: "Move a workflow to a later version of its template",
    errors: ["schema_violation", "invalid_transition", "invalid_spec"],
    example: {
      body: { templateVersion: 2, dryRun: true },
      reply: {
        template: "research",
        from: 1,
        templateVersion: 2,
        changed: 1,
        staleTasks: [],
        staleApprovals: [],
        expiredProposals: [],
        keptEdits: ["maxSteps"],
        replacedEdits: [],
        widens: [{ path: "notes", movedTo: "findings", agents: ["researcher_*"] }],
        newMembers: [],
        seq: 9,
      },
    },
  }),
  route({
    method: "POST",
    url: `${TEMPLATE}/migrate`,
    operationId: "migrateWorkflows",
    summary: "Start a job that migrates every open workflow of a template",
    description: "For admins. Each workflow takes a commit of its own, or is refused and stays as it is.",
    params,
    body: z
      .strictObject({
        ...migrateWorkflow.input,
        labels: labelsSchema.optional().describe("Only workflows that have all of these."),
        dryRun: z.boolean().optional().describe("Checks every workflow and changes none."),
      })
      .meta({ id: "MigrateWorkflowsRequest", examples: [{ templateVersion: 2, dryRun: true }] }),
    status: 202,
    reply: jobSchema.pick({ job: true }).meta({ id: "StartedJob", examples: [{ job: jobExample.job }] }),
    handle: (call) => startBulkMigration(call, call.params.name, call.body),
  }),
  route({
    method: "GET",
    url: "/v1/jobs/:job",
    operationId: "getJob",
    summary: "Read how far a migration of many workflows has come",
    description: "For admins. A finished job is kept for 7 days.",
    params: { job: schemas.name },
    query: { after: pageQuery.cursor },
    reply: jobSchema,
    handle: (call) => readJob(call, call.params.job, call.query.after),
  }),
];
