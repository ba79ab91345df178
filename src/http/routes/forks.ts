import { z } from "zod";
import { annotationShape } from "../../kernel/commit/request.js";
import { pointShape } from "../../kernel/history/checkpoints.js";
import * as schemas from "../../kernel/schemas.js";
import { specSchema } from "../../kernel/workflow/spec-schema.js";
import { forkWorkflow } from "../../services/forks.js";
import { forkSchema, listForks } from "../../views/forks.js";
import { pageSchema } from "../../views/page.js";
import { pageQuery } from "../query.js";
import { WORKFLOW, route, created } from "../route.js";

export const forkRoutes = [
  route({
    method: "POST",
    url: `${WORKFLOW}/fork`,
    operationId: "forkWorkflow",
    summary: "Start a new workflow from a point of this one",
    description: "For the creator. With neither `checkpoint` nor `at`, the point is the present.",
    body: z
      .strictObject({
        id: schemas.name.optional(),
        ...pointShape,
        spec: specSchema.optional().describe("The fork's spec. By default the origin's present one."),
        effects: z
          .enum(["copy", "none"])
          .optional()
          .describe("By default it takes the origin's effects as they are now, so that it repeats none."),
        ...annotationShape,
      })
      .meta({ id: "ForkWorkflowRequest", examples: [{ id: "wf-002", checkpoint: "before-review" }] }),
    status: 201,
    reply: forkSchema,
    errors: ["already_exists", "invalid_spec", "reducer_mismatch", "schema_violation"],
    handle: async (call) => created(call, await forkWorkflow(call, call.body)),
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/forks`,
    operationId: "listForks",
    summary: "List the workflow's forks and theirs, oldest first",
    query: pageQuery,
    reply: pageSchema("ForkPage", forkSchema),
    handle: ({ store, reader, query }) => listForks(store, reader, query),
  }),
];
