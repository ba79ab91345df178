import { findAccess, workflowNotFound } from "../kernel/access/access.js";
import { type Actor, systemActor } from "../kernel/access/actor.js";
import { type StoredEntry, auditEntries } from "../store/audit/entries.js";
import { Batcher } from "../store/batcher.js";
import { Shared } from "../store/feed/shared.js";
import type { Head } from "../store/reading/head.js";
import type { Reading, Store } from "../store/store.js";
import { type AuditEntryView, presentEntry } from "./audit-entry.js";
import { touchesPrefix } from "./audit.js";

const STRETCH_ENTRIES = 512;
const STRETCH_BYTES = 512 * 1024;
const CATCHING_UP_TOGETHER = 16;

export interface Position {
  readonly actor: Actor;
  readonly after: number;
  readonly prefix?: string | undefined;
}

/** A bounded piece of the log. Readers with equal rights and position are given the same object. */
export interface Stretch {
  readonly entries: readonly AuditEntryView[];
  /** Where to go on from. */
  readonly through: number;
  readonly reachesHead: boolean;
}

/** Reads on in audit logs for all of a server's watchers. Those who ask together share every query. */
export class Tails {
  private readonly batchers = new Shared<Batcher<Position, Stretch | undefined>>();

  constructor(private readonly store: Store) {}

  /** Readers who are `behind` queue apart, so that they do not delay those at the head. */
  async read(workflow: Head, position: Position, behind = false): Promise<Stretch> {
    const create = () => ({
      value: new Batcher((positions: Position[]) => this.readTogether(workflow, positions), {
        inFlight: 1,
        maxWeight: behind ? CATCHING_UP_TOGETHER : Infinity,
      }),
    });
    const key = `${workflow.pk}/${String(behind)}`;
    const stretch = await this.batchers.use(key, create, (batcher) => batcher.submit(position));
    if (!stretch) throw workflowNotFound(workflow.id);
    return stretch;
  }

  private readTogether({ project, id, pk }: Head, positions: Position[]): Promise<(Stretch | undefined)[]> {
    const reader = { actor: systemActor(project), workflow: id, requestId: "watch" };
    return this.store.readPinned(reader, async (reading) => {
      // Purged, and its id used again.
      if (reading.head.pk !== pk) return [];
      const loaded = await loadAfterEach(reading, positions);
      const stretches = new Map<string, Promise<Stretch | undefined>>();
      const share = (position: Position): Promise<Stretch | undefined> => {
        const { actor, after, prefix } = position;
        const key = JSON.stringify([actor.agent, actor.actedBy, actor.admin, after, prefix]);
        const stretch = stretches.get(key) ?? present(reading, loaded.get(after) ?? [], position);
        stretches.set(key, stretch);
        return stretch;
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
  const before = Math.min(head.seq, after + STRETCH_ENTRIES) + 1;
  for await (const entry of auditEntries(session, head.pk, { after, before })) {
    entries.push(entry);
    bytes += entry.row.bytes;
    if (bytes >= STRETCH_BYTES) break;
  }
  return entries;
}

async function present(
  { state, head }: Reading,
  stored: readonly StoredEntry[],
  { actor, after, prefix }: Position,
): Promise<Stretch | undefined> {
  const access = await findAccess(state, actor);
  if (!access) return undefined;
  const entries = await Promise.all(stored.map((entry) => presentEntry(entry, { access, state })));
  const through = entries.at(-1)?.seq ?? after;
  return {
    entries: entries.filter((entry) => touchesPrefix(entry, prefix)),
    through,
    reachesHead: entries.length === 0 || through >= head.seq,
  };
}

const tailsByStore = new WeakMap<Store, Tails>();

export function tailsOf(store: Store): Tails {
  const tails = tailsByStore.get(store) ?? new Tails(store);
  tailsByStore.set(store, tails);
  return tails;
}
