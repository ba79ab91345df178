import { setTimeout as sleep } from "node:timers/promises";
import { type JWTVerifyGetKey, createRemoteJWKSet, errors } from "jose";
import * as oidc from "openid-client";
import type { Logger } from "pino";
import { signInLimits } from "../../kernel/limits.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import { type SignInOptions, withoutEndSlash } from "./options.js";

interface Published {
  readonly client: oidc.Configuration;
  readonly keys: JWTVerifyGetKey;
  readonly fetchedAt: number;
}

/** What the identity provider publishes: its metadata and its keys. The last good copy serves through an outage. */
export class Provider {
  private published: Published | undefined;
  private failure = "";
  private refreshAt = 0;
  private refreshing: Promise<void> | undefined;
  /** By the process's own clock. */
  private nextFetchAt = 0;

  constructor(
    private readonly options: SignInOptions,
    private readonly now: () => number,
    private readonly log: Logger,
  ) {}

  /** As the provider spells it, once that is known. */
  get issuer(): string {
    return this.published?.client.serverMetadata().issuer ?? this.options.issuer;
  }

  async current(): Promise<Published> {
    if (!this.usable() || this.now() >= this.refreshAt) await this.refresh();
    const published = this.usable();
    if (!published) throw providerUnavailable(this.failure);
    return published;
  }

  /** An unknown key may be a new one, so the provider is asked before the token is refused. */
  readonly findKey: JWTVerifyGetKey = async (header, token) => {
    try {
      return await (await this.current()).keys(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      await this.refresh();
      if (this.failure) throw providerUnavailable(this.failure);
      return (await this.current()).keys(header, token);
    }
  };

  /** Anyone can send a token with an unknown key, so requests share one fetch, and fetches are spaced. Never rejects. */
  refresh(): Promise<void> {
    return (this.refreshing ??= this.fetchInTurn().finally(() => (this.refreshing = undefined)));
  }

  private usable(): Published | undefined {
    const age = this.now() - (this.published?.fetchedAt ?? 0);
    return age < signInLimits.keysInOutageSeconds * 1000 ? this.published : undefined;
  }

  private async fetchInTurn(): Promise<void> {
    await sleep(Math.max(0, this.nextFetchAt - performance.now()));
    try {
      this.published = await this.fetch();
      this.failure = "";
    } catch (error) {
      const failure = describeFailure(error);
      if (failure !== this.failure) this.log.warn({ cause: failure }, "the identity provider is unavailable");
      this.failure = failure;
    }
    this.nextFetchAt = performance.now() + signInLimits.fetchGapSeconds * 1000;
    this.refreshAt = this.now() + signInLimits.keysSeconds * 1000;
  }

  private async fetch(): Promise<Published> {
    const { issuer, clientId = "stateboard", clientSecret } = this.options;
    const timeout = signInLimits.providerSeconds;
    // Given this URL in place of the issuer, the library leaves the comparison of issuers to us.
    const url = new URL(`${withoutEndSlash(issuer)}/.well-known/openid-configuration`);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Marked only to stand out. Settings allow it on loopback.
    const execute = url.protocol === "http:" ? [oidc.allowInsecureRequests] : [];
    const client = await oidc.discovery(url, clientId, clientSecret, undefined, { timeout, execute });
    const { issuer: named, jwks_uri: keysUrl = "" } = client.serverMetadata();
    if (withoutEndSlash(named) !== withoutEndSlash(issuer))
      throw new Error(`it calls itself ${quote(named)}, which STATEBOARD_OIDC_ISSUER must match`);
    if (!keysUrl.startsWith("https:") && !keysUrl.startsWith(url.protocol))
      throw new Error("its metadata has no jwks_uri with https");
    const keys = createRemoteJWKSet(new URL(keysUrl), {
      timeoutDuration: timeout * 1000,
      cacheMaxAge: Infinity,
      cooldownDuration: Infinity,
    });
    await keys.reload();
    return { client, keys, fetchedAt: this.now() };
  }
}

export function describeFailure(error: unknown): string {
  const { message, cause } = error as Error;
  if (cause instanceof Response) return `${message}: ${cause.status}`;
  return cause instanceof Error ? `${message}: ${cause.message}` : message;
}

export function providerUnavailable(failure: string): Refusal {
  return new Refusal(
    "unavailable",
    `The identity provider is unavailable (${failure}). Retry shortly. Tokens that this server minted still work.`,
  );
}
