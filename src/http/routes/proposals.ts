import {
  acceptProposal,
  rejectProposal,
  requireProposal,
  validateProposal,
  withdrawProposal,
} from "../../kernel/proposals/decisions.js";
import { grantAccess, revokeGrant } from "../../kernel/proposals/grants.js";
import { createProposal, proposalStatus } from "../../kernel/proposals/propose.js";
import * as schemas from "../../kernel/schemas.js";
import { grantSchema, listGrants } from "../../views/grants.js";
import { pageSchema, stateAt } from "../../views/page.js";
import { describeProposal, listProposals, proposalSchema } from "../../views/proposals.js";
import { operationRoute } from "../operation-route.js";
import { atQuery, pageQuery } from "../query.js";
import { WORKFLOW, route } from "../route.js";

const tag = "Proposals";
const PROPOSAL = `${WORKFLOW}/proposals/:proposal`;
const id = "prop_Zk3pQ1x9LmA2bC4d";
const right = { agent: "researcher_a", pattern: "coordinator/**", access: "read" };
const VALUE_ERRORS = ["unknown_field", "schema_violation", "reducer_mismatch"] as const;

export const proposalRoutes = [
  operationRoute(createProposal, {
    url: `${WORKFLOW}/proposals`,
    operationId: "createProposal",
    tag,
    summary: "Propose a change, or ask for access",
    status: 201,
    errors: VALUE_ERRORS,
    example: {
      body: { ops: [{ op: "write", path: "plan", value: { steps: 4 } }], reason: "One step is missing" },
      reply: { id, status: "pending", seq: 5 },
    },
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/proposals`,
    operationId: "listProposals",
    tag,
    summary: "List proposals and the writes that lost a conflict, oldest first",
    query: {
      status: proposalStatus.optional(),
      agent: schemas.name.optional().describe("The author."),
      path: schemas.path.optional(),
      ...atQuery,
      ...pageQuery,
    },
    reply: pageSchema("ProposalPage", proposalSchema),
    handle: ({ store, reader, query }) => store.read(reader, (reading) => listProposals(reading, query)),
  }),
  route({
    method: "GET",
    url: PROPOSAL,
    operationId: "getProposal",
    tag,
    summary: "Read a proposal beside the current values",
    params: { proposal: schemas.name },
    query: atQuery,
    reply: proposalSchema,
    handle: ({ store, reader, params, query }) =>
      store.readPinned(reader, async (reading) => {
        const state = stateAt(reading, query.at);
        return describeProposal(
          state,
          reading.access,
          await requireProposal(state, reading.access, params.proposal),
        );
      }),
  }),
  operationRoute(validateProposal, {
    url: `${PROPOSAL}/validate`,
    operationId: "validateProposal",
    tag,
    summary: "Check a proposal and record the verdict",
    errors: ["invalid_transition"],
    example: {
      body: { reason: "Matches the source" },
      reply: { id, status: "pending", valid: true, seq: 6 },
    },
  }),
  operationRoute(acceptProposal, {
    url: `${PROPOSAL}/accept`,
    operationId: "acceptProposal",
    tag,
    summary: "Accept a proposal, as it is or merged",
    errors: [
      ...VALUE_ERRORS,
      "invalid_transition",
      "version_conflict",
      "version_required",
      "immutable",
      "lease_required",
    ],
    example: {
      body: { ifVersions: { plan: 4 } },
      reply: { id, status: "accepted", results: [{ path: "plan", version: 7 }], seq: 7 },
    },
  }),
  operationRoute(rejectProposal, {
    url: `${PROPOSAL}/reject`,
    operationId: "rejectProposal",
    tag,
    summary: "Reject a proposal",
    errors: ["invalid_transition"],
    example: { body: { reason: "Out of scope" }, reply: { id, status: "rejected", seq: 7 } },
  }),
  operationRoute(withdrawProposal, {
    url: `${PROPOSAL}/withdraw`,
    operationId: "withdrawProposal",
    tag,
    summary: "Withdraw your proposal",
    errors: ["invalid_transition"],
    example: { body: { reason: "No longer needed" }, reply: { id, status: "withdrawn", seq: 7 } },
  }),
  operationRoute(grantAccess, {
    url: `${WORKFLOW}/grants`,
    operationId: "grantAccess",
    tag,
    summary: "Grant access for a time",
    status: 201,
    example: {
      body: { ...right, ttlSeconds: 3600 },
      reply: { ...right, expiresAt: "2030-01-31T13:00:00.000Z", seq: 8 },
    },
  }),
  route({
    method: "GET",
    url: `${WORKFLOW}/grants`,
    operationId: "listGrants",
    tag,
    summary: "List the live grants",
    query: { ...atQuery, ...pageQuery },
    reply: pageSchema("GrantPage", grantSchema),
    handle: ({ store, reader, query }) =>
      store.readPinned(reader, (reading) => listGrants(stateAt(reading, query.at), query)),
  }),
  operationRoute(revokeGrant, {
    url: `${WORKFLOW}/grants/revoke`,
    operationId: "revokeGrant",
    tag,
    summary: "End a grant early",
    example: { body: right, reply: { ...right, seq: 9 } },
  }),
];
