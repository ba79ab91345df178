import { LRUCache } from "lru-cache";
import { digest } from "../kernel/digest.js";
import { limits } from "../kernel/limits.js";
import type { Session } from "./database/index.js";
import { randomId, randomText } from "./random.js";
import type { TokenRow } from "./tables.js";

export type NewToken = Omit<TokenRow, "id" | "hash" | "revoked_at">;

/** Only hashes of tokens are stored. A lookup is trusted for `tokenCacheSeconds`, which bounds a revocation's delay. */
export class Tokens {
  private readonly lookups = new LRUCache<string, { startedAt: number; row: Promise<TokenRow | undefined> }>({
    max: 10_000,
  });

  constructor(
    private readonly session: Session,
    private readonly now: () => number,
  ) {}

  async find(token: string): Promise<TokenRow | undefined> {
    const hash = digest(token);
    let lookup = this.lookups.get(hash);
    if (!lookup || Math.abs(this.now() - lookup.startedAt) >= limits.tokenCacheSeconds * 1000) {
      const row = this.session.kysely
        .selectFrom("tokens")
        .selectAll()
        .where("hash", "=", hash)
        .executeTakeFirst();
      lookup = { startedAt: this.now(), row };
      this.lookups.set(hash, lookup);
      row.catch(() => this.lookups.delete(hash));
    }
    return lookup.row;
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
    this.lookups.clear();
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
