import { limits } from "../limits.js";
import { keyTextProblem, matchesName, nameProblem } from "../names.js";
import { checkedString } from "../schemas.js";
import type { Actor } from "./actor.js";

const PROJECT_SCOPE = "project";
const AGENT_PREFIX = "agent:";
const USER_PREFIX = "user:";

function scopeProblem(scope: string): string | undefined {
  if (scope === PROJECT_SCOPE) return undefined;
  if (scope.startsWith(AGENT_PREFIX)) {
    const problem = nameProblem(scope.slice(AGENT_PREFIX.length));
    return problem && `the agent's name ${problem}`;
  }
  if (!scope.startsWith(USER_PREFIX)) return "must be project, agent:NAME or user:ID";
  const user = scope.slice(USER_PREFIX.length);
  if (user.includes("*")) return "names one user, and must not contain *";
  if (user !== user.trim()) return "the user's id must not start or end with a space";
  const problem = keyTextProblem(user, limits.labelBytes);
  return problem && `the user's id ${problem}`;
}

export const memoryScope = checkedString(scopeProblem).meta({
  description: "`project`, `agent:NAME` or `user:ID`.",
  examples: ["user:42"],
});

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

/** Who holds a scope that is not open to all, for a refusal. */
export function describeHolders(scope: string): string {
  const holder = scope.startsWith(USER_PREFIX) ? "a token whose `user` pattern covers it" : "that agent";
  return `${holder}, or an admin of the whole project`;
}
