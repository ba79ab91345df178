import { secondsAfter } from "../schemas.js";
import { type RecordKind, splitKey } from "../state/records.js";

/** A range of commits, both ends included. */
export type Span = readonly [from: number, to: number];

/**
 * A list is never stored whole. Its items are what the field's revisions `added` within `spans`, in order, so the
 * record at any version describes the list as it was then, and an append costs only its items.
 */
export interface ListMeta {
  readonly spans: readonly Span[];
  readonly count: number;
  readonly bytes: number;
  /** The commit since which items have only come at the end and gone from the start, under one `identity`. */
  readonly epoch: number;
  /** How `union` tells items apart: the name of a member, or true for the whole item. */
  readonly identity?: string | true | undefined;
  readonly itemTtlSeconds?: number | undefined;
  /** When the first item was added. */
  readonly oldestAt?: number | undefined;
  /** Set if the first item is a summary. It then has the first span to itself. */
  readonly summary?: SummaryMeta | undefined;
}

export interface SummaryMeta {
  /** The commit that wrote it. */
  readonly seq: number;
  /** It stands for `count` items, the last of which was added by `throughSeq`, at the time `at`. */
  readonly throughSeq: number;
  readonly count: number;
  readonly at: number;
}

export interface FieldMeta {
  readonly expiresAt?: number | undefined;
  readonly list?: ListMeta | undefined;
  /** Of the write that left the value, under `onConflict: "priority"`. */
  readonly priority?: number | undefined;
  /** Where a fork or a migration stored a list whole: who wrote its `added`, in runs. */
  readonly authors?: readonly (readonly [agent: string, items: number])[] | undefined;
}

export const Field: RecordKind<FieldMeta> = {
  name: "field",
  keep: "both",
  dueAt({ meta: { expiresAt, list } }) {
    if (list?.itemTtlSeconds === undefined || list.oldestAt === undefined) return expiresAt;
    return Math.min(expiresAt ?? Infinity, secondsAfter(list.oldestAt, list.itemTtlSeconds));
  },
};

/**
 * A value meant for, or taken from, a field and held elsewhere, as in a proposal. Its key starts with the field's
 * path (`joinKey(path, …)`), so that erasing the field reaches it.
 */
export const FieldCopy: RecordKind<Record<string, never>> = { name: "field-copy", keep: "both" };

/**
 * Keyed by path: the commit that wrote it erased the field's earlier values. `wasSet`: it had one then.
 * With `beforeSeq` it erased only those before that commit, which moved them away.
 */
export const Erasure: RecordKind<{ wasSet: boolean; beforeSeq?: number | undefined }> = {
  name: "erasure",
  keep: "both",
};

/** The field whose values a record holds, if any. */
export function heldPath(kind: string, key: string): string | undefined {
  if (kind === Field.name) return key;
  return kind === FieldCopy.name ? splitKey(key)[0] : undefined;
}
