import type { Overlay } from "../../kernel/state/overlay.js";
import { type LinkEntry, type StateRecord, parseLinkEntry } from "../../kernel/state/records.js";
import { compareKeys } from "../../kernel/state/snapshot.js";
import type { Head, Opened } from "./head.js";

const MOST_BYTES = 4 * 1024 * 1024;
const ENTRY_OVERHEAD_BYTES = 400;
const BYTES_PER_LINK = 300;
const MOST_LINKS_PER_TOPIC = 512;

const ABSENT = Promise.resolve(undefined);

type Loading = Promise<StateRecord | undefined>;

/** The start of a topic. Commits keep it up to date, so a queue is not read again for each claim. */
export interface CachedTopic {
  readonly first: readonly LinkEntry[];
  /** Nothing is known of the entries after this one. Undefined if `first` is the whole topic. */
  readonly through?: string | undefined;
  /** The first page under each prefix asked for. */
  readonly pages: Map<string, LinkEntry[]>;
}

/** What is known of one workflow. It is true only while `head.guard` is the database's, which every write checks. */
export class WorkflowCache {
  /** By kind, and then by key. */
  private readonly records = new Map<string, Map<string, Loading>>();
  private readonly topics = new Map<string, CachedTopic>();
  /** It has seen every write since the workflow began, so a record that it lacks does not exist. */
  private hasSeenAll: boolean;
  private readonly writtenTopics = new Set<string>();
  bytes = ENTRY_OVERHEAD_BYTES;
  /** Another server wrote last, so the next write had better take the lock at once. */
  contended = false;

  constructor(
    public head: Head,
    known: Opened["records"] = [],
  ) {
    this.hasSeenAll = head.seq === 0;
    for (const { kind, key, record } of known) this.remember(kind, key, record);
  }

  get hasRoom(): boolean {
    return this.bytes < MOST_BYTES;
  }

  /** Undefined if the database must be asked. */
  record(kind: string, key: string): Loading | undefined {
    return this.records.get(kind)?.get(key) ?? (this.hasSeenAll ? ABSENT : undefined);
  }

  load(kind: string, key: string, from: Loading): Loading {
    const records = this.recordsOf(kind);
    const loading: Loading = from.then(
      (loaded) => {
        this.bytes += (loaded?.value?.length ?? 0) + ENTRY_OVERHEAD_BYTES;
        return loaded;
      },
      (error: unknown) => {
        if (records.get(key) === loading) records.delete(key);
        throw error;
      },
    );
    records.set(key, loading);
    return loading;
  }

  remember(kind: string, key: string, record: StateRecord | undefined): void {
    const records = this.recordsOf(kind);
    // A replaced value is counted again, which only makes the cache start afresh a little early.
    this.bytes += (record?.value?.length ?? 0) + (records.has(key) ? 0 : ENTRY_OVERHEAD_BYTES);
    records.set(key, Promise.resolve(record));
  }

  /** Undefined if the database must be asked. */
  topic(name: string): CachedTopic | undefined {
    const isEmpty = this.hasSeenAll && !this.writtenTopics.has(name);
    return this.topics.get(name) ?? (isEmpty ? { first: [], pages: new Map() } : undefined);
  }

  /** Adds the page that follows what was known of a topic, and gives the result. */
  extendTopic(name: string, known: CachedTopic | undefined, page: LinkEntry[], isLast: boolean): CachedTopic {
    const first = [...(known?.first ?? []), ...page];
    const topic = { first, through: isLast ? undefined : page.at(-1)?.entry, pages: new Map() };
    if (this.topics.get(name) === known && first.length <= MOST_LINKS_PER_TOPIC) {
      this.topics.set(name, topic);
      this.countLinks(page);
    }
    return topic;
  }

  countLinks({ length }: readonly LinkEntry[]): void {
    this.bytes += length * BYTES_PER_LINK + ENTRY_OVERHEAD_BYTES;
  }

  /** Takes in a batch that is now stored. */
  advance(head: Head, { pendingRecords, pendingLinks }: Overlay): void {
    this.head = head;
    let changes = 0;
    for (const { size } of pendingRecords.values()) changes += size;
    for (const { size } of pendingLinks.values()) changes += size;
    // What cannot fit is not gone through.
    if (changes * ENTRY_OVERHEAD_BYTES >= MOST_BYTES) {
      this.clear();
      return;
    }
    for (const [kind, records] of pendingRecords)
      for (const [key, record] of records) this.remember(kind, key, record);
    for (const [name, links] of pendingLinks) {
      if (this.hasSeenAll) this.writtenTopics.add(name);
      const topic = this.topics.get(name);
      if (topic) this.topics.set(name, withChanges(topic, links));
    }
    if (!this.hasRoom) this.clear();
  }

  private recordsOf(kind: string): Map<string, Loading> {
    let records = this.records.get(kind);
    if (!records) this.records.set(kind, (records = new Map<string, Loading>()));
    return records;
  }

  private clear(): void {
    this.records.clear();
    this.topics.clear();
    this.hasSeenAll = false;
    this.bytes = ENTRY_OVERHEAD_BYTES;
  }
}

function withChanges({ first, through }: CachedTopic, links: ReadonlyMap<string, unknown>): CachedTopic {
  const kept = first.filter(({ entry }) => !links.has(entry));
  const { length } = kept;
  for (const [entry, link] of links)
    if (link && (through === undefined || compareKeys(entry, through) <= 0)) kept.push(parseLinkEntry(entry));
  if (kept.length > length) kept.sort((a, b) => compareKeys(a.entry, b.entry));
  const isCut = kept.splice(MOST_LINKS_PER_TOPIC).length > 0;
  return { first: kept, through: isCut ? kept.at(-1)?.entry : through, pages: new Map() };
}
