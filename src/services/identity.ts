import type { Actor } from "../kernel/access/actor.js";
import { matchesName } from "../kernel/names.js";
import { Refusal, quote } from "../kernel/refusal.js";

export const DEFAULT_PROJECT = "default";

/** An actor, with what else its token allows. */
export interface Identity extends Actor {
  /** Undefined for the root token. For a JWT, the person's name. */
  readonly tokenId: string | undefined;
  /** The root token, acting as itself: an admin of every project. */
  readonly root: boolean;
  readonly actAs: readonly string[];
  /** Patterns of the end users whose memories it may reach. */
  readonly users: readonly string[];
  readonly expiresAt?: number | undefined;
  /** A person whom the identity provider vouched for. */
  readonly signedIn?: boolean;
}

export function tokenEnded(how: string, signedIn = false): Refusal {
  const fix = signedIn ? "Sign in again" : "Ask an admin for a new one";
  return new Refusal("unauthenticated", `The token ${how}. ${fix}.`);
}

/** The identity with exactly another agent's rights. */
export function actingAs(identity: Identity, agent: string): Identity {
  if (agent === identity.agent && !identity.admin) return identity;
  if (!identity.admin && !identity.actAs.some((pattern) => matchesName(pattern, agent))) {
    throw new Refusal(
      "forbidden",
      `This token may not act as ${quote(agent)}. It needs an \`actAs\` pattern that covers the name.`,
    );
  }
  const actedBy = identity.actedBy ?? identity.agent;
  return { ...identity, agent, actedBy, admin: false, root: false, actAs: [] };
}

/** For what reaches beyond one workflow. */
export function requireProjectAdmin(actor: Actor, action: string): void {
  if (actor.admin && actor.workflow === undefined) return;
  throw new Refusal("forbidden", `Only an admin of the whole project may ${action}.`);
}
