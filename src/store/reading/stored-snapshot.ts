import {
  type LinkEntry,
  type RecordKind,
  type Revision,
  type StateRecord,
  parseLinkEntry,
} from "../../kernel/state/records.js";
import {
  type ChangedKey,
  type KeyRange,
  type Records,
  type SeqRange,
  type Snapshot,
  inRange,
} from "../../kernel/state/snapshot.js";
import { listedChanges } from "../audit/chain.js";
import type { AuditRow } from "../tables.js";
import { keyInRange, pagedRows, prefixEnd } from "./pages.js";
import { PastRecords } from "./past-records.js";
import { type LoadedRecordRow, recordFromRow } from "./rows.js";
import { HeadMoved, type Source } from "./source.js";
import type { CachedTopic, WorkflowCache } from "./workflow-cache.js";

const LINK_PAGE = 64;
const LARGEST_LINK_PAGE = 2048;

/**
 * A workflow's current rows, as one state. Outside a transaction, `guard` makes it so: a read throws `HeadMoved`
 * rather than mix in another server's commit, on which a rule could loop for ever.
 */
export class StoredSnapshot implements Snapshot {
  readonly seq: number;
  private readonly workflow: number;

  constructor(
    private readonly source: Source,
    private readonly cache: WorkflowCache,
    private readonly guard?: number,
  ) {
    this.seq = cache.head.seq;
    this.workflow = cache.head.pk;
  }

  get<Meta>({ name: kind }: RecordKind<Meta>, key: string): Promise<StateRecord<Meta> | undefined> {
    const { cache, source, workflow, guard } = this;
    const record =
      cache.record(kind, key) ?? cache.load(kind, key, source.record({ workflow, kind, key, guard }));
    return record as Promise<StateRecord<Meta> | undefined>;
  }

  isLoaded(kind: RecordKind, key: string): boolean {
    return this.cache.record(kind.name, key) !== undefined;
  }

  async *scan<Meta>(kind: RecordKind<Meta>, range: KeyRange = {}): AsyncIterable<StateRecord<Meta>> {
    if (this.seq === 0) return;
    const { session } = this.source;
    const guard = session.kysely.selectFrom("workflows").select("guard").where("pk", "=", this.workflow);
    const rows = pagedRows<LoadedRecordRow & { guard: number | null }>(session, {
      page: (last, size) =>
        session.kysely
          .selectFrom("records")
          .select(["key", "version", "at", "agent", "meta", "value", guard.as("guard")])
          .where((eb) => eb.and({ workflow: this.workflow, kind: kind.name }))
          .where(keyInRange({ ...range, after: last?.key ?? range.after }))
          .orderBy("key")
          .limit(size),
      order: "key",
      sizedBy: ["value"],
    });
    for await (const row of rows) {
      this.requireUnmoved(row.guard);
      const record = recordFromRow<Meta>(row);
      if (this.cache.hasRoom) this.cache.remember(kind.name, row.key, record);
      if (record) yield record;
    }
    // An empty page carries no guard, and may be empty because of another server.
    if (this.guard !== undefined)
      await this.source.record({ workflow: this.workflow, kind: "", key: "", guard: this.guard });
  }

  async *links(topic: string, range: KeyRange = {}): AsyncIterable<LinkEntry> {
    const cached = this.cache.topic(topic) ?? (await this.extendTopic(topic, undefined, LINK_PAGE));
    if (cached.through === undefined) {
      for (const link of cached.first) if (inRange(link.entry, range)) yield link;
      return;
    }
    let size = LINK_PAGE;
    let page: readonly LinkEntry[];
    if (range.after !== undefined) page = await this.loadLinks(topic, range, size);
    else if (range.prefix) page = await this.firstPage(topic, cached, range.prefix);
    else {
      for (const link of cached.first) yield link;
      page = (await this.extendTopic(topic, cached, (size *= 4))).first.slice(cached.first.length);
    }
    for (;;) {
      for (const link of page) yield link;
      if (page.length < size) return;
      size = Math.min(size * 4, LARGEST_LINK_PAGE);
      page = await this.loadLinks(topic, { ...range, after: page.at(-1)?.entry }, size);
    }
  }

  mayHaveLinks(topic: string): boolean {
    const cached = this.cache.topic(topic);
    return !cached || cached.first.length > 0 || cached.through !== undefined;
  }

  revisions<Meta>(kind: RecordKind<Meta>, key: string, range: SeqRange): AsyncIterable<Revision<Meta>> {
    return this.at(this.seq).revisions(kind, key, range);
  }

  async *changesAfter(seq: number): AsyncIterable<ChangedKey> {
    const entries = pagedRows<Pick<AuditRow, "seq" | "changes">>(this.source.session, {
      page: (last, size) =>
        this.source.session.kysely
          .selectFrom("audit")
          .select(["seq", "changes"])
          .where("workflow", "=", this.workflow)
          .where((eb) => eb.between("seq", (last?.seq ?? seq) + 1, this.seq))
          .orderBy("seq")
          .limit(size),
      order: "seq",
      sizedBy: ["changes"],
    });
    for await (const entry of entries)
      for (const [kind, key] of listedChanges(entry)) yield { seq: entry.seq, kind, key };
  }

  at(seq: number): Records {
    return new PastRecords(this.source, this.workflow, seq);
  }

  private async extendTopic(
    topic: string,
    known: CachedTopic | undefined,
    size: number,
  ): Promise<CachedTopic> {
    const page = await this.loadLinks(topic, { after: known?.through }, size);
    return this.cache.extendTopic(topic, known, page, page.length < size);
  }

  private async firstPage(topic: string, { pages }: CachedTopic, prefix: string): Promise<LinkEntry[]> {
    let page = pages.get(prefix);
    if (!page) {
      page = await this.loadLinks(topic, { prefix }, LINK_PAGE);
      pages.set(prefix, page);
      this.cache.countLinks(page);
    }
    return page;
  }

  private async loadLinks(topic: string, range: KeyRange, size: number): Promise<LinkEntry[]> {
    // Raw: hot (see `Session.query`).
    const [row] = await this.source.session.query<{ guard: number | null; entries: string[] }>(
      `SELECT (SELECT guard FROM workflows WHERE pk = $2) AS guard, to_json(ARRAY(
         SELECT entry FROM links WHERE workflow = $2 AND topic = $3 AND entry >= $4
           AND ($5::text IS NULL OR entry > $5) AND ($6::text IS NULL OR entry < $6) ORDER BY entry LIMIT $1
       )) AS entries`,
      [size, this.workflow, topic, range.prefix ?? "", range.after ?? null, prefixEnd(range.prefix)],
    );
    this.requireUnmoved(row?.guard);
    return row?.entries.map(parseLinkEntry) ?? [];
  }

  private requireUnmoved(guard: number | null | undefined): void {
    if (this.guard !== undefined && guard !== this.guard) throw new HeadMoved();
  }
}
