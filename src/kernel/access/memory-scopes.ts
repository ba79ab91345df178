import { matchesName } from "../names.js";
import { Refusal } from "../refusal.js";
import { PROJECT_SCOPE, AGENT_PREFIX, USER_PREFIX } from "../workflow/memory-scope.js";
import type { Actor } from "./actor.js";

/** The scopes that every agent has, and that a search covers unless it names others. */
export function ownScopes({ agent }: Actor): string[] {
  return [PROJECT_SCOPE, AGENT_PREFIX + agent];
}

/** Whether the token itself opens the scope, leaving aside what workflows lend their members. */
export function holdsScope(actor: Actor, scope: string): boolean {
  if ((actor.admin && actor.workflow === undefined) || ownScopes(actor).includes(scope)) return true;
  const user = scope.slice(USER_PREFIX.length);
  return scope.startsWith(USER_PREFIX) && (actor.users ?? []).some((pattern) => matchesName(pattern, user));
}

/** For a scope that the actor can reach. */
export function requireWritable({ projectMemory }: Actor, scope: string): void {
  if (scope !== PROJECT_SCOPE || projectMemory !== "read") return;
  throw new Refusal(
    "forbidden",
    'This token may only read the scope "project". Use another scope, or a token whose `projectMemory` is "write".',
  );
}

/** Who holds a scope that is not open to all, for a refusal. */
export function describeHolders(scope: string): string {
  const holder = scope.startsWith(USER_PREFIX) ? "a token whose `user` pattern covers it" : "that agent";
  return `${holder}, or an admin of the whole project`;
}
