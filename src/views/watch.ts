import { findAccess, workflowNotFound } from "../kernel/access/access.js";
import { type Actor, systemActor } from "../kernel/access/actor.js";
import { type StoredEntry, auditEntries } from "../store/audit/entries.js";
import { Batcher } from "../store/batcher.js";
import { Shared } from "../store/feed/shared.js";
import type { Head } from "../store/reading/head.js";
import type { Reading, Store } from "../store/store.js";
import { type AuditEntryView, presentEntry } from "./audit-entry.js";
import { touchesPrefix } from "./audit.js";

const PAGE_ENTRIES = 512;
const PAGE_BYTES = 512 * 1024;
const CATCHING_UP_TOGETHER = 16;

export interface Position {
  readonly actor: Actor;
  readonly after: number;
  readonly prefix?: string | undefined;
}

/** A bounded piece of the log. Readers with equal rights and position are given the same object. */
export interface LogPage {
  readonly entries: readonly AuditEntryView[];
  /** Where to go on from. */
  readonly through: number;
  readonly reachesHead: boolean;
  /** The log ends before the position, as when a failover has lost commits. */
  readonly isPastHead: boolean;
}

/** Reads on in audit logs for all of a server's watchers. Those who ask together share every query. */
export class LogReader {
  private readonly batchers = new Shared<Batcher<Position, LogPage | undefined>>();

  constructor(private readonly store: Store) {}

  /** Readers who are `behind` queue apart, so that they do not delay those at the head. */
  async read(workflow: Head, position: Position, behind = false): Promise<LogPage> {
    const create = () => ({
      value: new Batcher((positions: Position[]) => this.readTogether(workflow, positions), {
        inFlight: 1,
        maxWeight: behind ? CATCHING_UP_TOGETHER : Infinity,
      }),
    });
    const key = `${workflow.pk}/${String(behind)}`;
    const page = await this.batchers.use(key, create, (batcher) => batcher.submit(position));
    if (!page) throw workflowNotFound(workflow.id);
    return page;
  }

  private readTogether({ project, id, pk }: Head, positions: Position[]): Promise<(LogPage | undefined)[]> {
    const reader = { actor: systemActor(project), workflow: id, requestId: "watch" };
    return this.store.readPinned(reader, async (reading) => {
      // Purged, and its id used again.
      if (reading.head.pk !== pk) return [];
      const loaded = await loadAfterEach(reading, positions);
      const pages = new Map<string, Promise<LogPage | undefined>>();
      const share = (position: Position): Promise<LogPage | undefined> => {
        const { actor, after, prefix } = position;
        const key = JSON.stringify([actor.agent, actor.actedBy, actor.admin, after, prefix]);
        const page = pages.get(key) ?? present(reading, loaded.get(after) ?? [], position);
        pages.set(key, page);
        return page;
      };
      return Promise.all(positions.map(share));
    });
  }
}

/** A position inside what was loaded for an earlier one is served from that. */
async function loadAfterEach(reading: Reading, positions: Position[]): Promise<Map<number, StoredEntry[]>> {
  const loaded = new Map<number, StoredEntry[]>();
  let entries: StoredEntry[] = [];
  for (const after of [...new Set(positions.map((position) => position.after))].sort((a, b) => a - b)) {
    entries = entries.filter(({ row }) => row.seq > after);
    if (entries.length === 0 && after < reading.head.seq) entries = await loadAfter(reading, after);
    loaded.set(after, entries);
  }
  return loaded;
}

async function loadAfter({ session, head }: Reading, after: number): Promise<StoredEntry[]> {
  const entries: StoredEntry[] = [];
  let bytes = 0;
  const before = Math.min(head.seq, after + PAGE_ENTRIES) + 1;
  for await (const entry of auditEntries(session, head.pk, { after, before })) {
    entries.push(entry);
    bytes += entry.row.bytes;
    if (bytes >= PAGE_BYTES) break;
  }
  return entries;
}

async function present(
  { state, head }: Reading,
  stored: readonly StoredEntry[],
  { actor, after, prefix }: Position,
): Promise<LogPage | undefined> {
  const access = await findAccess(state, actor);
  if (!access) return undefined;
  const entries = await Promise.all(stored.map((entry) => presentEntry(entry, { access, state })));
  const through = entries.at(-1)?.seq ?? after;
  return {
    entries: entries.filter((entry) => touchesPrefix(entry, prefix)),
    through,
    reachesHead: entries.length === 0 || through >= head.seq,
    isPastHead: after > head.seq,
  };
}

const readersByStore = new WeakMap<Store, LogReader>();

export function logReaderOf(store: Store): LogReader {
  const reader = readersByStore.get(store) ?? new LogReader(store);
  readersByStore.set(store, reader);
  return reader;
}
