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
  inRange,
} from "./snapshot.js";

/** Changes by group (a kind or a topic) and key; undefined stands for a removal. */
export type Pending<Item> = Map<string, Map<string, Item | undefined>>;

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
    group(this.pendingRecords, kind).set(key, record);
  }

  setLink(topic: string, entry: string, link: StoredLink | undefined): void {
    group(this.pendingLinks, topic).set(entry, link);
  }

  setRevision(revision: Revision): void {
    group(this.pendingRevisions, revision.seq).set(recordId(revision.kind, revision.key), revision);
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
    const pending = this.pendingRecords.get(kind.name) as
      Map<string, StateRecord<Meta> | undefined> | undefined;
    const stored = this.base.scan(kind, range);
    return pending ? merge(stored, (record) => record.key, within(pending, range)) : stored;
  }

  links(topic: string, range: KeyRange = {}): AsyncIterable<LinkEntry> {
    const pending = this.pendingLinks.get(topic);
    const stored = this.base.links(topic, range);
    if (!pending) return stored;
    const changes = within(pending, range).map(
      ([entry, link]) => [entry, link && parseLinkEntry(entry)] as const,
    );
    return merge(stored, (link) => link.entry, changes);
  }

  mayHaveLinks(topic: string): boolean {
    return this.pendingLinks.has(topic) || this.base.mayHaveLinks(topic);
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

function group<Name, Item>(groups: Map<Name, Map<string, Item>>, name: Name): Map<string, Item> {
  let members = groups.get(name);
  if (!members) groups.set(name, (members = new Map<string, Item>()));
  return members;
}

function within<Item>(pending: Map<string, Item>, range: KeyRange): [string, Item][] {
  const found: [string, Item][] = [];
  for (const change of pending) if (inRange(change[0], range)) found.push(change);
  return found.sort(([a], [b]) => compareKeys(a, b));
}

async function* merge<Item>(
  stored: AsyncIterable<Item>,
  keyOf: (item: Item) => string,
  changes: readonly (readonly [string, Item | undefined])[],
): AsyncIterable<Item> {
  let next = 0;
  for await (const item of stored) {
    const key = keyOf(item);
    let replaced = false;
    for (let change; (change = changes[next]) && compareKeys(change[0], key) <= 0; next++) {
      replaced = change[0] === key;
      if (change[1] !== undefined) yield change[1];
    }
    if (!replaced) yield item;
  }
  for (const [, item] of changes.slice(next)) if (item !== undefined) yield item;
}
