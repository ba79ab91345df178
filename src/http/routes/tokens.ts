import { z } from "zod";
import * as schemas from "../../kernel/schemas.js";
import {
  createToken,
  listTokens,
  projectMemorySchema,
  revokeToken,
  tokenRequestSchema,
} from "../../services/tokens.js";
import { pageSchema } from "../../views/page.js";
import { pageQuery } from "../query.js";
import { route } from "../route.js";

const rightsShape = {
  agent: z.string(),
  project: z.string(),
  workflow: z.string().nullable(),
  admin: z.boolean(),
  actAs: z.array(z.string()),
  user: z.array(z.string()),
  projectMemory: projectMemorySchema,
  expiresAt: schemas.replyTime.nullable(),
};
const rights = {
  agent: "lead",
  project: "default",
  workflow: null,
  admin: false,
  actAs: [],
  user: [],
  projectMemory: "write",
  expiresAt: null,
};
const example = {
  id: "tok_5d1c7e0b9a3f2c4e61",
  ...rights,
  createdBy: "admin",
  createdAt: "2030-01-31T12:00:00.000Z",
};

const tokenSchema = z
  .object({
    id: z.string(),
    ...rightsShape,
    createdBy: z.string(),
    createdAt: schemas.replyTime,
    revokedAt: schemas.replyTime.optional(),
  })
  .meta({ id: "Token", examples: [example] });

export const tokenRoutes = [
  route({
    method: "POST",
    url: "/v1/tokens",
    operationId: "createToken",
    summary: "Mint a token",
    description: "For admins. The token is shown once; only its hash is stored.",
    body: tokenRequestSchema,
    status: 201,
    reply: tokenSchema
      .extend({ token: z.string() })
      .meta({ id: "NewToken", examples: [{ ...example, token: "sb_…" }] }),
    handle: (call) => createToken(call, call.body),
  }),
  route({
    method: "GET",
    url: "/v1/tokens",
    operationId: "listTokens",
    summary: "List a project's tokens that are not revoked",
    query: { project: schemas.name.optional(), ...pageQuery },
    reply: pageSchema("TokenPage", tokenSchema),
    handle: (call) => listTokens(call, call.query),
  }),
  route({
    method: "DELETE",
    url: "/v1/tokens/:tokenId",
    operationId: "revokeToken",
    summary: "Revoke a token",
    description:
      "For admins, and for a person who signs out. It stops working at once on this server, and within 2 seconds on every other.",
    params: { tokenId: schemas.name },
    reply: tokenSchema,
    handle: (call) => revokeToken(call, call.params.tokenId),
  }),
  route({
    method: "GET",
    url: "/v1/whoami",
    operationId: "whoami",
    summary: "Say who the request acts as",
    reply: z
      .object({
        ...rightsShape,
        actedBy: z.string().optional(),
        tokenId: z.string().nullable().describe("Null for the root token and for a JWT."),
        signedIn: z.literal(true).optional().describe("The identity provider vouched for this person."),
      })
      .meta({ id: "Identity", examples: [{ ...rights, tokenId: example.id }] }),
    handle({ actor }) {
      const {
        agent,
        actedBy,
        project,
        workflow = null,
        admin,
        actAs,
        users: user,
        projectMemory = "write",
      } = actor;
      const tokenId = actor.tokenId?.startsWith("tok_") ? actor.tokenId : null;
      const signedIn = actor.signedIn ? true : undefined;
      const expiresAt = actor.expiresAt ? schemas.formatTime(actor.expiresAt) : null;
      return {
        agent,
        actedBy,
        project,
        workflow,
        admin,
        actAs,
        user,
        projectMemory,
        tokenId,
        signedIn,
        expiresAt,
      };
    },
  }),
];
