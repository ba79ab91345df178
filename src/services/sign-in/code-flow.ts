import * as oidc from "openid-client";
import { Refusal, quote } from "../../kernel/refusal.js";
import { type Claims, refused } from "./person.js";
import { describeFailure, providerUnavailable } from "./provider.js";

/** What the browser keeps while it is at the provider. The server keeps nothing, so any server can finish. */
export interface Attempt {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

export async function beginCodeFlow(
  client: oidc.Configuration,
  redirectUri: string,
  wantsGroups: boolean,
): Promise<{ url: string; attempt: Attempt }> {
  const [state, nonce, verifier] = [oidc.randomState(), oidc.randomNonce(), oidc.randomPKCECodeVerifier()];
  // Some providers refuse a scope that they do not know.
  const offered = (wantsGroups ? ["profile", "groups"] : ["profile"]).filter((scope) =>
    client.serverMetadata().scopes_supported?.includes(scope),
  );
  const { href } = oidc.buildAuthorizationUrl(client, {
    redirect_uri: redirectUri,
    scope: ["openid", "email", ...offered].join(" "),
    state,
    nonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
  });
  return { url: href, attempt: { state, nonce, verifier } };
}

/** Redeems the code in the URL that the provider sent the browser back to. The access token may be opaque. */
export async function finishCodeFlow(
  client: oidc.Configuration,
  returnedTo: string,
  { state, nonce, verifier }: Attempt,
): Promise<Claims> {
  const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
  try {
    const tokens = await oidc.authorizationCodeGrant(client, new URL(returnedTo), checks);
    const claims = tokens.claims();
    if (!claims) throw new Error("no ID token came");
    // Many providers leave the address or the groups out of the ID token. Some refuse this call, and leave out nothing.
    const more = await oidc.fetchUserInfo(client, tokens.access_token, claims.sub).catch(() => undefined);
    // One address's `email_verified` must not vouch for another.
    const agrees = claims.email === undefined || claims.email === more?.email;
    return { ...more, ...(!agrees && { email_verified: undefined }), ...claims };
  } catch (error) {
    throw explain(error);
  }
}

function explain(error: unknown): Refusal {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError) {
    const answer = [error.error, error.error_description].filter(Boolean).join(": ");
    return refused(`The identity provider refused the sign-in: ${quote(answer)}.`);
  }
  if (error instanceof oidc.WWWAuthenticateChallengeError)
    return refused("The identity provider refused this server. Check STATEBOARD_OIDC_CLIENT_SECRET.");
  const { code } = error as { code?: string };
  // `fetch` fails with a TypeError.
  if (error instanceof TypeError || code === "OAUTH_TIMEOUT" || code === "OAUTH_RESPONSE_IS_NOT_CONFORM")
    return providerUnavailable(describeFailure(error));
  return refused(`The identity provider's answer is not valid (${describeFailure(error)}). Sign in again.`);
}
