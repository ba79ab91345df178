import { decodeJwt, errors, jwtVerify } from "jose";
import { signInLimits } from "../../kernel/limits.js";
import { quote } from "../../kernel/refusal.js";
import { LAST_TIME } from "../../kernel/schemas.js";
import { type SignInOptions, withoutEndSlash } from "./options.js";
import { type Claims, refused } from "./person.js";
import type { Provider } from "./provider.js";

/** None with a shared secret: the keys are public. */
const ALGORITHMS = "RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519".split(" ");
const EXPIRED = "The token has expired. Sign in again.";

/** The claims of a JWT that the provider has signed for this server, and that is valid at `now`. */
export async function verifyJwt(
  token: string,
  provider: Provider,
  { issuer, audiences }: SignInOptions,
  now: number,
): Promise<{ claims: Claims; expiresAt: number }> {
  try {
    // Before the keys are looked at, since another issuer's key would be reported as merely unknown.
    const { iss } = decodeJwt(token);
    if (typeof iss !== "string" || withoutEndSlash(iss) !== withoutEndSlash(issuer))
      throw wrongIssuer(iss, provider);
    const { payload } = await jwtVerify(token, provider.findKey, {
      algorithms: ALGORITHMS,
      audience: [...audiences],
      requiredClaims: ["exp"],
      currentDate: new Date(now),
      clockTolerance: signInLimits.earlySeconds,
    });
    if (iss !== provider.issuer) throw wrongIssuer(iss, provider);
    // The tolerance is only for a token that seems early. Streams end at `expiresAt`, so requests must too.
    const expiresAt = Math.min(Math.floor((payload.exp ?? 0) * 1000), LAST_TIME);
    if (expiresAt <= now) throw refused(EXPIRED);
    return { claims: payload, expiresAt };
  } catch (error) {
    throw error instanceof errors.JOSEError ? refused(explain(error, audiences)) : error;
  }
}

function wrongIssuer(issuer: unknown, provider: Provider): Error {
  const named = typeof issuer === "string" ? quote(issuer) : "missing";
  return refused(`The token's issuer is ${named}. Get one from ${quote(provider.issuer)}.`);
}

function explain(error: errors.JOSEError, audiences: readonly string[]): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  if (error instanceof errors.JOSEAlgNotAllowed)
    return `The token's algorithm is not accepted. Have it signed with one of ${ALGORITHMS.join(", ")}.`;
  if (error instanceof errors.JWKSNoMatchingKey)
    return "The token's signing key is not among those that the identity provider publishes. Sign in again.";
  if (error instanceof errors.JWSSignatureVerificationFailed)
    return "The token's signature does not match. Copy the token again, whole.";
  if (!(error instanceof errors.JWTClaimValidationFailed))
    return `The token is not a signed JWT that this server can check (${error.message}). An opaque or encrypted access token cannot be used.`;
  if (error.claim === "aud")
    return `The token's audience is ${quote(String(error.payload.aud ?? ""))}. Get one for ${audiences.map(quote).join(" or ")}.`;
  if (error.claim === "nbf" && error.reason === "check_failed")
    return "The token is not valid yet. Check the clocks of the identity provider and the database.";
  return `The token is not valid: ${error.message}.`;
}
