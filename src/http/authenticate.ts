import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { digest } from "../kernel/digest.js";
import { agentProblem, nameProblem } from "../kernel/names.js";
import { Refusal, quote } from "../kernel/refusal.js";
import { DEFAULT_PROJECT, type Identity, actingAs, tokenEnded } from "../services/identity.js";
import type { SignIn } from "../services/sign-in/sign-in.js";
import type { Store } from "../store/store.js";
import { nameHeader } from "./headers.js";

const ROOT_AGENT = "admin";

export type Authenticate = (headers: IncomingHttpHeaders) => Promise<Identity>;

export function authenticator(store: Store, rootToken: string, signIn?: SignIn): Authenticate {
  const rootDigest = Buffer.from(digest(rootToken));

  async function identify(token: string, project: string | undefined): Promise<Identity> {
    const hash = digest(token);
    if (timingSafeEqual(Buffer.from(hash), rootDigest)) {
      return {
        project: project ?? DEFAULT_PROJECT,
        agent: ROOT_AGENT,
        admin: true,
        root: true,
        tokenId: undefined,
        actAs: [],
        users: [],
      };
    }
    // No token that this server mints has a dot.
    if (signIn && token.includes(".")) return inProject(await signIn.identify(token), project);
    const row = await store.tokens.find(hash);
    if (!row)
      throw unauthenticated(
        `The token is not known to this server. Check it, or have an admin POST /v1/tokens.${signIn ? " A token of the identity provider must be a JWT, not an opaque one." : ""}`,
      );
    if (row.revoked_at !== null) throw tokenEnded("has been revoked", row.signed_in);
    if (row.expires_at !== null && row.expires_at <= store.now())
      throw tokenEnded("has expired", row.signed_in);
    const {
      agent,
      admin,
      id: tokenId,
      act_as: actAs,
      users,
      project_memory: projectMemory,
      signed_in: signedIn,
    } = row;
    const [workflow, expiresAt] = [row.workflow ?? undefined, row.expires_at ?? undefined];
    return inProject(
      {
        project: row.project,
        agent,
        admin,
        workflow,
        root: false,
        tokenId,
        actAs,
        users,
        projectMemory,
        signedIn,
        expiresAt,
      },
      project,
    );
  }

  return async (headers) => {
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
    if (token === undefined)
      throw unauthenticated("Send a token in the header `Authorization: Bearer TOKEN`.");
    const identity = await identify(token, nameHeader(headers, "Stateboard-Project", nameProblem));
    const agent = nameHeader(headers, "Stateboard-Agent", agentProblem);
    return agent === undefined ? identity : actingAs(identity, agent);
  };
}

function inProject(identity: Identity, asked = identity.project): Identity {
  if (asked === identity.project) return identity;
  throw new Refusal(
    "forbidden",
    `This token belongs to the project ${quote(identity.project)}. Leave out Stateboard-Project.`,
  );
}

function unauthenticated(detail: string): Refusal {
  return new Refusal("unauthenticated", detail);
}
