import type { Caller } from "./caller.js";
import type { Listing } from "./listing.js";
import type {
  BodyOf,
  ItemOf,
  Loose,
  QueryOf,
  RequestOptions,
  RequestParts,
  Route,
  Schemas,
} from "./routes.js";

export class Memories {
  readonly #board: Caller<Route>;

  constructor(board: Caller<Route>) {
    this.#board = board;
  }

  remember(
    body: Loose<BodyOf<"POST /v1/memories">>,
    options?: RequestOptions,
  ): Promise<Schemas["MemoryWritten"]> {
    return this.#board.call("POST /v1/memories", { ...options, body });
  }

  /** The best matches first. */
  async search(
    query: string,
    options: Loose<Omit<BodyOf<"POST /v1/memories/search">, "query">> = {},
  ): Promise<ItemOf<"POST /v1/memories/search">[]> {
    return (await this.#board.call("POST /v1/memories/search", { body: { ...options, query } })).items;
  }

  get(memoryId: string): Promise<Schemas["Memory"]> {
    return this.#board.call("GET /v1/memories/{memoryId}", { params: { memoryId } });
  }

  list(query: QueryOf<"GET /v1/memories">): Listing<ItemOf<"GET /v1/memories">> {
    return this.#board.list("GET /v1/memories", { query });
  }

  /** One JSON line a memory, unread. */
  export(scope: string): Promise<Response> {
    return this.#board.raw("GET /v1/memories/export", { query: { scope } });
  }

  /** Stores what `export` gave, all or none. */
  import(
    scope: string,
    rawBody: RequestParts["rawBody"],
    options?: RequestOptions,
  ): Promise<Schemas["MemoriesImported"]> {
    const parts = { ...options, query: { scope }, contentType: "application/x-ndjson", rawBody };
    return this.#board.send("POST /v1/memories/import", parts) as Promise<Schemas["MemoriesImported"]>;
  }

  forget(memoryId: string): Promise<Schemas["MemoriesForgotten"]> {
    return this.#board.call("DELETE /v1/memories/{memoryId}", { params: { memoryId } });
  }
}
