import { type Pointer, perElement, redact } from "../../kernel/access/redaction.js";
import { type Chunk, authorsOf, chunksOf, newestChunksOf } from "../../kernel/fields/list.js";
import type { ListMeta } from "../../kernel/fields/records.js";
import { splitArray } from "../../kernel/json/index.js";
import { contextLimits } from "../../kernel/limits.js";
import { type Records, first } from "../../kernel/state/snapshot.js";
import { withoutBase64 } from "./base64.js";
import { markSuperseded } from "./conventions.js";
import type { Entry } from "./entry.js";
import type { Layout } from "./layout.js";
import type { ContextRequest } from "./request.js";
import { withTheirCalls } from "./tool-calls.js";

/** At first a list takes no more than this part of what is left, so that it does not crowd out what follows. */
export const LIST_SHARE = 1 / 4;
/** Prose has about 4, and indented code not much more. */
const MOST_CHARACTERS_PER_TOKEN = 8;
const MOST_READ_AHEAD = 100;

export interface ListSource {
  /** The list's own line. The reader may read the list, with its `masks`. */
  readonly heading: Entry;
  readonly list: ListMeta;
  /** Only items added after this commit. */
  readonly since: number;
}

/** An item, without its value. `index` is its place among what its commit added. */
export interface ItemPlace {
  readonly version: number;
  readonly index: number;
  readonly updatedBy: string;
}

/** A list in a view. Once its heading is in, it takes its summary and then its items, newest first, as room allows. */
export class ListInView {
  /** How many items the view lacks. */
  leftOut: number;
  private readonly groups: AsyncIterator<readonly Entry[]>;
  /** Read, and neither placed nor skipped. */
  private readonly ahead: (readonly Entry[])[] = [];
  private shown = 0;
  private tokens = 0;
  private skipped = 0;

  constructor(
    state: Records,
    readonly source: ListSource,
    /** The tokens that it may take before everything else is placed. */
    readonly share: number,
  ) {
    this.leftOut = source.list.count;
    const items = entriesNewestFirst(state, source);
    const marked = source.heading.name === "decisions" ? markSuperseded(items) : items;
    this.groups = withTheirCalls(marked)[Symbol.asyncIterator]();
  }

  /** Stops at the first item that would take it past its share, to go on from there later. */
  async fill(layout: Layout): Promise<void> {
    // The first item may take more than the share: a list with none says little.
    while (await this.placeNext(layout, this.shown === 0 ? layout.remaining : this.share - this.tokens));
  }

  /** Takes what room is left, stepping over items that are too large for it. */
  async finish(layout: Layout, fit: ContextRequest["fit"]): Promise<void> {
    if (layout.missed.includes(this.source.heading)) return;
    // What lies past the share would only be counted, to be taken out again for passages.
    const stopsAtShare =
      fit === "passages" && mayCutItems(this.source) && (await this.farExceeds(layout.remaining));
    const hasItsShare = (): boolean =>
      this.tokens > this.share && this.shown > (this.source.list.summary ? 1 : 0);
    while (this.skipped <= contextLimits.omittedShown && !(stopsAtShare && hasItsShare())) {
      if (await this.placeNext(layout, layout.remaining)) continue;
      const tooLarge = this.ahead.shift();
      if (!tooLarge) return void (this.leftOut = this.skipped);
      this.skipped += tooLarge.length;
    }
    this.leftOut = this.source.list.count - this.shown;
  }

  /** Takes its share of room that was freed after it was filled. `state` is read outside the transaction. */
  async refill(layout: Layout, state: Records): Promise<void> {
    const { heading } = this.source;
    const placed = [...layout.placed];
    if (this.leftOut === 0 || !placed.some(({ entries }) => entries[0] === heading)) return;
    const own = placed.filter(({ entries }) => entries[0]?.item?.heading === heading);
    const shown = new Set(own.map(({ entries }) => entries[0]?.item?.position));
    let share = own.reduce((left, { tokens }) => left - tokens, Math.floor(layout.remaining * LIST_SHARE));
    for await (const group of withTheirCalls(entriesNewestFirst(state, this.source))) {
      if (shown.has(group[0]?.item?.position)) continue;
      const added = await layout.add(group, this.endsWith(group) ? layout.remaining : share);
      if (added) {
        share -= added.tokens;
        this.leftOut -= group.length;
      } else if (group[0]?.part !== SUMMARY) return;
    }
  }

  endsWith(entries: readonly Entry[]): boolean {
    const { heading, list } = this.source;
    return entries.some(({ item }) => item?.heading === heading && item.position === list.count);
  }

  private async placeNext(layout: Layout, most: number): Promise<boolean> {
    const next = await this.peek(0);
    const placed = next && (await layout.add(next, most));
    if (!placed) return false;
    this.ahead.shift();
    this.shown += next.length;
    this.tokens += placed.tokens;
    return true;
  }

  private async farExceeds(tokens: number): Promise<boolean> {
    let characters = 0;
    for (let index = 0, group; index < MOST_READ_AHEAD && (group = await this.peek(index)); index++) {
      for (const { value = "" } of group) characters += value.length;
      if (characters > tokens * MOST_CHARACTERS_PER_TOKEN) return true;
    }
    return false;
  }

  private async peek(index: number): Promise<readonly Entry[] | undefined> {
    if (index === this.ahead.length) {
      const step = await this.groups.next();
      if (!step.done) this.ahead.push(step.value);
    }
    return this.ahead[index];
  }
}

/** Part of a decision could hide that it is superseded. */
export function mayCutItems({ heading }: ListSource): boolean {
  return heading.name !== "decisions";
}

/** A restore brings back old items, which are news to the reader however long ago they were added. */
export function newsSince(list: ListMeta, since: number): number {
  return list.epoch > since && list.epoch !== list.summary?.seq ? 0 : since;
}

/** The summary, then the items from the last one back. */
export async function* entriesNewestFirst(state: Records, source: ListSource): AsyncIterable<Entry> {
  const { heading, list, since } = source;
  const summary = await summaryEntry(state, source);
  if (summary) yield summary;
  let position = list.count;
  for await (const chunk of newestChunksOf(state, heading.name, list, since))
    for (const item of itemsIn(chunk, heading.masks).reverse()) yield itemEntry(heading, item, position--);
}

export async function summaryEntry(state: Records, { heading, list, since }: ListSource) {
  if (!list.summary || list.summary.seq <= since) return undefined;
  const chunk = await first(chunksOf(state, heading.name, list));
  const [item] = chunk ? itemsIn(chunk, heading.masks) : [];
  return item && { ...itemEntry(heading, item, 1), part: SUMMARY };
}

export const SUMMARY = "summary of earlier items";

export function itemsIn(chunk: Chunk, masks: readonly Pointer[] = []): (ItemPlace & { value: string })[] {
  const values = splitArray(redact(chunk.added, perElement(masks)));
  const authors = authorsOf(chunk, values.length);
  const version = chunk.seq;
  return values.map((value, index) => ({ version, index, updatedBy: authors[index] ?? chunk.agent, value }));
}

/** `position` counts from 1. */
export function itemEntry(heading: Entry, item: ItemPlace & { value: string }, position: number): Entry {
  const { section, name, order = [] } = heading;
  const { version, index, updatedBy } = item;
  const value = withoutBase64(item.value);
  const entry: Entry = { section, kind: "item", name, part: `item ${position}`, version, updatedBy, value };
  return { ...entry, item: { heading, position, index }, order: [...order, position] };
}
