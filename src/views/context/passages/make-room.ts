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

/** Takes the least needed whole entries out of a full view, so that they compete as passages. Gives those. */
export function makeRoom(layout: Layout, incomplete: readonly ListInView[]): Entry[] {
  const removed: Entry[] = [];
  const remove = (placed: Placed): void => {
    layout.remove(placed);
    removed.unshift(...placed.entries);
  };
  const movable = [...layout.placed].filter(({ entries }) =>
    entries.every((entry) => mayBeCut(entry) && entry.part !== SUMMARY),
  );
  const kept = new Set<Placed>();
  for (const { source, share } of incomplete) {
    let tokens = 0;
    for (const placed of movable.filter(({ entries }) => entries[0]?.item?.heading === source.heading)) {
      const isNewest = placed.entries.some(({ item }) => item?.position === source.list.count);
      tokens += placed.tokens;
      if (isNewest && !placed.followsMiss) kept.add(placed);
      else if (tokens > share) remove(placed);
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
    // One that reaches back into the other share stays, unless something more needed is missing.
    const freed = placed.followsMiss ? 0 : placed.tokens;
    if (layout.remaining + freed < wanted && !kept.has(placed)) remove(placed);
  }
  return removed;
}
