import { chunksIn } from "../../../kernel/fields/list.js";
import { Field } from "../../../kernel/fields/records.js";
import type { Json } from "../../../kernel/json/index.js";
import type { PastRecords } from "../../../store/reading/past-records.js";
import type { Entry } from "../entry.js";
import type { Layout } from "../layout.js";
import { type ItemPlace, type ListInView, itemEntry, itemsIn, summaryEntry } from "../lists.js";
import { CallGroups } from "../tool-calls.js";
import type { Analysis } from "./analyse.js";
import type { Analyses, Work } from "./analyses.js";
import type { Source } from "./choose.js";

/** A workflow's history, which needs no transaction: a long analysis must not hold a connection. */
export interface History {
  /** Names the workflow in the cache. */
  readonly workflow: string;
  readonly reader: string;
  readonly state: PastRecords;
  readonly analyses: Analyses;
}

export interface EntrySource extends Source {
  /** An item's is loaded only if it is chosen. */
  entry?: Entry | undefined;
  parsed?: Json;
  readonly item?: { readonly heading: Entry; readonly place: ItemPlace; readonly position: number };
}

/** Analyses what the view lacks and what it shows, as far as the allowance goes. `entries` is in order of need. */
export async function gatherSources(
  layout: Layout,
  entries: readonly Entry[],
  lists: readonly ListInView[],
  { workflow, reader, state, analyses }: History,
  work: Work,
): Promise<{ sources: EntrySource[]; shown: Analysis[] }> {
  const placed = [...layout.placed].flatMap((each) => each.entries);
  const open = lists.filter(({ leftOut, source }) => leftOut > 0 && placed.includes(source.heading));
  const sources: EntrySource[] = [];
  const addEntry = async (entry: Entry): Promise<void> => {
    if (entry.value === undefined || work.characters <= 0) return;
    work.characters -= entry.value.length;
    const analysis = await analyses.ofValue(workflow, entry.value, work);
    sources.push({
      entry,
      analysis,
      age: sources.length + 1,
      isNeeded: isNeeded(entry),
      isOwn: entry.updatedBy === reader,
    });
  };
  const { characters } = work;
  // Lists keep half of the allowance, however large the other entries are.
  const forLists = open.length > 0 ? characters / 2 : 0;
  work.characters -= forLists;
  for (const entry of entries.toSorted((a, b) => Number(isNeeded(b)) - Number(isNeeded(a))))
    await addEntry(entry);
  work.characters = Math.max(work.characters, 0) + forLists;

  // Short lists first, which leave what they do not need. Not by bytes, which hidden text adds to.
  const bySize = open.toSorted((a, b) => a.source.list.count - b.source.list.count);
  for (const [index, { source }] of bySize.entries()) {
    const { heading, list } = source;
    const whole = new Set(placed.flatMap(({ item }) => (item?.heading === heading ? item.position : [])));
    const summary = whole.has(1) ? undefined : await summaryEntry(state, source);
    if (summary) await addEntry(summary);
    const share = { ...work, characters: work.characters / (bySize.length - index) };
    const items = await analyses.ofList(workflow, state, source, share);
    const groups = new CallGroups<EntrySource, number>();
    const first = sources.length;
    items.forEach((item, newer) => {
      const position = list.count - newer;
      work.characters -= item.characters;
      if (whole.has(position)) return;
      const each = {
        analysis: item,
        age: newer + 1,
        isNeeded: isNeeded(heading),
        isOwn: item.updatedBy === reader,
        item: { heading, place: item, position },
      };
      groups.add(each, item.callIds);
      sources.push(each);
    });
    for (const each of sources.slice(first)) if (each.analysis.callIds) each.group = groups.of(each);
  }

  const shown: Analysis[] = [];
  work.characters = characters;
  for (const { value } of placed) {
    if (value === undefined || (work.characters -= value.length) < 0) continue;
    shown.push(await analyses.ofValue(workflow, value, work));
  }
  return { sources, shown };
}

function isNeeded({ section }: Entry): boolean {
  return section !== "state" && section !== "memories";
}

/** An item that was erased meanwhile stays without an entry. */
export async function loadItems(chosen: readonly EntrySource[], { state }: History): Promise<void> {
  for (const heading of new Set(chosen.flatMap(({ item }) => item?.heading ?? []))) {
    const ofList = chosen.filter(({ item }) => item?.heading === heading);
    const seqs = [...new Set(ofList.flatMap(({ item }) => item?.place.version ?? []))];
    const items = new Map<number, ReturnType<typeof itemsIn>>();
    for await (const chunk of chunksIn(state.revisionsAt(Field, heading.name, seqs), false))
      items.set(chunk.seq, itemsIn(chunk, heading.masks));
    for (const source of ofList) {
      if (!source.item) continue;
      const { place, position } = source.item;
      const item = items.get(place.version)?.[place.index];
      source.entry = item && itemEntry(heading, item, position);
    }
  }
}
