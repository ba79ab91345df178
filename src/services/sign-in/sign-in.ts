import type { Logger } from "pino";
import { signInLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import { secondsAfter } from "../../kernel/schemas.js";
import type { Store } from "../../store/store.js";
import type { Identity } from "../identity.js";
import { type Attempt, beginCodeFlow, finishCodeFlow } from "./code-flow.js";
import type { SignInOptions } from "./options.js";
import { personOf } from "./person.js";
import { Provider } from "./provider.js";
import { verifyJwt } from "./verify.js";

type Work = keyof typeof signInLimits.inFlight;

/** People's way in. A server without sign-in never loads this module or its libraries. */
export class SignIn {
  readonly provider: Provider;
  private readonly inFlight = { checks: 0, "sign-ins": 0 };

  constructor(
    readonly options: SignInOptions,
    private readonly store: Store,
    log: Logger,
  ) {
    this.provider = new Provider(options, store.now, log);
    // Only so that the log reports a wrong setting at once. Starting does not wait for the provider.
    void this.provider.refresh();
  }

  /** Who a bearer JWT is. */
  identify(token: string): Promise<Identity> {
    return this.bounded("checks", async () => {
      const { claims, expiresAt } = await verifyJwt(token, this.provider, this.options, this.store.now());
      const person = personOf(claims, this.options);
      // A person can get any number of JWTs, so all of them count as one token against the limits.
      return {
        ...person,
        tokenId: person.agent,
        signedIn: true,
        root: false,
        actAs: [],
        users: [],
        expiresAt,
      };
    });
  }

  begin(redirectUri: string): ReturnType<typeof beginCodeFlow> {
    return this.bounded("sign-ins", async () => {
      const { client } = await this.provider.current();
      return beginCodeFlow(client, redirectUri, this.options.adminGroup !== undefined);
    });
  }

  /** Gives a token of this server's own, since a provider's may be opaque or last only minutes, and cannot be revoked here. */
  finish(returnedTo: string, attempt: Attempt): Promise<{ token: string }> {
    return this.bounded("sign-ins", async () => {
      const { client } = await this.provider.current();
      const person = personOf(await finishCodeFlow(client, returnedTo, attempt), this.options);
      const { tokens, database, now } = this.store;
      await tokens.dropExpiredSessions();
      const { secret } = await tokens.mint(database, {
        ...person,
        workflow: null,
        act_as: [],
        users: [],
        project_memory: "write",
        signed_in: true,
        created_by: person.agent,
        created_at: now(),
        expires_at: secondsAfter(now(), this.options.sessionSeconds ?? signInLimits.defaultSessionSeconds),
      });
      return { token: secret };
    });
  }

  /** Admission cannot count a request until it knows whose it is, and these may wait for the provider. */
  private async bounded<Result>(kind: Work, work: () => Promise<Result>): Promise<Result> {
    const limit = signInLimits.inFlight[kind];
    if (this.inFlight[kind] >= limit)
      throw new Refusal(
        "unavailable",
        `${limit} ${kind} wait for the identity provider, so nothing was applied. Retry shortly.`,
      );
    this.inFlight[kind]++;
    return work().finally(() => this.inFlight[kind]--);
  }
}
