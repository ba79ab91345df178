import type { Caller } from "./caller.js";
import type { Listing } from "./listing.js";
import type { BodyOf, ItemOf, Loose, QueryOf, RequestOptions, Route, Schemas } from "./routes.js";

export class Templates {
  readonly #board: Caller<Route>;

  constructor(board: Caller<Route>) {
    this.#board = board;
  }

  /** Adds a version, unless the latest is equal. */
  put(
    name: string,
    body: Loose<BodyOf<"PUT /v1/templates/{name}">>,
    options?: RequestOptions,
  ): Promise<Schemas["TemplateWritten"]> {
    return this.#board.call("PUT /v1/templates/{name}", { ...options, params: { name }, body });
  }

  /** The latest version by default. */
  get(name: string, version?: number): Promise<Schemas["Template"]> {
    return this.#board.call("GET /v1/templates/{name}", { params: { name }, query: { version } });
  }

  list(query: QueryOf<"GET /v1/templates"> = {}): Listing<ItemOf<"GET /v1/templates">> {
    return this.#board.list("GET /v1/templates", { query });
  }

  /** Starts a job that migrates every open workflow. */
  migrate(
    name: string,
    body: Loose<BodyOf<"POST /v1/templates/{name}/migrate">> = {},
    options?: RequestOptions,
  ): Promise<Schemas["StartedJob"]> {
    return this.#board.call("POST /v1/templates/{name}/migrate", { ...options, params: { name }, body });
  }

  job(job: string, query: QueryOf<"GET /v1/jobs/{job}"> = {}): Promise<Schemas["MigrationJob"]> {
    return this.#board.call("GET /v1/jobs/{job}", { params: { job }, query });
  }
}
