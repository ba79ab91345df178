import type { Entry } from "../entry.js";
import type { Layout, Placed } from "../layout.js";
import { type ListInView, SUMMARY } from "../lists.js";
import { LONGEST_PASSAGE } from "./split.js";

/** Of the room that was left for the entries that give way. */
const PASSAGE_SHARE = 1 / 2;
const SHARE_BESIDE_SHORT_ENTRIES = 1 / 4;

/** Part of a decision could hide that it is superseded, and part of a proposal or effect what it does. */
export function mayBeCut({ kind, section, name, value }: Entry): boolean {
  const isDecision = section === "decisions" || name === "decisions";
  return value !== undefined && !isDecision && ["field", "item", "task", "message", "memory"].includes(kind);
}

export const isLong = ({ value = "" }: Entry): boolean => value.length > LONGEST_PASSAGE;

/** A value of its own that can give passages. */
export const isLongValue = (entry: Entry): boolean => !entry.item && isLong(entry);

/** Takes the least needed whole entries out of a full view, so that they compete as passages. Gives those. */
export function makeRoom(layout: Layout, lists: readonly ListInView[]): Entry[] {
  const removed: Entry[] = [];
  const movable = [...layout.placed].filter(({ entries }) =>
    entries.every((entry) => mayBeCut(entry) && entry.part !== SUMMARY),
  );
  const remove = (placed: Placed): void => {
    // A list's last item is often the question to be answered.
    if (lists.some((list) => list.endsWith(placed.entries))) return;
    layout.remove(placed);
    removed.unshift(...placed.entries);
  };
  for (const { source, share } of lists.filter(({ leftOut }) => leftOut > 0)) {
    let tokens = 0;
    for (const placed of movable.filter(({ entries }) => entries[0]?.item?.heading === source.heading)) {
      tokens += placed.tokens;
      if (tokens > share) remove(placed);
    }
  }
  const givingWay = movable.filter(
    (placed) => placed.followsMiss || ["state", "memories"].includes(placed.entries[0]?.section ?? ""),
  );
  const staying = givingWay.filter((placed) => layout.placed.has(placed));
  const room = staying.reduce((sum, { tokens }) => sum + tokens, layout.remaining);
  for (const placed of staying.reverse()) {
    const isShort = !placed.followsMiss && !placed.entries.some(isLong);
    const wanted = room * (isShort ? SHARE_BESIDE_SHORT_ENTRIES : PASSAGE_SHARE);
    // One that reaches back into the other share stays, unless something more needed is missing or it could fill the view.
    const freed = placed.followsMiss || placed.entries.some(isLongValue) ? 0 : placed.tokens;
    if (layout.remaining + freed < wanted) remove(placed);
  }
  return removed;
}
