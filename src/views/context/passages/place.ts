import { contextLimits } from "../../../kernel/limits.js";
import { parseJson, stringifyJson } from "../../../kernel/json/index.js";
import type { DraftView } from "../compose.js";
import type { Entry } from "../entry.js";
import type { Layout, Placed } from "../layout.js";
import { mayCutItems } from "../lists.js";
import { type Choice, choosePassages } from "./choose.js";
import { isLong, isLongValue, makeRoom, mayBeCut } from "./make-room.js";
import { type EntrySource, type History, gatherSources, loadItems } from "./sources.js";
import { type Span, excerptOf } from "./split.js";
import { yieldingWhenBusy } from "../../../store/yielding.js";

const HEADING_SHARE = 1 / 4;
const FITTING_ROUNDS = 5;

/** Trades the least needed whole entries of a full view for passages of all that it lacks. */
export async function addPassages(
  { layout, lists, task }: DraftView,
  query: string | undefined,
  history: History,
): Promise<void> {
  const cuttable = lists.filter(({ source }) => mayCutItems(source));
  const missed = layout.missed.filter(mayBeCut);
  if (cuttable.every(({ leftOut }) => leftOut === 0) && !missed.some(isLong)) return;
  const removed = makeRoom(layout, cuttable);
  if (!(await layout.reserveForPassages())) {
    for (const entry of removed) await layout.add([entry], Infinity);
    return;
  }
  for (const entry of removed) if (!entry.item) layout.miss(entry);
  // Lists that were left out altogether must leave most of the room to their passages.
  const floor = layout.remaining * (1 - HEADING_SHARE);
  for (const list of cuttable) {
    list.leftOut += removed.filter(({ item }) => item?.heading === list.source.heading).length;
    if (layout.missed.includes(list.source.heading))
      await layout.add([list.source.heading], Math.floor(layout.remaining - floor));
  }
  if (removed.some(isLongValue)) for (const list of cuttable) await list.refill(layout, history.state);

  const yieldIfBusy = yieldingWhenBusy();
  const work = { characters: contextLimits.passageCharacters, yieldIfBusy };
  const entries = [...removed.filter(({ item }) => !item), ...missed];
  const { sources, shown } = await gatherSources(layout, entries, cuttable, history, work);
  const choices = await choosePassages({ sources, shown, query, task, room: layout.remaining, yieldIfBusy });
  const chosen = new Set(choices.flatMap(({ passages }) => passages.map(([source]) => source)));
  await loadItems([...chosen], history);
  for (const entry of await fit(layout, choices, yieldIfBusy)) {
    const list = cuttable.find(({ source }) => source.heading === entry.item?.heading);
    if (list) list.leftOut--;
  }
}

/** Places as many of the choices, from the first, as their exact count allows. */
async function fit(
  layout: Layout,
  choices: readonly Choice<EntrySource>[],
  yieldIfBusy: () => Promise<void> | undefined,
): Promise<Entry[]> {
  const lines = new Map<EntrySource, { indexes: Set<number>; placed?: Placed | undefined }>();
  let taken = 0;
  const moveTo = async (target: number): Promise<void> => {
    const changed = new Set<EntrySource>();
    for (const { passages } of choices.slice(Math.min(taken, target), Math.max(taken, target))) {
      for (const [source, index] of passages) {
        const line = lines.get(source) ?? { indexes: new Set() };
        line.indexes[target > taken ? "add" : "delete"](index);
        lines.set(source, line);
        changed.add(source);
      }
    }
    taken = target;
    for (const [source, line] of lines) {
      if (!changed.has(source)) continue;
      if (line.placed) layout.remove(line.placed);
      const entry = entryWith(source, line.indexes);
      line.placed = entry && (await layout.add([entry], Infinity));
      await yieldIfBusy();
    }
  };
  for (let round = 0; round < FITTING_ROUNDS || layout.remaining < 0; round++) {
    let [target, gap] = [taken, layout.remaining];
    for (let next; (next = choices[target]) && next.tokens <= gap; target++) gap -= next.tokens;
    while (gap < 0 && target > 0) gap += choices[--target]?.tokens ?? 0;
    if (target === taken) break;
    await moveTo(target);
  }
  return [...lines.values()].flatMap(({ placed }) => placed?.entries ?? []);
}

function entryWith(source: EntrySource, indexes: ReadonlySet<number>): Entry | undefined {
  const { entry, analysis } = source;
  if (entry?.value === undefined || indexes.size === 0) return undefined;
  if (indexes.size === analysis.passages.length) return entry;
  const spans: Span[] = [];
  analysis.passages.forEach(({ start, end }, index) => {
    if (indexes.has(index))
      spans.push([(indexes.has(index - 1) ? spans.pop()?.[0] : undefined) ?? start, end]);
  });
  return {
    ...entry,
    spans,
    value: stringifyJson(excerptOf((source.parsed ??= parseJson(entry.value)), spans)),
  };
}
