import { Artifacts } from "./artifacts.js";
import { Caller } from "./caller.js";
import { StateboardError, invalid, isStateboardError, ignoreNotFound } from "./errors.js";
import type { JobIn } from "./job.js";
import type { Listing } from "./listing.js";
import { splitOptions } from "./request.js";
import type {
  BodyOf,
  ItemOf,
  Loose,
  QueryOf,
  ReplyOf,
  RequestOptions,
  RequestParts,
  Schemas,
  WorkflowRoute,
} from "./routes.js";
import { backoffSeconds, pause } from "./timing.js";
import type { Transport } from "./transport.js";
import { type WatchOptions, watch } from "./watch.js";
import { type WorkerOptions, work } from "./work.js";

export type Operation = Schemas["Operation"];
export type Field<Value = unknown> = Omit<Schemas["Field"], "value"> & { value: Value };
export type WriteOptions = Loose<Omit<Schemas["WriteFieldRequest"], "value">> & RequestOptions;
export type CommitOptions = Loose<Omit<Schemas["CommitRequest"], "ops">> & RequestOptions;
export type UpdateOptions = Omit<WriteOptions, "ifVersion" | "idempotencyKey"> & {
  /** How often to try; 50 by default. */
  readonly attempts?: number | undefined;
};
export type Job = JobIn<Workflow>;
/** What it returns is the task's result. What it throws fails the attempt, for good if it has `retryable: false`. */
export type TaskHandler = (job: Job) => unknown;
export type WorkOptions = WorkerOptions<Job>;
type Written = Schemas["FieldWritten"];

/** One workflow, as one agent sees it. In its routes, `W` stands for `/v1/workflows/{id}`. */
export class Workflow extends Caller<WorkflowRoute> {
  readonly artifacts: Artifacts = new Artifacts(this);

  constructor(
    transport: Transport,
    readonly id: string,
  ) {
    super(transport);
  }

  protected override resolve(route: string, parts: RequestParts = {}): [string, RequestParts] {
    return [
      route.replace(" W", " /v1/workflows/{id}"),
      { ...parts, params: { ...parts.params, id: this.id } },
    ];
  }

  as(agent: string): Workflow {
    return new Workflow(this.transport.withAgent(agent), this.id);
  }

  /** Every write through the result is refused once the lease has ended. */
  withLease(token: string): Workflow {
    return new Workflow(this.transport.withLease(token), this.id);
  }

  /** The field with its version. An absent one is `not_found`. */
  async get<Value = unknown>(
    path: string,
    options: { at?: number } & RequestOptions = {},
  ): Promise<Field<Value>> {
    const [query, request] = splitOptions(options);
    return (await this.call("GET W/fields/{path}", { ...request, params: { path }, query })) as Field<Value>;
  }

  put(path: string, value: unknown, options: WriteOptions = {}): Promise<Written> {
    const [members, request] = splitOptions(options);
    return this.call("PUT W/fields/{path}", { ...request, params: { path }, body: { ...members, value } });
  }

  /** Feeds the field's reducer. To a list, an array adds each of its elements. */
  write(path: string, value: unknown, options: WriteOptions = {}): Promise<Written> {
    const [members, request] = splitOptions(options);
    return this.call("POST W/fields/{path}", { ...request, params: { path }, body: { ...members, value } });
  }

  /** The same as `write`, under the name that suits a list. */
  append(path: string, items: unknown, options?: WriteOptions): Promise<Written> {
    return this.write(path, items, options);
  }

  delete(path: string, options: QueryOf<"DELETE W/fields/{path}"> & RequestOptions = {}): Promise<Written> {
    const [query, request] = splitOptions(options);
    return this.call("DELETE W/fields/{path}", { ...request, params: { path }, query });
  }

  commit(ops: Operation[], options: CommitOptions = {}): Promise<Schemas["Commit"]> {
    const [members, request] = splitOptions(options);
    return this.call("POST W/commits", { ...request, body: { ...members, ops } });
  }

  /** Reads, changes and writes, and starts again if another write came between. `change` may run many times. */
  async update<Value = unknown>(
    path: string,
    change: (current: Value | undefined) => Value | Promise<Value>,
    { attempts = 50, ...options }: UpdateOptions = {},
  ): Promise<Written & { value: Value }> {
    const { signal, headers } = options;
    for (let attempt = 1; ; attempt += 1) {
      const current = await this.get<Value>(path, { signal, headers }).catch(ignoreNotFound);
      const value = await change(current?.value);
      if (value === undefined) throw invalid("The function given to update() must return the new value.");
      try {
        // Unlike `ifVersion`, a read is refused under every `onConflict`, and never overwrites or queues.
        const ifVersion = current?.version ?? 0;
        const reads = { [path]: ifVersion, ...options.reads };
        return { ...(await this.put(path, value, { ...options, ifVersion, reads })), value };
      } catch (error) {
        const lost = isStateboardError(error, "stale_read", "version_conflict");
        if (!lost || (error.problem?.path ?? path) !== path) throw error;
        if (attempt >= attempts) {
          const message = `${JSON.stringify(path)} changed during each of ${attempts} attempts. Give it a reducer, or one writer.`;
          throw new StateboardError("version_conflict", message, error);
        }
      }
      await pause(backoffSeconds(attempt, 0.005, 1), signal);
    }
  }

