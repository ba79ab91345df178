import { pino } from "pino";
import { afterAll, beforeAll, vi } from "vitest";
import { createServer } from "../../src/server.js";
import { Store } from "../../src/store/store.js";
import { freshArtifactStore, freshDatabase, isolated, onPostgres, withDatabase } from "./databases.js";
import { callerWith } from "./http.js";

export { onPostgres };
export { refused } from "./http.js";

export const ADMIN_TOKEN = "sb_test_admin_token_0123456789";
export const AUDIT_KEY = "test-audit-key-0123456789-0123456789";

/** A real server on a database of its own, whose clock stands still until a test moves it. */
class Board {
  now = Date.UTC(2030, 0, 1);
  #others = [];
  #workflows = 0;
  #store;

  async open(options = {}) {
    this.database = await freshDatabase();
    this.options = {
      database: this.database.target,
      adminToken: ADMIN_TOKEN,
      auditKeys: [AUDIT_KEY],
      clock: () => this.now,
      webhookAllow: ["127.0.0.1"],
      logger: pino({ level: "error" }),
      artifactStore: freshArtifactStore(),
      ...options,
    };
    await this.#start(this.options);
    return this;
  }

  /** Keeps the server's store, since the embedded database cannot be opened a second time. */
  async #start(options) {
    const open = vi.spyOn(Store, "open");
    const starting = createServer(options);
    const [opening] = open.mock.results;
    open.mockRestore();
    this.server = await starting;
    this.#store = await opening.value;
  }

  get url() {
    return this.server.url;
  }

  get blobs() {
    return this.#store.blobs;
  }

  get admin() {
    return callerWith(this.server);
  }

  advance(seconds) {
    this.now += seconds * 1000;
  }

  /** A caller with a token of its own. */
  async agent(agent, rights = {}) {
    const { token } = await this.admin.ok.post("/v1/tokens", { agent, ...rights });
    return callerWith(this.server, token);
  }

  /** Creates a workflow as `lead`, and gives `lead`'s caller in it. `.as(name)` is any other agent's. */
  async workflow(spec = {}) {
    const lead = this.admin.as("lead");
    const { id } = await lead.ok.post("/v1/workflows", { id: `wf-${++this.#workflows}`, ...spec });
    return lead.in(id);
  }

  /** A second server on the same database. The embedded database allows only one, so there it is the first. */
  async secondServer(options = {}) {
    if (!onPostgres) return this.server;
    const server = await createServer({ ...this.options, ...options });
    this.#others.push(server);
    return server;
  }

  /** Stops the server, runs `work`, and starts it again on the same port. */
  async restart(options = {}, work = () => undefined) {
    const port = Number(new URL(this.url).port);
    await this.server.close();
    try {
      return await work();
    } finally {
      await this.#start({ ...this.options, port, ...options });
    }
  }

  /** Runs `work(session)` in one transaction, straight on the database. */
  async sql(work) {
    if (!onPostgres) return this.#store.database.transaction(work);
    return withDatabase({ url: this.database.directUrl }, (database) =>
      (isolated ? database.inSchema("project_default", () => null) : database).transaction(work),
    );
  }

  async close() {
    await Promise.all([this.server, ...this.#others].map((server) => server?.close()));
    await this.database?.drop();
  }
}

export function startBoard(options) {
  return new Board().open(options);
}

/** One server for all the tests of a file. */
export function useBoard(options) {
  const board = new Board();
  beforeAll(() => board.open(options));
  afterAll(() => board.close());
  return board;
}
