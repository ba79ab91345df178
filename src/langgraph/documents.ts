import { randomUUID } from "node:crypto";
import { ignoreNotFound, isTransient } from "../client/errors.js";
import {
  type ClientOptions,
  type Operation,
  type Stateboard,
  StateboardError,
  type Workflow,
  bigintJson,
  isStateboardError,
} from "../client/index.js";
import type { Schemas } from "../client/routes.js";
import { randomSegment } from "./names.js";

export interface AdapterOptions extends ClientOptions {
  /** In place of `url`, `token` and the client's other options. */
  readonly client?: Stateboard | undefined;
  /** Keeps one application's data apart from another's in the same project; `langgraph` by default. */
  readonly name?: string | undefined;
  /** Who else may read and write what this agent creates: names, which may end in `*`. Nobody by default. */
  readonly members?: readonly string[] | undefined;
}

export interface Entry<Document> {
  readonly path: string;
  readonly version: number;
  readonly document: Document;
  /** The further fields that hold a large document. */
  readonly partPaths: string[];
}

/** A document of `undefined` deletes the field. */
export type Change = readonly [path: string, document: object | undefined];

export type Spec = Required<Pick<Schemas["Spec"], "agents" | "fields">>;

export interface WriteOptions {
  readonly reads?: Record<string, number>;
  /** Applied first. If one is refused, no document is written. */
  readonly before?: readonly Operation[];
  /** In one commit with the last document. */
  readonly alongside?: readonly Operation[];
  readonly agent?: string | undefined;
  readonly reason?: string;
  /** The workflow is probably not there, so the write first tries to be the commit that creates it. */
  readonly isFirst?: boolean;
  /** Asked when the workflow is not there. If it gives an error, the write fails and does not create it. */
  readonly refuseToCreate?: () => Error | undefined;
}

/** The server knows this form: erasing a field erases the parts that it has pointed to. */
interface Pointer {
  readonly $parts: string;
}

// At up to three bytes a character, a part is under the limit of a value, and a commit under that of a request.
const PART_CHARACTERS = 256 * 1024;
const COMMIT_CHARACTERS = 2 * 1024 * 1024;
const COMMIT_OPERATIONS = 1000;

/** For `.catch()`: a refusal, which has stored nothing, becomes `undefined`. */
export function ignoreRefusal(error: unknown): undefined {
  if (!isStateboardError(error) || isTransient(error) || isStateboardError(error, "bad_reply", "internal"))
    throw error;
  return undefined;
}

/** JSON documents of any size in one workflow, which the first write creates. */
export class Documents {
  readonly workflow: Workflow;

  constructor(
    private readonly board: Stateboard,
    private readonly identity: { id: string; label: string; spec: Spec },
  ) {
    this.workflow = board.workflow(identity.id);
  }

  async get<Document>(path: string): Promise<Entry<Document> | undefined> {
    const field = await this.workflow.get(path).catch(ignoreNotFound);
    return field && this.#entry(field);
  }

  async *list<Document>(prefix: string, limit = 1000): AsyncGenerator<Entry<Document>, void> {
    for await (const field of this.fields({ prefix, limit })) yield await this.#entry<Document>(field);
  }

  async *fields(query: { prefix: string; limit: number; values?: boolean }) {
    try {
      yield* this.workflow.fields(query);
    } catch (error) {
      ignoreNotFound(error);
    }
  }

