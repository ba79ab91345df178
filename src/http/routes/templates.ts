import { z } from "zod";
import * as schemas from "../../kernel/schemas.js";
import { templateSpecSchema } from "../../kernel/templates/spec.js";
import { migrationSchema } from "../../kernel/templates/steps.js";
import { specObject } from "../../kernel/workflow/spec-schema.js";
import { listTemplates, putTemplate, readTemplate } from "../../services/templates/templates.js";
import { pageSchema } from "../../views/page.js";
import { pageQuery, queryNumber } from "../query.js";
import { route } from "../route.js";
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
    description: "For admins. Versions count from 1 and never change. A body equal to the latest makes none.",
    params,
    body: specObject({ spec: templateSpecSchema, migration: migrationSchema.optional() }).meta({
      id: "PutTemplateRequest",
      examples: [bodyExample],
    }),
    bodyTypes: SPEC_TYPES,
    reply: z
      .object({
        name: z.string(),
        version: z.int(),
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
];
