import { PERSON_PREFIX, nameProblem } from "../../kernel/names.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import { DEFAULT_PROJECT } from "../identity.js";
import type { SignInOptions } from "./options.js";

export type Claims = Readonly<Record<string, unknown>>;

export interface Person {
  readonly project: string;
  readonly agent: string;
  readonly admin: boolean;
}

/** Who the provider's verified claims describe. The prefix keeps any claim from naming `system`, a role or an agent. */
export function personOf(claims: Claims, options: SignInOptions): Person {
  const { agentClaim = "email", groupsClaim = "groups", project = DEFAULT_PROJECT } = options;
  const { adminGroup, emailDomains } = options;
  if (emailDomains) {
    const address = verifiedAddress(claims);
    if (!emailDomains.some((domain) => address.endsWith(`@${domain}`)))
      throw refused(`The address ${quote(address)} is at no domain in STATEBOARD_OIDC_EMAIL_DOMAINS.`);
  }
  const agent =
    PERSON_PREFIX + (agentClaim === "email" ? verifiedAddress(claims) : textClaim(claims, agentClaim));
  const problem = nameProblem(agent);
  if (problem)
    throw refused(
      `The claim ${quote(agentClaim)} gives the name ${quote(agent)}, which ${problem}. Name another claim in STATEBOARD_OIDC_AGENT_CLAIM.`,
    );
  // A provider may give a person's only group as a string.
  const admin = adminGroup !== undefined && [claim(claims, groupsClaim)].flat().includes(adminGroup);
  return { project, agent, admin };
}

function verifiedAddress(claims: Claims): string {
  // Only ASCII: in Unicode, the Kelvin sign's lower case is "k", so two addresses would be one person.
  const address = textClaim(claims, "email").replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  // Entra sends `xms_edov` in its place, and Cognito sends a string.
  const verified = claims.email_verified ?? claims.xms_edov;
  if (verified === true || verified === "true") return address;
  throw refused(
    `The address ${quote(address)} is not verified: the token's \`email_verified\` is ${verified === undefined ? "missing" : "not true"}. Verify it with the identity provider.`,
  );
}

function textClaim(claims: Claims, name: string): string {
  const value = claim(claims, name);
  if (typeof value === "string" && value !== "") return value;
  throw refused(
    `The token has no text in the claim ${quote(name)}. Have the identity provider add it, or name another claim in STATEBOARD_OIDC_AGENT_CLAIM.`,
  );
}

/** A whole name comes first, since Auth0's are URLs. Otherwise dots lead into objects, as in `realm_access.roles`. */
function claim(claims: Claims, name: string): unknown {
  return (
    claims[name] ?? name.split(".").reduce<unknown>((at, key) => (at as Claims | undefined)?.[key], claims)
  );
}

export function refused(detail: string): Refusal {
  return new Refusal("unauthenticated", detail);
}
