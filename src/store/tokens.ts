import { LRUCache } from "lru-cache";
import { digest } from "../kernel/digest.js";
import { limits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import { Batcher } from "./batcher.js";
import type { Session } from "./database/index.js";
import { randomId, randomText } from "./random.js";
import type { TokenRow } from "./tables.js";

export type NewToken = Omit<TokenRow, "id" | "hash" | "revoked_at">;

const HASHES_PER_QUERY = 1000;

interface LookupStart {
  startedAt: number;
  readonly revocations: number;
}

interface Lookup extends LookupStart {
  readonly row: Promise<TokenRow | undefined>;
  /** How many requests have asked for the row, until it comes. */
  waiting?: number | undefined;
}

/**
 * Only hashes of tokens are stored. A lookup is trusted for `tokenCacheSeconds`, which bounds a revocation's delay.
 * Anyone can make up tokens, so those not yet known share one query at a time, and take no place in the cache.
 */
export class Tokens {
  private readonly known = new LRUCache<string, Lookup>({ max: 10_000 });
  private readonly renewals = this.lookups(2);
  private readonly firstLookups = this.lookups(1);
  private uncheckedWaiting = 0;
  /** Counts those made here. What was looked up before the latest is no longer trusted. */
  private revocations = 0;

  constructor(
    private readonly session: Session,
    private readonly now: () => number,
    /** Tokens are always there, also for a transaction in a project's schema. */
    private readonly sharedSchema: string,
  ) {}

  /** `hash` is the `digest` of the token. */
  find(hash: string): Promise<TokenRow | undefined> {
    const last = this.known.get(hash);
    const start = { startedAt: this.now(), revocations: this.revocations };
    if (!last) return this.findUncached(hash, start);
    const isTrusted =
      last.revocations === this.revocations &&
      Math.abs(start.startedAt - last.startedAt) < limits.tokenCacheSeconds * 1000;
    return this.awaitRenewal(isTrusted ? last : this.renew(hash, start));
  }

  private renew(hash: string, start: LookupStart): Lookup {
    const renewal: Lookup = { ...start, row: this.renewals.submit(hash), waiting: 0 };
    this.known.set(hash, renewal);
    renewal.row.then(
      () => (renewal.waiting = undefined),
      () => (renewal.startedAt = -Infinity),
    );
    return renewal;
  }

  /** Admission cannot count a request until its token is checked, so a flood would pile up here meanwhile. */
  private awaitRenewal(lookup: Lookup): Lookup["row"] {
    if (lookup.waiting === undefined || ++lookup.waiting <= limits.requestsWithUncheckedTokens)
      return lookup.row;
    const detail = `This token is at its limit of ${limits.requestsWithUncheckedTokens} requests in flight, so nothing was applied. Send fewer at once, and retry shortly.`;
    return Promise.reject(new Refusal("rate_limited", detail));
  }

  private async findUncached(hash: string, start: LookupStart): Promise<TokenRow | undefined> {
    if (this.uncheckedWaiting >= limits.requestsWithUncheckedTokens) {
      throw new Refusal(
        "unavailable",
        `${limits.requestsWithUncheckedTokens} requests wait for tokens that are new to this server to be checked, so nothing was applied. Retry shortly.`,
      );
    }
    this.uncheckedWaiting++;
    const row = this.firstLookups.submit(hash);
    try {
      if (await row) this.known.set(hash, { ...start, row });
      return await row;
    } finally {
      this.uncheckedWaiting--;
    }
  }

  private lookups(inFlight: number): Batcher<string, TokenRow | undefined> {
    return new Batcher(
      async (hashes) => {
        // Raw: hot (see `Session.query`).
        const rows = await this.session.query<TokenRow>(
          "SELECT * FROM tokens WHERE hash = ANY ($1::text[])",
          [[...new Set(hashes)]],
        );
        const byHash = new Map(rows.map((row) => [row.hash, row]));
        return hashes.map((hash) => byHash.get(hash));
      },
      { inFlight, maxWeight: HASHES_PER_QUERY },
    );
  }

  async mint(session: Session, token: NewToken): Promise<{ row: TokenRow; secret: string }> {
    const secret = `sb_${randomText(30)}`;
    const row = { ...token, id: randomId("tok"), hash: digest(secret), revoked_at: null };
    await session.kysely.withSchema(this.sharedSchema).insertInto("tokens").values(row).execute();
    return { row, secret };
  }

  /** With no project, in any. Call `forget` once the transaction has committed. */
  revoke(session: Session, id: string, project: string | undefined): Promise<TokenRow | undefined> {
    return session.kysely
      .withSchema(this.sharedSchema)
      .updateTable("tokens")
      .set((row) => ({ revoked_at: row.fn.coalesce("revoked_at", row.val(this.now())) }))
      .where("id", "=", id)
      .$if(project !== undefined, (query) => query.where("project", "=", project ?? ""))
      .returningAll()
      .executeTakeFirst();
  }

  async dropExpiredSessions(): Promise<void> {
    await this.session.kysely
      .deleteFrom("tokens")
      .where((eb) => eb.and([eb.ref("signed_in"), eb("expires_at", "<=", this.now())]))
      .execute();
  }

  forget(): void {
    this.revocations++;
  }

  /** Oldest first, without revoked ones. */
  list(
    project: string,
    after: readonly [createdAt: number, id: string] | undefined,
    limit: number,
  ): Promise<TokenRow[]> {
    return this.session.kysely
      .selectFrom("tokens")
      .selectAll()
      .where((eb) => eb.and({ project, revoked_at: null }))
      .where((eb) => eb(eb.refTuple("created_at", "id"), ">", eb.tuple(...(after ?? [0, ""]))))
      .orderBy("created_at")
      .orderBy("id")
      .limit(limit)
      .execute();
  }
}
