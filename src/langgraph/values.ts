import { type Delta, type Packed, applyDeltas, deltaBetween, pack, unpack } from "./delta.js";
import { randomSegment } from "./names.js";
import type { Change, Entry, Documents, WriteOptions } from "./documents.js";

/** What a serializer made of a value. */
export interface Serialized {
  readonly type: string;
  readonly bytes: Buffer;
}

/** A small value itself, or the path of a link. */
export type Reference = { type: string } & (Packed | { link: string });

/**
 * A large value is a link in a chain, `values/CHAIN/LINK`: a delta on the link named `base`. Links never change, so
 * any earlier value can serve as a base, whichever branch of the thread it came from.
 */
type Link = Delta & { base?: string | undefined; cost: number };

/** A stored value whose bytes are at hand. `cost` is about how many bytes a reader fetches to rebuild it. */
export interface Base {
  readonly path: string;
  readonly version: number;
  readonly cost: number;
  readonly bytes: Buffer;
}

/** By channel. */
export type Bases = ReadonlyMap<string, Base>;

const INLINE_BYTES = 200;
const REPEATED_BYTES = 1000;
const LINK_OVERHEAD_BYTES = 100;

const chainOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));

export function inline({ type, bytes }: Serialized): Reference {
  return { type, ...pack(bytes) };
}

/** Whether a delta saves at least half, which is so for a node that returns the whole list. */
export function repeats(base: Base | undefined, { bytes }: Serialized): boolean {
  if (!base || bytes.length <= REPEATED_BYTES) return false;
  const { head, tail } = deltaBetween(base.bytes, bytes);
  return head + tail > Math.max(bytes.length / 2, REPEATED_BYTES);
}

/** Collects the values of one write. */
export class ValueWriter {
  readonly #changes: Change[] = [];
  readonly #reads: Record<string, number> = {};
  readonly #added = new Map<string, Omit<Base, "version">>();

  constructor(private readonly bases: Bases) {}

  addWrite(channel: string, value: Serialized): Reference {
    return repeats(this.bases.get(channel), value) ? this.add(channel, value) : inline(value);
  }

  add(channel: string, { type, bytes }: Serialized): Reference {
    if (bytes.length <= INLINE_BYTES) return inline({ type, bytes });
    const base = this.bases.get(channel);
    // The thread may have been deleted since the base was seen.
    if (base) this.#reads[base.path] = base.version;
    if (base?.bytes.equals(bytes)) return { type, link: base.path };
    const [path, link] = (base && nextLink(base, bytes)) ?? firstLink(bytes);
    this.#changes.push([path, link]);
    this.#added.set(channel, { path, cost: link.cost, bytes });
    return { type, link: path };
  }

  /** Writes the values and then the document that refers to them, and gives its version and the new bases. */
  async commit(
    documents: Documents,
    document: Change,
    options: WriteOptions,
  ): Promise<{ version: number; bases: Bases }> {
    const reads = { ...this.#reads, ...options.reads };
    const versions = await documents.write([...this.#changes, document], { ...options, reads });
    const versionOf = (path: string): number => versions.get(path) ?? 0;
    const added = [...this.#added].map(
      ([channel, base]) => [channel, { ...base, version: versionOf(base.path) }] as const,
    );
    return { version: versionOf(document[0]), bases: new Map(added) };
  }
}

function firstLink(bytes: Buffer): [string, Link] {
  return [`values/${randomSegment()}/0`, { head: 0, tail: 0, ...pack(bytes), cost: bytes.length }];
}

/** Undefined once the chain costs twice the value. Starting anew then keeps both reads and storage linear. */
function nextLink(base: Base, bytes: Buffer): [string, Link] | undefined {
  const delta = deltaBetween(base.bytes, bytes);
  const cost = base.cost + bytes.length - delta.head - delta.tail + LINK_OVERHEAD_BYTES;
  if (cost > 2 * bytes.length) return undefined;
  const chain = chainOf(base.path);
  return [`${chain}/${randomSegment()}`, { ...delta, base: base.path.slice(chain.length + 1), cost }];
}

type Chain = Map<string, Entry<Link>>;

/** Rebuilds values, and fetches each chain once. */
export class ValueReader {
  readonly #chains = new Map<string, Promise<Chain>>();

  /** `current` are values that are known to be stored as they are. */
  constructor(
    private readonly documents: Documents,
    private readonly current: readonly Base[] = [],
  ) {}

  async read(reference: Reference): Promise<{ bytes: Buffer; base?: Base }> {
    if (!("link" in reference)) return { bytes: unpack(reference) };
    const path = reference.link;
    const base = this.current.find((each) => each.path === path);
    if (base) return { bytes: base.bytes, base };
    const prefix = chainOf(path);
    const known = await this.#chains.get(prefix);
    // A link may be newer than the copy at hand.
    if (!this.#chains.has(prefix) || (known && !known.has(path)))
      this.#chains.set(prefix, this.#fetch(prefix));
    const chain = await this.#chains.get(prefix);
    const linkAt = (at: string): Entry<Link> => {
      const entry = chain?.get(at);
      if (entry) return entry;
      throw new Error(
        `The field ${at} of workflow ${this.documents.workflow.id} is gone, so the checkpoint cannot be read.`,
      );
    };
    const { version, document } = linkAt(path);
    const deltas = [document];
    for (let link = document; link.base !== undefined; deltas.push(link))
      link = linkAt(`${prefix}/${link.base}`).document;
    const bytes = applyDeltas(deltas.reverse());
    return { bytes, base: { path, version, cost: document.cost, bytes } };
  }

  async #fetch(prefix: string): Promise<Chain> {
    const chain: Chain = new Map();
    for await (const entry of this.documents.list<Link>(prefix)) chain.set(entry.path, entry);
    return chain;
  }
}
