import {
  BaseStore,
  type GetOperation,
  type IndexConfig,
  type Item,
  type ListNamespacesOperation,
  type Operation,
  type OperationResults,
  type PutOperation,
  type SearchItem,
  type SearchOperation,
} from "@langchain/langgraph-checkpoint";
import { digest, isPlain, segment } from "./names.js";
import { clientOf } from "./connect.js";
import { type AdapterOptions, type Change, Documents } from "./documents.js";
import { compileFilter, matchesNamespace } from "./store-matching.js";
import { bestScore, embed } from "./store-vectors.js";

export interface StoreOptions extends AdapterOptions {
  /** Turns on search by meaning, as in LangGraph's own stores. */
  readonly index?: IndexConfig | undefined;
}

/** The field at `itemPath`. */
interface StoredItem {
  readonly namespace: string[];
  readonly key: string;
  readonly value: Record<string, unknown>;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly vectors?: string[] | undefined;
}

interface OrderedSearch extends SearchOperation {
  readonly order?: "createdAt" | "updatedAt";
}

/** As many labels as surely fit in a path. The rest are hashed with the key. */
const PATH_LABELS = 6;
const READS_AT_ONCE = 16;

const folderOf = (namespace: readonly string[]): string =>
  ["items", ...namespace.slice(0, PATH_LABELS).map(segment)].join("/");

function itemPath({ namespace, key }: GetOperation): string {
  return `${folderOf(namespace)}/${namespace.length > PATH_LABELS ? `+${digest([namespace, key])}` : `=${segment(key)}`}`;
}

function itemOf({ namespace, key, value, createdAt, updatedAt }: StoredItem): Item {
  return { namespace, key, value, createdAt: new Date(createdAt), updatedAt: new Date(updatedAt) };
}

async function mapInGroups<Input, Output>(
  inputs: readonly Input[],
  map: (input: Input) => Promise<Output>,
): Promise<Output[]> {
  const outputs: Output[] = [];
  for (let start = 0; start < inputs.length; start += READS_AT_ONCE)
    outputs.push(...(await Promise.all(inputs.slice(start, start + READS_AT_ONCE).map(map))));
  return outputs;
}

/** A LangGraph store that keeps its items as the fields of one workflow. */
export class StateboardStore extends BaseStore {
  /** The id of the workflow that holds the items. */
  readonly workflowId: string;
  readonly #documents: Documents;
  readonly #index: IndexConfig | undefined;

