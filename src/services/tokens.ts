import { z } from "zod";
import { PERSON_PREFIX, matchesName } from "../kernel/names.js";
import { Refusal, quote } from "../kernel/refusal.js";
import * as schemas from "../kernel/schemas.js";
import type { Session } from "../store/database/index.js";
import { tokenSubject } from "../store/feed/subject.js";
import type { TokenRow } from "../store/tables.js";
import type { NewToken } from "../store/tokens.js";
import { cursorNumber, cursorText, decodeCursor, type PageRequest, pageOf } from "../views/page.js";
import { type Caller, writeToProject } from "./caller.js";
import { type Identity, requireProjectAdmin } from "./identity.js";

const patterns = z.union([schemas.namePattern, z.array(schemas.namePattern).max(1000)], {
  error: "must be a name or a list of names, each of which may end in *",
});

export const projectMemorySchema = z.enum(["read", "write"]);

export const tokenRequestSchema = z
  .strictObject({
    agent: schemas.agentName,
    project: schemas.name.optional(),
    workflow: schemas.name.optional().describe("Limits the token to one workflow."),
    actAs: patterns.optional().describe("The agents that it may name in `Stateboard-Agent`."),
    user: patterns.optional().describe("The end users whose memories it may reach."),
    projectMemory: projectMemorySchema
      .optional()
      .describe("With `read`, it cannot change the memories of the scope `project`. `write` by default."),
    admin: z.boolean().optional(),
    ttlSeconds: schemas.seconds.optional(),
  })
  .meta({ id: "CreateTokenRequest", examples: [{ agent: "lead", ttlSeconds: 86_400 }] });

type TokenRequest = z.infer<typeof tokenRequestSchema>;

export function createToken(caller: Caller, request: TokenRequest) {
  const { agent, workflow = null, actAs = [], user = [], admin = false, ttlSeconds } = request;
  const now = caller.store.now();
  const token: NewToken = {
    project: managedProject(caller.actor, request.project),
    agent,
    workflow,
    admin,
    act_as: [actAs].flat(),
    users: [user].flat(),
    project_memory: caller.actor.projectMemory === "read" ? "read" : (request.projectMemory ?? "write"),
    signed_in: false,
    created_by: caller.actor.agent,
    created_at: now,
    expires_at: ttlSeconds === undefined ? null : schemas.secondsAfter(now, ttlSeconds),
  };
  const coversPerson = (pattern: string): boolean =>
    pattern.startsWith(PERSON_PREFIX) || matchesName(pattern, PERSON_PREFIX);
  // Either would keep a person's rights after they left the group, or let them pass for a colleague.
  if (caller.actor.signedIn && (admin || [agent, ...token.act_as].some(coversPerson)))
    throw new Refusal(
      "forbidden",
      `A person who signed in cannot mint an admin token, or one for a "${PERSON_PREFIX}" name, or one whose \`actAs\` covers such a name. Use the root token for that.`,
    );
  const mint = async (session: Session) => {
    const { row, secret } = await caller.store.tokens.mint(session, token);
    return { ...describeToken(row), token: secret };
  };
  return writeToProject(caller, mint, { replyHoldsSecret: true });
}

export async function listTokens(
  { store, actor }: Caller,
  query: PageRequest & Pick<TokenRequest, "project">,
) {
  const project = managedProject(actor, query.project);
  const after = decodeCursor(query.cursor, z.tuple([cursorNumber, cursorText]));
  const rows = await store.tokens.list(project, after, query.limit + 1);
  return pageOf(rows, query.limit, (row) => ({
    item: describeToken(row),
    position: [row.created_at, row.id],
  }));
}

export async function revokeToken(caller: Caller, id: string) {
  const { store, actor } = caller;
  const signsOut = actor.signedIn && id === actor.tokenId;
  const project = signsOut ? actor.project : managedProject(actor, undefined);
  const revoked = await writeToProject(caller, async (session) => {
    const row = await store.tokens.revoke(session, id, actor.root ? undefined : project);
    if (!row)
      throw new Refusal(
        "not_found",
        "No token has that id. GET /v1/tokens lists the ids, which start with tok_.",
      );
    return describeToken(row);
  });
  store.tokens.forget();
  store.shared.feed.publish(tokenSubject(id));
  return revoked;
}

function describeToken(row: TokenRow) {
  const { id, agent, project, workflow, admin, act_as: actAs, users: user, created_by: createdBy } = row;
  const createdAt = schemas.formatTime(row.created_at);
  const expiresAt = row.expires_at === null ? null : schemas.formatTime(row.expires_at);
  const revokedAt = row.revoked_at === null ? undefined : schemas.formatTime(row.revoked_at);
  return {
    id,
    agent,
    project,
    workflow,
    admin,
    actAs,
    user,
    projectMemory: row.project_memory,
    createdBy,
    createdAt,
    expiresAt,
    revokedAt,
  };
}

function managedProject(actor: Identity, asked: string | undefined): string {
  requireProjectAdmin(actor, "manage tokens");
  if (asked === undefined || asked === actor.project || actor.root) return asked ?? actor.project;
  throw new Refusal(
    "forbidden",
    `This token is an admin of the project ${quote(actor.project)} only. Leave out \`project\`.`,
  );
}
