import {
  type LinkEntry,
  type RecordKind,
  type Revision,
  type StateRecord,
  type StoredLink,
  parseLinkEntry,
  recordId,
  recordOf,
} from "./records.js";
import {
  type ChangedKey,
  type KeyRange,
  type Records,
  type SeqRange,
  type Snapshot,
  compareKeys,
} from "./snapshot.js";
import { SortedMap } from "./sorted-map.js";

/** Changes by group (a kind or a topic) and key; undefined stands for a removal. */
export type Pending<Item> = Map<string, SortedMap<Item | undefined>>;

/** A snapshot plus changes that are not stored yet: one commit's, or a batch's. */
export class Overlay implements Snapshot {
  readonly pendingRecords: Pending<StateRecord> = new Map();
  readonly pendingLinks: Pending<StoredLink> = new Map();
  private readonly pendingRevisions = new Map<number, Map<string, Revision>>();
  seq: number;

  constructor(private readonly base: Snapshot) {
    this.seq = base.seq;
  }

  setRecord(kind: string, key: string, record: StateRecord | undefined): void {
    sortedGroup(this.pendingRecords, kind).set(key, record);
  }

  setLink(topic: string, entry: string, link: StoredLink | undefined): void {
    sortedGroup(this.pendingLinks, topic).set(entry, link);
  }

  setRevision(revision: Revision): void {
    const revisions = this.pendingRevisions.get(revision.seq) ?? new Map<string, Revision>();
    this.pendingRevisions.set(revision.seq, revisions.set(recordId(revision.kind, revision.key), revision));
    this.seq = revision.seq;
  }

  pendingRevision<Meta>(kind: RecordKind<Meta>, key: string, seq: number): Revision<Meta> | undefined {
    return this.pendingRevisions.get(seq)?.get(recordId(kind.name, key)) as Revision<Meta> | undefined;
  }

  revisionsOf(seq: number): Revision[] {
    return [...(this.pendingRevisions.get(seq)?.values() ?? [])];
  }

  absorb(later: Overlay): void {
    for (const [kind, records] of later.pendingRecords)
      for (const [key, record] of records) this.setRecord(kind, key, record);
    for (const [topic, links] of later.pendingLinks)
      for (const [entry, link] of links) this.setLink(topic, entry, link);
    for (const [seq, revisions] of later.pendingRevisions) this.pendingRevisions.set(seq, revisions);
    this.seq = later.seq;
  }

  get<Meta>(kind: RecordKind<Meta>, key: string): Promise<StateRecord<Meta> | undefined> {
    const pending = this.pendingRecords.get(kind.name);
    return pending?.has(key)
      ? Promise.resolve(pending.get(key) as StateRecord<Meta> | undefined)
      : this.base.get(kind, key);
  }

  scan<Meta>(kind: RecordKind<Meta>, range: KeyRange = {}): AsyncIterable<StateRecord<Meta>> {
    const pending = this.pendingRecords.get(kind.name);
    const stored = this.base.scan(kind, range);
    if (!pending) return stored;
    return merge(
      stored,
      (record) => record.key,
      pending.within(range),
      (record) => record as StateRecord<Meta>,
    );
  }

  links(topic: string, range: KeyRange = {}): AsyncIterable<LinkEntry> {
    const pending = this.pendingLinks.get(topic);
    const stored = this.base.links(topic, range);
    if (!pending) return stored;
    return merge(
      stored,
      (link) => link.entry,
      pending.within(range),
      ({ entry }) => parseLinkEntry(entry),
    );
  }

  mayHaveLinks(topic: string): boolean {
    return this.pendingLinks.has(topic) || this.base.mayHaveLinks(topic);
  }

  isLoaded(kind: RecordKind, key: string): boolean {
    return (this.pendingRecords.get(kind.name)?.has(key) ?? false) || this.base.isLoaded(kind, key);
  }

  async *revisions<Meta>(
    kind: RecordKind<Meta>,
    key: string,
    range: SeqRange,
  ): AsyncIterable<Revision<Meta>> {
    const pending = [...this.pendingRevisions.keys()]
      .filter((seq) => seq >= range.from && seq <= range.to)
      .flatMap((seq) => this.pendingRevision(kind, key, seq) ?? []);
    if (range.descending) yield* pending.toReversed();
    if (range.from <= this.base.seq) yield* this.base.revisions(kind, key, range);
    if (!range.descending) yield* pending;
  }

  async *changesAfter(seq: number): AsyncIterable<ChangedKey> {
    if (seq < this.base.seq) yield* this.base.changesAfter(seq);
    for (const [pendingSeq, revisions] of this.pendingRevisions)
      if (pendingSeq > seq) yield* revisions.values();
  }

  at(seq: number): Records {
    if (seq <= this.base.seq) return this.base.at(seq);
    const past = new Overlay(this.base);
    for (const pendingSeq of this.pendingRevisions.keys()) {
      if (pendingSeq > seq) break;
      for (const revision of this.revisionsOf(pendingSeq)) {
        past.setRevision(revision);
        past.setRecord(revision.kind, revision.key, recordOf(revision));
      }
    }
    return past;
  }
}

function sortedGroup<Item>(groups: Pending<Item>, name: string): SortedMap<Item | undefined> {
  let members = groups.get(name);
  if (!members) groups.set(name, (members = new SortedMap()));
  return members;
}

async function* merge<Item, Change>(
  stored: AsyncIterable<Item>,
  keyOf: (item: Item) => string,
  changes: readonly (readonly [string, Change | undefined])[],
  itemOf: (change: Change) => Item,
): AsyncIterable<Item> {
  let next = 0;
  for await (const item of stored) {
    const key = keyOf(item);
    let replaced = false;
    for (let change; (change = changes[next]) && compareKeys(change[0], key) <= 0; next++) {
      replaced = change[0] === key;
      if (change[1] !== undefined) yield itemOf(change[1]);
    }
    if (!replaced) yield item;
  }
  for (let change; (change = changes[next]); next++) if (change[1] !== undefined) yield itemOf(change[1]);
}
