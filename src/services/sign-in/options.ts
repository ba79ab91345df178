/** The OpenID Connect provider whose people may sign in. */
export interface SignInOptions {
  readonly issuer: string;
  /** A bearer token's `aud` must hold one of these. */
  readonly audiences: readonly string[];
  /** The claim that follows `person:` in the agent's name; `email` by default. */
  readonly agentClaim?: string | undefined;
  /** Admits only verified addresses at these domains, given in lower case. */
  readonly emailDomains?: readonly string[] | undefined;
  /** `default` by default. */
  readonly project?: string | undefined;
  readonly adminGroup?: string | undefined;
  /** `groups` by default. */
  readonly groupsClaim?: string | undefined;
  /** Lets the inspector sign in. */
  readonly clientId?: string | undefined;
  readonly clientSecret?: string | undefined;
  /** How long a sign-in to the inspector lasts. */
  readonly sessionSeconds?: number | undefined;
}

/** Providers differ in whether their issuer ends in a slash, and people copy it either way. */
export function withoutEndSlash(issuer: string): string {
  return issuer.replace(/\/$/, "");
}
