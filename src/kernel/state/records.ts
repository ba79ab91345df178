/**
 * All workflow state is records, each named by a kind and a key. `meta` is small and written by the rules: names,
 * numbers and times only. `value` is JSON text that holds whatever a caller wrote; only it can be erased.
 */
export interface RecordContent<Meta> {
  readonly meta: Meta;
  readonly value?: string | undefined;
  /** A JSON array of what the commit fed a reducer. It is kept in history only, so an append costs its items. */
  readonly added?: string | undefined;
}

export interface StateRecord<Meta = unknown> {
  readonly key: string;
  readonly version: number;
  readonly agent: string;
  readonly at: number;
  readonly meta: Meta;
  readonly value?: string | undefined;
}

/** What one commit made of one record. */
export interface Revision<Meta = unknown> {
  readonly kind: string;
  readonly key: string;
  readonly seq: number;
  readonly agent: string;
  readonly at: number;
  /** The operations that the audit log shows for it; none for a record that only supports another. */
  readonly ops: readonly string[];
  /** Undefined when the commit removed the record. */
  readonly meta: Meta | undefined;
  readonly value?: string | undefined;
  readonly added?: string | undefined;
  readonly erased?: boolean;
}

/** An index entry that finds a record: by `topic`, in `sort` order. */
export interface Link {
  readonly topic: string;
  readonly sort: string;
  /** Also findable across the project's workflows. */
  readonly projectWide?: boolean;
}

export interface RecordKind<Meta = unknown> {
  readonly name: string;
  /** `current` kinds take no `seq` and leave no history; `history` kinds have no present value. */
  readonly keep: "both" | "current" | "history";
  /** Must depend on the record alone, so that the index can be rebuilt from state. */
  links?(record: StateRecord<Meta>): Link[];
  /** When the kind's timer handler should run for this record. */
  dueAt?(record: StateRecord<Meta>): number | undefined;
}

/** The key of a kind that has one record a workflow. */
export const ONLY = "";

// Names hold no control characters, so these cannot collide, and they sort before any name.
const KEY_SEPARATOR = "\x1e";
const ENTRY_SEPARATOR = "\x1f";

export function joinKey(...parts: string[]): string {
  return parts.join(KEY_SEPARATOR);
}

export function splitKey(key: string): string[] {
  return key.split(KEY_SEPARATOR);
}

export function recordId(kind: string, key: string): string {
  return kind + ENTRY_SEPARATOR + key;
}

/** A whole number from 0 as text that sorts as the number does. */
export function sortable(count: number): string {
  return String(count).padStart(16, "0");
}

export const DUE_TOPIC = "due";

export interface LinkEntry {
  /** Its place in the topic: pass it as `after` to go on from here. */
  readonly entry: string;
  readonly sort: string;
  readonly kind: string;
  readonly key: string;
}

export function parseLinkEntry(entry: string): LinkEntry {
  const [sort = "", kind = "", key = ""] = entry.split(ENTRY_SEPARATOR);
  return { entry, sort, kind, key };
}

export interface StoredLink {
  readonly topic: string;
  readonly entry: string;
  readonly projectWide: boolean;
}

export function linksOf<Meta>(kind: RecordKind<Meta>, record: StateRecord<Meta> | undefined): StoredLink[] {
  if (!record) return [];
  const dueAt = kind.dueAt?.(record);
  const timer: Link[] = dueAt === undefined ? [] : [{ topic: DUE_TOPIC, sort: sortable(Math.max(0, dueAt)) }];
  return [...(kind.links?.(record) ?? []), ...timer].map(({ topic, sort, projectWide = false }) => ({
    topic,
    entry: sort + ENTRY_SEPARATOR + recordId(kind.name, record.key),
    projectWide,
  }));
}

export function recordOf<Meta>(revision: Revision<Meta>): StateRecord<Meta> | undefined {
  const { key, seq, agent, at, meta, value } = revision;
  return meta === undefined ? undefined : { key, version: seq, agent, at, meta, value };
}
