import { decideApproval } from "../../kernel/approvals/decide.js";
import { approvalSchema, approvalStatus } from "../../kernel/approvals/present.js";
import { Approval } from "../../kernel/approvals/records.js";
import { requestApproval } from "../../kernel/approvals/request.js";
import * as schemas from "../../kernel/schemas.js";
import { listApprovals, readApproval } from "../../views/approvals.js";
import { currentValuesSchema } from "../../views/current-values.js";
import { pageSchema } from "../../views/page.js";
import { operationRoute } from "../operation-route.js";
import { atQuery, pageQuery, queryBoolean } from "../query.js";
import { WORKFLOW, route, readRoute } from "../route.js";

const request = {
  id: "publish",
  title: "Publish the report",
  approvers: ["role:editor"],
  reads: { "shared/report": 4 },
  ops: [{ op: "write", path: "shared/published", value: true }],
};
const at = "2030-01-31T12:00:00.000Z";
const pending = {
  ...request,
  status: "pending",
  version: 5,
  requester: "lead",
  quorum: 1,
  withheld: false,
  decisions: [],
  createdAt: at,
};
const vote = { decision: "approve", reason: "The figures are right" };
const approval = approvalSchema
  .extend({
    current: currentValuesSchema
      .optional()
      .describe("If asked for: what the fields in `ops` and `reads` hold."),
  })
  .meta({ id: "Approval", examples: [pending] });

export const approvalRoutes = [
  operationRoute(requestApproval, {
    url: `${WORKFLOW}/approvals`,
    operationId: "requestApproval",
    summary: "Ask for an approval",
    status: 201,
    errors: ["already_exists", "version_conflict", "version_required", "unknown_field", "schema_violation"],
    example: { body: request, reply: { ...pending, seq: 5 } },
  }),
  readRoute({
    url: `${WORKFLOW}/approvals`,
    operationId: "listApprovals",
    summary: "List approvals, by id",
    query: { status: approvalStatus.optional(), ...atQuery, ...pageQuery },
    reply: pageSchema("ApprovalPage", approval),
    read: listApprovals,
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/approvals/:approval`,
    operationId: "getApproval",
    summary: "Read an approval",
    params: { approval: schemas.name },
    query: { ...atQuery, current: queryBoolean.optional().describe("True adds `current`.") },
    reply: approval,
    handle: ({ store, reader, params: { approval: key }, query }) =>
      store.readPinned(reader, (reading) => readApproval(reading, key, query), { kind: Approval, key }),
  }),
  operationRoute(decideApproval, {
    url: `${WORKFLOW}/approvals/:approval/decision`,
    operationId: "decideApproval",
    summary: "Approve or reject",
    errors: ["invalid_transition", "already_exists"],
    example: {
      body: vote,
      reply: {
        ...pending,
        status: "approved",
        version: 6,
        seq: 6,
        decisions: [{ agent: "editor", ...vote, seq: 6, at }],
      },
    },
  }),
];
