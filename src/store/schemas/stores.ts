import { setTimeout as sleep } from "node:timers/promises";
import { schemaLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import { reasonOf } from "../database/errors.js";
import { migrationCount } from "../database/migrate.js";
import type { Siblings } from "../siblings.js";
import { Store, type StoreOptions } from "../store.js";
import { Sweeper } from "../sweeper.js";
import { migrateSchema } from "./migrate-schema.js";
import type { Placement } from "./placements.js";

const LOOK_AGAIN_MS = 100;
const MIGRATE_AGAIN_MS = 10_000;

/** A server's stores: one for the shared schema, and one for each project that has its own. */
export class Stores {
  private readonly bySchema = new Map<string, Store>();
  private readonly setUps: ((store: Store) => void)[] = [];
  private readonly sweeper: Sweeper;
  /** Schemas that are waiting for their migrations, or whose last attempt has just failed. */
  private readonly migrating = new Set<string>();
  /** By node: the last migration in its queue. */
  private readonly migrationQueues = new Map<string | null, Promise<void>>();
  private nextLook: Promise<void> | undefined;
  private running = false;

  private constructor(
    readonly shared: Store,
    private readonly migrations: number,
  ) {
    this.sweeper = new Sweeper(shared.log);
    this.sweeper.every(1, "places of projects", () => shared.placements.refresh());
    shared.placements.observers.add((placement) => {
      if (!placement.moved) return;
      if (placement.migrations < migrations) this.migrateLater(placement);
      else if (placement.migrations === migrations && !this.bySchema.has(placement.schema))
        this.add(placement);
    });
  }

  /** It asks nothing of a project's schema, so one that is down does not hold up the start. */
  static async open(options: StoreOptions): Promise<Stores> {
    const stores = new Stores(await Store.open(options), await migrationCount());
    await stores.shared.placements.refresh().catch(async (error: unknown) => {
      await stores.close();
      throw error;
    });
    return stores;
  }

  /** Runs `setUp` on each store, also on those that come later. */
  each(setUp: (store: Store) => void): void {
    this.setUps.push(setUp);
    this.all.forEach((store) => {
      setUp(store);
    });
  }

  /** Undefined while the project is moving, or its schema is not of this release. */
  find(project: string): Store | undefined {
    const placement = this.shared.placements.of(project);
    if (!placement?.moved) return placement?.moving ? undefined : this.shared;
    const store = placement.migrations === this.migrations ? this.bySchema.get(placement.schema) : undefined;
    store?.sweeper.wake();
    return store;
  }

  /** For a request, when `find` has nothing. */
  async waitFor(project: string): Promise<Store> {
    const { placements } = this.shared;
    const deadline = performance.now() + schemaLimits.waitSeconds * 1000;
    while (performance.now() < deadline) {
      await (this.nextLook ??= sleep(LOOK_AGAIN_MS)
        .then(() => placements.refresh())
        .finally(() => (this.nextLook = undefined)));
      const store = this.find(project);
      if (store) return store;
    }
    const { moving, migrations = 0 } = placements.of(project) ?? {};
    if (migrations > this.migrations)
      throw new Refusal("unavailable", "The project's schema is from a newer release. Upgrade this server.");
    const cause = moving ? "is moving to a schema of its own" : "waits for its schema to be migrated";
    throw new Refusal("unavailable", `The project ${cause}, so nothing was applied. Retry shortly.`);
  }

  start(): void {
    this.running = true;
    for (const { sweeper } of this.all) sweeper.start();
    this.sweeper.start();
  }

  /** Runs every background loop and due job now. */
  async sweep(): Promise<void> {
    await this.sweeper.sweep();
    await Promise.all(this.all.map(({ sweeper, jobs }) => sweeper.sweep().then(() => jobs.idle())));
  }

  async close(siblings?: Siblings): Promise<void> {
    this.running = false;
    await Promise.all(this.all.map((store) => store.stop()));
    // A worker decides its siblings' commits until they have finished too.
    const allIdle = siblings?.askAll("idle");
    siblings?.answer("idle", () => Promise.resolve(""));
    await allIdle;
    await this.sweeper.stop();
    await this.shared.database.close();
  }

  private get all(): Store[] {
    return [this.shared, ...this.bySchema.values()];
  }

  private add({ project, schema }: Placement): void {
    const { database, placements } = this.shared;
    const store = this.shared.on(database.inSchema(schema, () => placements.of(project)?.node ?? null));
    this.bySchema.set(schema, store);
    for (const setUp of this.setUps) setUp(store);
    if (this.running) store.sweeper.start();
  }

  private migrateLater(placement: Placement): void {
    const { schema, node } = placement;
    if (!this.running || this.migrating.has(schema)) return;
    this.migrating.add(schema);
    const attempt = async (): Promise<void> => {
      try {
        if (this.running) await migrateSchema(this.shared.database, placement);
      } catch (error) {
        this.shared.log.error({ schema, cause: reasonOf(error) }, "a schema was not migrated; retrying");
      }
      setTimeout(() => this.migrating.delete(schema), MIGRATE_AGAIN_MS).unref();
    };
    this.migrationQueues.set(node, (this.migrationQueues.get(node) ?? Promise.resolve()).then(attempt));
  }
}
