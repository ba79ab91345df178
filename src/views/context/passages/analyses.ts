import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { chunksBackFrom } from "../../../kernel/fields/list.js";
import { contextLimits } from "../../../kernel/limits.js";
import type { Records } from "../../../kernel/state/snapshot.js";
import { withoutBase64 } from "../base64.js";
import { type ItemPlace, type ListSource, itemsIn } from "../lists.js";
import { type Analysis, analyse } from "./analyse.js";

export type AnalysedItem = ItemPlace & Analysis & { readonly characters: number };

/** An unbroken run of a list's items, newest first, as the list was at `version`. */
interface AnalysedList {
  readonly version: number;
  readonly items: readonly AnalysedItem[];
  readonly bytes: number;
}

/** One view's allowance of work. */
export interface Work {
  characters: number;
  readonly yieldIfBusy: () => Promise<void> | undefined;
}

/** An item costs at least this much of the allowance, which so bounds the number of items too. */
const LEAST_ITEM_CHARACTERS = 100;

/** Remembers analyses, so that a view reads and analyses only what is new. */
export class Analyses {
  private readonly options = {
    maxSize: contextLimits.passageCacheBytes / 2,
    sizeCalculation: ({ bytes }: { bytes: number }) => bytes + 1000,
    ttl: contextLimits.passageCacheSeconds * 1000,
    updateAgeOnGet: true,
  };
  private readonly values = new LRUCache<string, Analysis>(this.options);
  private readonly lists = new LRUCache<string, AnalysedList>(this.options);
  private readonly turns = new Map<string, Promise<unknown>>();

  dropUnused(): void {
    this.values.purgeStale();
    this.lists.purgeStale();
  }

  ofValue(workflow: string, text: string, work: Work): Promise<Analysis> {
    const key = `${workflow} ${hash("sha256", text, "base64")}`;
    return this.inTurn(key, async () => {
      const analysis = this.values.get(key) ?? (await analyseInTurns(text, work));
      this.values.set(key, analysis);
      return analysis;
    });
  }

  /** The list's items after its summary, newest first, as far back as `since` and the allowance go. */
  ofList(workflow: string, state: Records, source: ListSource, work: Work): Promise<AnalysedItem[]> {
    const { heading, list } = source;
    // Within one epoch, a commit's items never change. Readers with other masks see other text.
    const key = JSON.stringify([workflow, heading.name, list.epoch, heading.masks]);
    return this.inTurn(key, async () => {
      const known = this.lists.get(key);
      const items = await collectItems(state, source, known, work);
      const isNews = !known || known.version < heading.version || known.items.length < items.length;
      if (isNews) {
        const bytes = items.reduce((sum, item) => sum + item.bytes, 0);
        this.lists.set(key, { version: heading.version, items, bytes });
      }
      return items.filter(({ version }) => version > source.since);
    });
  }

  /** Agents that ask at once wait for one analysis. */
  private inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.turns.get(key) ?? Promise.resolve()).then(work, work);
    this.turns.set(key, turn);
    return turn.finally(() => this.turns.get(key) === turn && this.turns.delete(key));
  }
}

/** The same items whatever is `known`, which only saves work. */
async function collectItems(
  state: Records,
  { heading, list }: ListSource,
  known: AnalysedList | undefined,
  work: Work,
): Promise<AnalysedItem[]> {
  const items: AnalysedItem[] = [];
  const count = list.count - (list.summary ? 1 : 0);
  let characters = 0;
  const isFull = (): boolean => items.length === count || characters >= work.characters;
  const take = (item: AnalysedItem): void => {
    items.push(item);
    characters += item.characters;
  };
  const read = async (after: number, last = items.at(-1)): Promise<void> => {
    if (isFull() || after >= heading.version) return;
    const spans = list.spans.flatMap(([from, to], index) =>
      (list.summary && index === 0) || to <= after ? [] : [[Math.max(from, after + 1), to] as const],
    );
    const range = { ...list, spans, summary: undefined };
    for await (const chunk of chunksBackFrom(state, heading.name, range, last?.version)) {
      for (const { value: stored, ...place } of itemsIn(chunk, heading.masks).reverse()) {
        if (place.version === last?.version && place.index >= last.index) continue;
        const value = withoutBase64(stored);
        const analysis = await analyseInTurns(value, work);
        take({ ...place, ...analysis, characters: Math.max(value.length, LEAST_ITEM_CHARACTERS) });
        if (isFull()) return;
      }
    }
  };
  if (known) {
    await read(known.version);
    for (const item of known.items) if (!isFull() && item.version <= heading.version) take(item);
  }
  await read(0);
  return items;
}

async function analyseInTurns(text: string, { yieldIfBusy }: Work): Promise<Analysis> {
  const steps = analyse(text);
  for (let step = steps.next(); ; step = steps.next()) {
    await yieldIfBusy();
    if (step.done) return step.value;
  }
}
