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

interface Start {
  startedAt: number;
  readonly era: number;
}

interface Lookup extends Start {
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
  private strangersWaiting = 0;
  /** Rises with each revocation here. What was looked up before then is no longer trusted. */
  private era = 0;

  constructor(
    private readonly session: Session,
    private readonly now: () => number,
  ) {}

  /** `hash` is the `digest` of the token. */
  find(hash: string): Promise<TokenRow | undefined> {
    const last = this.known.get(hash);
    const start = { startedAt: this.now(), era: this.era };
    if (!last) return this.findStranger(hash, start);
    const isTrusted =
      last.era === this.era && Math.abs(start.startedAt - last.startedAt) < limits.tokenCacheSeconds * 1000;
    return this.awaitRenewal(isTrusted ? last : this.renew(hash, start));
  }

  private renew(hash: string, start: Start): Lookup {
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

  private async findStranger(hash: string, start: Start): Promise<TokenRow | undefined> {
    if (this.strangersWaiting >= limits.requestsWithUncheckedTokens) {
      throw new Refusal(
        "unavailable",
        `${limits.requestsWithUncheckedTokens} requests wait for tokens that are new to this server to be checked, so nothing was applied. Retry shortly.`,
      );
    }
    this.strangersWaiting++;
    const row = this.firstLookups.submit(hash);
    try {
      if (await row) this.known.set(hash, { ...start, row });
      return await row;
    } finally {
      this.strangersWaiting--;
    }
  }

  private lookups(inFlight: number): Batcher<string, TokenRow | undefined> {
    return new Batcher(
      async (hashes) => {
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
    await session.kysely.insertInto("tokens").values(row).execute();
    return { row, secret };
  }

  /** With no project, in any. Call `forget` once the transaction has committed. */
  revoke(session: Session, id: string, project: string | undefined): Promise<TokenRow | undefined> {
    return session.kysely
      .updateTable("tokens")
      .set((row) => ({ revoked_at: row.fn.coalesce("revoked_at", row.val(this.now())) }))
      .where("id", "=", id)
      .$if(project !== undefined, (query) => query.where("project", "=", project ?? ""))
      .returningAll()
      .executeTakeFirst();
  }

  forget(): void {
    this.era++;
  }

  /** Oldest first, without revoked ones. */
  list(
    project: string,
    after: readonly [createdAt: number, id: string] | undefined,
    limit: number,
  ): Promise<TokenRow[]> {
    return this.session.query<TokenRow>(
      `SELECT * FROM tokens WHERE project = $1 AND revoked_at IS NULL AND (created_at, id) > ($2, $3)
       ORDER BY created_at, id LIMIT $4`,
      [project, ...(after ?? [0, ""]), limit],
    );
  }
}
