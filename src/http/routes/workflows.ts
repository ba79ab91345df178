import { z } from "zod";
import { annotationShape } from "../../kernel/commit/request.js";
import { operationList } from "../../kernel/decide/registry.js";
import { guardRails } from "../../kernel/lifecycle/pause.js";
import { setStatus, workflowStatus } from "../../kernel/lifecycle/status.js";
import { queryLimits } from "../../kernel/limits.js";
import * as schemas from "../../kernel/schemas.js";
import { label, specObject, specShape } from "../../kernel/workflow/spec-schema.js";
import { createWorkflow } from "../../services/creation.js";
import { pageSchema } from "../../views/page.js";
import { listWorkflows, summarizeWorkflow, workflowSchema } from "../../views/workflows.js";
import { operationRoute } from "../operation-route.js";
import { pageQuery, queryNumber } from "../query.js";
import { WORKFLOW, route, created } from "../route.js";
import { OPERATION_ERRORS, resultsSchema } from "./commits.js";
import { SPEC_TYPES, specExample } from "./spec.js";

export const traitQuery = {
  label: label.optional(),
  template: schemas.name.optional(),
  templateVersion: queryNumber(z.int().min(1))
    .optional()
    .describe("Of any template, unless `template` names one."),
};

export const workflowQuery = {
  status: workflowStatus.optional(),
  pausedBy: z
    .enum(guardRails)
    .optional()
    .describe("`neverRunnable` finds those that a failed task has stopped."),
  ...traitQuery,
  since: schemas.time.optional().describe("Created at or after this time."),
  until: schemas.time.optional().describe("Created before this time."),
  search: z
    .string()
    .max(queryLimits.searchCharacters)
    .optional()
    .describe("Text to find in the id, goal or labels, in any case."),
};

export const workflowRoutes = [
  route({
    method: "POST",
    url: "/v1/workflows",
    operationId: "createWorkflow",
    summary: "Create a workflow",
    description: "The creator is a member with the role `coordinator`. `ops` apply in the creating commit.",
    body: specObject({
      id: schemas.name.optional(),
      template: schemas.name
        .optional()
        .describe(
          "Gives the spec. `goal` then replaces the template's, and `labels` and `ops` follow its own.",
        ),
      templateVersion: schemas.integer(1).optional().describe("The latest by default."),
      ...specShape,
      ops: operationList.optional(),
      ...annotationShape,
    }).meta({ id: "CreateWorkflowRequest", examples: [{ id: "wf-001", ...specExample }] }),
    bodyTypes: SPEC_TYPES,
    status: 201,
    reply: z
      .object({
        ...workflowSchema.pick({
          id: true,
          seq: true,
          status: true,
          goal: true,
          labels: true,
          creator: true,
          template: true,
          templateVersion: true,
        }).shape,
        results: resultsSchema,
      })
      .meta({
        id: "CreatedWorkflow",
        examples: [{ id: "wf-001", seq: 1, status: "running", labels: [], creator: "lead", results: [] }],
      }),
    errors: OPERATION_ERRORS,
    handle: async (call) => created(call, await createWorkflow(call, call.body)),
  }),
  route({
    method: "GET",
    url: "/v1/workflows",
    operationId: "listWorkflows",
    summary: "List your workflows, newest first",
    query: { ...workflowQuery, ...pageQuery },
    reply: pageSchema("WorkflowPage", workflowSchema),
    handle: ({ store, actor, query }) => listWorkflows(store, actor, query),
  }),
  route({
    method: "GET",
    url: WORKFLOW,
    operationId: "getWorkflow",
    summary: "Sum up a workflow",
    reply: workflowSchema,
    handle: ({ store, reader }) => store.read(reader, summarizeWorkflow),
  }),
  operationRoute(setStatus, {
    url: `${WORKFLOW}/status`,
    operationId: "setWorkflowStatus",
    summary: "Set a workflow's status",
    errors: ["invalid_transition"],
    example: {
      body: { status: "completed", outcome: "Report delivered" },
      reply: { status: "completed", seq: 9 },
    },
  }),
];