  constructor(options: StoreOptions = {}) {
    super();
    const name = segment(options.name ?? "langgraph");
    this.workflowId = `${name}+store`;
    this.#documents = new Documents(clientOf(options), {
      id: this.workflowId,
      label: `langgraph-store=${name}`,
      spec: {
        agents: Object.fromEntries((options.members ?? []).map((member) => [member, {}])),
        fields: { "**": { write: ["*"], read: ["*"], onConflict: "overwrite" } },
      },
    });
    this.#index = options.index;
  }

  /** The path of the field that holds the item, for its history or to erase it. */
  itemPath(namespace: string[], key: string): string {
    return itemPath({ namespace, key });
  }

  /** LangGraph's Postgres store puts the last updated item first here, and the last created one in a batch. */
  override search(
    namespacePrefix: string[],
    options: Omit<SearchOperation, "namespacePrefix"> = {},
  ): Promise<SearchItem[]> {
    // The base class checks the namespace, but has no way to tell `batch` an order.
    const batch = ([search]: [SearchOperation]) => this.batch([{ ...search, order: "updatedAt" }]);
    return super.search.call({ batch }, namespacePrefix, options);
  }

  /** As in LangGraph's own store, reads see the state before the batch, and the last put of a key stands. */
  async batch<Batch extends Operation[]>(operations: Batch): Promise<OperationResults<Batch>> {
    const results = await mapInGroups(operations, async (operation) => {
      if ("namespacePrefix" in operation) return this.#search(operation);
      if (!("key" in operation)) return this.#namespaces(operation);
      const found =
        "value" in operation ? undefined : await this.#documents.get<StoredItem>(itemPath(operation));
      return found ? itemOf(found.document) : null;
    });
    const puts = [
      ...new Map(operations.filter((each) => "value" in each).map((put) => [itemPath(put), put])).values(),
    ];
    await this.#put(puts, this.#index ? await embed(this.#index, puts) : []);
    return results as OperationResults<Batch>;
  }

  async #put(puts: readonly PutOperation[], vectors: readonly string[][]): Promise<void> {
    const earlier = await mapInGroups(puts, (put) => this.#documents.get<StoredItem>(itemPath(put)));
    const now = new Date().toISOString();
    const changes = puts.flatMap((put, at): Change[] => {
      const { namespace, key, value } = put;
      const old = earlier[at];
      if (value === null && !old) return [];
      // Digits past the millisecond keep the puts of one batch in order.
      const updatedAt = now.replace("Z", `${String(at).padStart(6, "0")}Z`);
      const createdAt = old?.document.createdAt ?? updatedAt;
      const item =
        value === null ? undefined : { namespace, key, value, createdAt, updatedAt, vectors: vectors[at] };
      return [[itemPath(put), item], ...(old?.partPaths ?? []).map((path): Change => [path, undefined])];
    });
    await this.#documents.write(changes);
  }

  async #search(search: OrderedSearch): Promise<SearchItem[]> {
    const { namespacePrefix, filter, query, limit = 10, offset = 0, order = "createdAt" } = search;
    const matches = filter && compileFilter(filter);
    const vector = query ? await this.#index?.embeddings.embedQuery(query) : undefined;
    const wanted = offset + limit;
    const hits: { item: SearchItem; time: string }[] = [];
    const best = (): typeof hits =>
      hits.sort(
        (a, b) =>
          (b.item.score ?? -2) - (a.item.score ?? -2) || Number(b.time > a.time) - Number(b.time < a.time),
      );
    for await (const { document } of this.#documents.list<StoredItem>(folderOf(namespacePrefix))) {
      if (!namespacePrefix.every((label, at) => document.namespace[at] === label)) continue;
      if (matches && !matches(document.value)) continue;
      const score = vector && bestScore(vector, document.vectors);
      hits.push({
        item: { ...itemOf(document), ...(score !== undefined && { score }) },
        time: document[order],
      });
      if (hits.length > 2 * wanted) best().length = wanted;
    }
    return best()
      .slice(offset, wanted)
      .map(({ item }) => item);
  }

  async #namespaces({
    matchConditions = [],
    maxDepth,
    limit,
    offset,
  }: ListNamespacesOperation): Promise<string[][]> {
    const start = matchConditions.find(({ matchType }) => matchType === "prefix")?.path ?? [];
    const prefix = folderOf(start.includes("*") ? start.slice(0, start.indexOf("*")) : start);
    const seen = new Set<string>();
    const found = new Map<string, string[]>();
    for await (const { path } of this.#documents.fields({ prefix, limit: 1000, values: false })) {
      const deep = path.includes("/+");
      const labels = path.split("/").slice(1, -1);
      const folder = deep ? path : labels.join("/");
      if (seen.has(folder)) continue;
      seen.add(folder);
      const namespace =
        !deep && labels.every(isPlain)
          ? labels
          : (await this.#documents.get<StoredItem>(path))?.document.namespace;
      if (!namespace || !matchConditions.every((condition) => matchesNamespace(namespace, condition)))
        continue;
      found.set(JSON.stringify(namespace.slice(0, maxDepth)), namespace.slice(0, maxDepth));
    }
    return [...found.values()]
      .sort((a, b) => a.join(":").localeCompare(b.join(":")))
      .slice(offset, offset + limit);
  }
}
