import { Caller } from "./caller.js";
import type { Listing } from "./listing.js";
import { Memories } from "./memories.js";
import { splitOptions } from "./request.js";
import type { BodyOf, ItemOf, Loose, QueryOf, RequestOptions, Route, Schemas } from "./routes.js";
import { type ClientOptions, settingsOf } from "./settings.js";
import { Templates } from "./templates.js";
import { Transport } from "./transport.js";
import { Webhooks } from "./webhooks.js";
import { work } from "./work.js";
import { type TaskHandler, type WorkOptions, Workflow } from "./workflow.js";

/** A Stateboard server, as one agent sees it. */
export class Stateboard extends Caller<Route> {
  readonly memories: Memories = new Memories(this);
  readonly webhooks: Webhooks = new Webhooks(this);
  readonly templates: Templates = new Templates(this);

  constructor(options: ClientOptions | Transport = {}) {
    super(options instanceof Transport ? options : new Transport(settingsOf(options)));
  }

  get url(): string {
    return this.transport.settings.url;
  }

  /** The same token, with exactly this agent's rights. */
  as(agent: string): Stateboard {
    return new Stateboard(this.transport.withAgent(agent));
  }

  whoami(): Promise<Schemas["Identity"]> {
    return this.call("GET /v1/whoami");
  }

  /** Sends no request. */
  workflow(id: string): Workflow {
    return new Workflow(this.transport, id);
  }

  async createWorkflow(
    body: Loose<BodyOf<"POST /v1/workflows">> = {},
    options?: RequestOptions,
  ): Promise<Workflow> {
    return this.workflow((await this.call("POST /v1/workflows", { ...options, body })).id);
  }

  workflows(query: QueryOf<"GET /v1/workflows"> = {}): Listing<ItemOf<"GET /v1/workflows">> {
    return this.list("GET /v1/workflows", { query });
  }

  /** Purges every workflow with the label. */
  purgeWorkflows(
    label: string,
    options: Omit<QueryOf<"DELETE /v1/workflows">, "label"> & RequestOptions = {},
  ): Promise<Schemas["Purged"]> {
    const [query, request] = splitOptions(options);
    return this.call("DELETE /v1/workflows", { ...request, query: { ...query, label } });
  }

  /** The tasks of all this agent's workflows. */
  tasks(query: QueryOf<"GET /v1/tasks"> = {}): Listing<ItemOf<"GET /v1/tasks">> {
    return this.list("GET /v1/tasks", { query });
  }

  stats(query: QueryOf<"GET /v1/stats"> = {}): Listing<ItemOf<"GET /v1/stats">> {
    return this.list("GET /v1/stats", { query });
  }

  attention(query: QueryOf<"GET /v1/attention"> = {}): Listing<ItemOf<"GET /v1/attention">> {
    return this.list("GET /v1/attention", { query });
  }

  /** Claims tasks in any workflow and runs `handler` on each. */
  work(handler: TaskHandler, options: WorkOptions = {}): Promise<void> {
    return work(this.transport, Workflow, handler, options);
  }
}
