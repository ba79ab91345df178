import { LRUCache } from "lru-cache";
import type { KeptHead } from "./kept-head.js";
import type { TaskWrites, Values } from "./task-writes.js";
import type { Step } from "./step.js";
import type { Bases } from "./values.js";

const CACHE_BYTES = 64 * 1024 * 1024;
const HEADS_CHARACTERS = 16 * 1024 * 1024;
const REMEMBERED = 10_000;
const HOLD_MS = 60 * 60 * 1000;

/** What a saver remembers. Threads go by their workflow's id, and checkpoints by that and their address. */
export class SaverMemory {
  /** Each recent thread's last large values, for the next ones to be stored as changes to them. */
  readonly bases = new LRUCache<string, Bases>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (bases) => [...bases.values()].reduce((sum, { bytes }) => sum + bytes.length, 1024),
  });
  readonly heads = new LRUCache<string, KeptHead>({
    maxSize: HEADS_CHARACTERS,
    sizeCalculation: (head) => JSON.stringify(head).length + 1024,
  });
  /** Threads that were seen to exist. If one is gone it was deleted, and only a new run may create it. */
  readonly existed = new LRUCache<string, true>({ max: REMEMBERED });
  /** How many runs found the thread empty, and have yet to put their first checkpoint. */
  readonly beginning = new LRUCache<string, number>({ max: REMEMBERED });
  /** For each thread on which a run may have begun, the highest id of a checkpoint that was seen stored since. */
  readonly highestId = new LRUCache<string, string>({ max: REMEMBERED });
  /** Threads whose spec has been compared with the saver's options since their last run began. */
  readonly specChecked = new LRUCache<string, true>({ max: REMEMBERED });
  /** Channels with owners that were seen written, or were warned of. */
  readonly ownedChecked = new Set<string>();
  /** Checkpoints that were seen stored. */
  readonly steps = new LRUCache<string, Step>({ max: REMEMBERED });
  /** Checkpoints that came too late. Their run still puts the next ones. */
  readonly refused = new LRUCache<string, true>({ max: REMEMBERED });
  /** Writes that came before their checkpoint. They expire, since a run that has failed never puts it. */
  readonly early = new LRUCache<string, { call: TaskWrites; values: Promise<Values> }[]>({
    ttl: HOLD_MS,
    ttlAutopurge: true,
  });
}