  /** One consistent snapshot of every readable field. */
  state(query: QueryOf<"GET W/state"> = {}): Promise<Schemas["State"]> {
    return this.call("GET W/state", { query });
  }

  fields(query: QueryOf<"GET W/fields"> = {}): Listing<Schemas["Field"]> {
    return this.list("GET W/fields", { query });
  }

  items(path: string, query: QueryOf<"GET W/items/{path}"> = {}): Listing<ItemOf<"GET W/items/{path}">> {
    return this.list("GET W/items/{path}", { params: { path }, query });
  }

  history(
    path: string,
    query: QueryOf<"GET W/history/{path}"> = {},
  ): Listing<ItemOf<"GET W/history/{path}">> {
    return this.list("GET W/history/{path}", { params: { path }, query });
  }

  audit(query: QueryOf<"GET W/audit"> = {}): Listing<Schemas["AuditEntry"]> {
    return this.list("GET W/audit", { query });
  }

  createTask(
    body: Loose<BodyOf<"POST W/tasks">>,
    options?: RequestOptions,
  ): Promise<ReplyOf<"POST W/tasks">> {
    return this.call("POST W/tasks", { ...options, body });
  }

  task(task: string): Promise<Schemas["Task"]> {
    return this.call("GET W/tasks/{task}", { params: { task } });
  }

  tasks(query: QueryOf<"GET W/tasks"> = {}): Listing<ItemOf<"GET W/tasks">> {
    return this.list("GET W/tasks", { query });
  }

  /** Claims one task by name. With `resume`, gives back one that the agent holds. */
  claim(
    task: string,
    body: Loose<BodyOf<"POST W/tasks/{task}/claim">> = {},
    options?: RequestOptions,
  ): Promise<ReplyOf<"POST W/tasks/{task}/claim">> {
    return this.call("POST W/tasks/{task}/claim", { ...options, params: { task }, body });
  }

  /** Deletes the workflow with its history. With `cascade`, also its forks and the memories promoted from them. */
  purge(options: QueryOf<"DELETE W"> & RequestOptions = {}): Promise<Schemas["Purged"]> {
    const [query, request] = splitOptions(options);
    return this.call("DELETE W", { ...request, query });
  }

  locks(query: QueryOf<"GET W/locks"> = {}): Listing<ItemOf<"GET W/locks">> {
    return this.list("GET W/locks", { query });
  }

  costs(query: QueryOf<"GET W/costs"> = {}): Listing<ItemOf<"GET W/costs">> {
    return this.list("GET W/costs", { query });
  }

  effects(query: QueryOf<"GET W/effects"> = {}): Listing<Schemas["Effect"]> {
    return this.list("GET W/effects", { query });
  }

  /** Says whether an `unknown` effect happened, after checking outside. */
  resolveEffect(
    effect: string,
    body: Loose<BodyOf<"POST W/effects/{effect}/resolve">>,
    options?: RequestOptions,
  ): Promise<ReplyOf<"POST W/effects/{effect}/resolve">> {
    return this.call("POST W/effects/{effect}/resolve", { ...options, params: { effect }, body });
  }

  questions(query: QueryOf<"GET W/questions"> = {}): Listing<Schemas["Question"]> {
    return this.list("GET W/questions", { query });
  }

  answer(question: string, value: unknown, options?: RequestOptions): Promise<Schemas["Question"]> {
    return this.call("POST W/questions/{question}/answer", {
      ...options,
      params: { question },
      body: { value },
    });
  }

  approvals(query: QueryOf<"GET W/approvals"> = {}): Listing<Schemas["Approval"]> {
    return this.list("GET W/approvals", { query });
  }

  /** Approves or rejects. */
  decide(
    approval: string,
    body: Loose<BodyOf<"POST W/approvals/{approval}/decision">>,
    options?: RequestOptions,
  ): Promise<Schemas["Approval"]> {
    return this.call("POST W/approvals/{approval}/decision", { ...options, params: { approval }, body });
  }

  /** Moves it to a later version of its template, the latest by default. */
  migrate(
    body: Loose<BodyOf<"POST W/migrate">> = {},
    options?: RequestOptions,
  ): Promise<ReplyOf<"POST W/migrate">> {
    return this.call("POST W/migrate", { ...options, body });
  }

  /** A view of the state for a prompt, within `maxTokens`. */
  context(
    body: Loose<BodyOf<"POST W/context">>,
    options?: RequestOptions,
  ): Promise<ReplyOf<"POST W/context">> {
    return this.call("POST W/context", { ...options, body });
  }

  /** Every commit in order, with no gap and no repeat. It reconnects for as long as the loop runs. */
  watch(options: WatchOptions = {}): AsyncGenerator<Schemas["AuditEntry"], void> {
    return watch(this.transport, this.id, options);
  }

  /** Claims this workflow's tasks and runs `handler` on each. */
  work(handler: TaskHandler, options: Omit<WorkOptions, "workflow"> = {}): Promise<void> {
    return work(this.transport, Workflow, handler, { ...options, workflow: this.id });
  }
}
