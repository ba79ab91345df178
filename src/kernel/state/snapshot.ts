import type { LinkEntry, RecordKind, Revision, StateRecord } from "./records.js";

export interface KeyRange {
  /** Must end in an ASCII character, as a separator does. */
  readonly prefix?: string | undefined;
  readonly after?: string | undefined;
}

/** Both ends are included. */
export interface SeqRange {
  readonly from: number;
  readonly to: number;
  readonly descending?: boolean;
}

export interface ChangedKey {
  readonly seq: number;
  readonly kind: string;
  readonly key: string;
}

/** A workflow's records at one `seq`. Iterators load a page at a time, so stopping early is cheap. */
export interface Records {
  readonly seq: number;
  /** Calls made in the same tick share one query: start them together with `Promise.all`. */
  get<Meta>(kind: RecordKind<Meta>, key: string): Promise<StateRecord<Meta> | undefined>;
  scan<Meta>(kind: RecordKind<Meta>, range?: KeyRange): AsyncIterable<StateRecord<Meta>>;
  revisions<Meta>(kind: RecordKind<Meta>, key: string, range: SeqRange): AsyncIterable<Revision<Meta>>;
}

/** The kernel's only view of the world. */
export interface Snapshot extends Records {
  links(topic: string, range?: KeyRange): AsyncIterable<LinkEntry>;
  /** False only if the topic is known to be empty without asking the database. */
  mayHaveLinks(topic: string): boolean;
  /** Whether `get` would answer without asking the database. */
  isLoaded(kind: RecordKind, key: string): boolean;
  changesAfter(seq: number): AsyncIterable<ChangedKey>;
  at(seq: number): Records;
}

/** Code point order, which is the database's; JavaScript's own differs past U+D7FF. */
export function compareKeys(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const difference = (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

export function inRange(key: string, { prefix = "", after }: KeyRange): boolean {
  return key.startsWith(prefix) && (after === undefined || compareKeys(key, after) > 0);
}

export async function first<Item>(items: AsyncIterable<Item>): Promise<Item | undefined> {
  for await (const item of items) return item;
  return undefined;
}

export async function collect<Item>(items: AsyncIterable<Item>, most = Infinity): Promise<Item[]> {
  const collected: Item[] = [];
  for await (const item of items) if (collected.push(item) >= most) break;
  return collected;
}

/** Lets the lookups for a group's items start together, and so share a query. */
export async function* inGroups<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  size: number,
): AsyncIterable<Item[]> {
  const group: Item[] = [];
  for await (const item of items) if (group.push(item) === size) yield group.splice(0);
  if (group.length > 0) yield group;
}