  /** Applies the changes in order, in as few commits as fit, and gives each path's version. */
  async write(changes: readonly Change[], options: WriteOptions = {}): Promise<Map<string, number>> {
    const versions = new Map<string, number>();
    for (const ops of commitsOf(groupsFor(changes, options))) {
      const created =
        versions.size === 0 && options.isFirst ? await this.#createWith(ops, options) : undefined;
      const seq = created ?? (await this.#commit(ops, options));
      for (const op of ops) if ("path" in op) versions.set(op.path, seq);
    }
    return versions;
  }

  async #entry<Document>(field: {
    path: string;
    version: number;
    value?: unknown;
  }): Promise<Entry<Document>> {
    const { path, version, value } = field;
    const { $parts } = value as Partial<Pointer>;
    if ($parts === undefined) return { path, version, document: value as Document, partPaths: [] };
    // As of the pointer's version, since a newer write may have removed the parts.
    const parts = await this.workflow.fields({ prefix: $parts, at: version }).all();
    const document = bigintJson.parse(parts.map((part) => part.value).join("")) as Document;
    return { path, version, document, partPaths: parts.map((part) => part.path) };
  }

  async #commit(ops: Operation[], options: WriteOptions): Promise<number> {
    const seq = await this.#commitIfThere(ops, options);
    if (seq !== undefined) return seq;
    const refusal = options.refuseToCreate?.();
    if (!refusal)
      await this.#create().catch((error: unknown) => {
        if (!isStateboardError(error, "already_exists")) throw error;
      });
    // Also after a refusal, since another write may have created it meanwhile.
    const retried = await this.#commitIfThere(ops, options);
    if (retried !== undefined) return retried;
    const message = `The workflow ${this.identity.id} belongs to another agent. Have it list this one in \`members\`, or choose another \`name\`.`;
    throw refusal ?? new StateboardError("forbidden", message);
  }

  async #commitIfThere(ops: Operation[], options: WriteOptions): Promise<number | undefined> {
    if (ops.length === 0) return 0;
    const { reads, agent, reason } = options;
    const workflow = agent ? this.workflow.as(agent) : this.workflow;
    try {
      // The client's own way to a key works in a browser too, and is slower.
      return (await workflow.commit(ops, { reads, reason, idempotencyKey: randomUUID() })).seq;
    } catch (error) {
      if (!isStateboardError(error)) throw error;
      const failed = error.problem?.opIndex;
      if (failed === undefined && error.code === "not_found") return undefined;
      if (failed === undefined) throw error;
      // Another has deleted that field, or settled that question. Starting over would strand the parts written so far.
      const kind = ops[failed]?.op;
      const isNeedless = kind === "question.withdraw" || (kind === "delete" && error.code === "not_found");
      if (!isNeedless) throw error;
      return this.#commitIfThere(ops.toSpliced(failed, 1), options);
    }
  }

  async #create(first: { ops?: Operation[]; reason?: string | undefined } = {}): Promise<number> {
    const { id, label, spec } = this.identity;
    const body = { id, labels: [label], defaultFields: false, ...spec, ...first };
    return (await this.board.call("POST /v1/workflows", { body })).seq;
  }

  /** Undefined if nothing was stored. */
  async #createWith(ops: Operation[], { reads = {}, reason }: WriteOptions): Promise<number | undefined> {
    // Only the read of an absent field holds in a new workflow.
    if (Object.values(reads).some((version) => version > 0)) return undefined;
    return this.#create({ ops, reason }).catch(ignoreRefusal);
  }
}

/** Operations that share a commit. */
type Group = [operations: readonly Operation[], characters: number];

function* groupsFor(
  changes: readonly Change[],
  { before = [], alongside = [] }: WriteOptions,
): Generator<Group> {
  for (const op of before) yield [[op], JSON.stringify(op).length];
  for (const [at, [path, document]] of changes.entries()) {
    const others = at === changes.length - 1 ? alongside : [];
    const text = document ? bigintJson.stringify(document) : "";
    if (text.length <= PART_CHARACTERS) {
      yield [
        [document ? { op: "write", path, value: document } : { op: "delete", path }, ...others],
        text.length,
      ];
      continue;
    }
    const pointer: Pointer = { $parts: `parts/${randomSegment()}` };
    for (let start = 0; start < text.length; start += PART_CHARACTERS) {
      const part = `${pointer.$parts}/${String(start / PART_CHARACTERS).padStart(6, "0")}`;
      yield [
        [{ op: "write", path: part, value: text.slice(start, start + PART_CHARACTERS) }],
        PART_CHARACTERS,
      ];
    }
    yield [[{ op: "write", path, value: pointer }, ...others], 0];
  }
}

function* commitsOf(groups: Iterable<Group>): Generator<Operation[]> {
  let ops: Operation[] = [];
  let size = 0;
  for (const [operations, characters] of groups) {
    if (size + characters > COMMIT_CHARACTERS || ops.length + operations.length > COMMIT_OPERATIONS) {
      yield ops;
      [ops, size] = [[], 0];
    }
    ops.push(...operations);
    size += characters;
  }
  if (ops.length > 0) yield ops;
}
