import { diffArrays } from "diff";
import { counted, indentedJson, shortened } from "./format.js";

const MOST_EDITS = 500;
const CONTEXT_LINES = 2;
const LEAST_FOLDED_LINES = 8;
const CONTEXT_CHARACTERS = 60;
const LONG_LINE = 5 * CONTEXT_CHARACTERS;

/** The same line of two values, or the lines that took each other's place. One side may have none. */
export interface Row {
  readonly kind: "same" | "changed" | "folded";
  readonly before: string | undefined;
  readonly after: string | undefined;
}

function commonStart<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length += 1;
  return length;
}

/** How many items two lists share at the start and, beyond those, at the end. */
function commonEnds<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): [head: number, tail: number] {
  const head = commonStart(a, b);
  let tail = 0;
  while (head + tail < Math.min(a.length, b.length) && a[a.length - 1 - tail] === b[b.length - 1 - tail])
    tail += 1;
  return [head, tail];
}

/** Stretches that are the same and that differ, by turns, each as its number of lines on both sides. */
function stretches(old: string[], fresh: string[]): [kind: Row["kind"], before: number, after: number][] {
  const changes = diffArrays(old, fresh, { maxEditLength: MOST_EDITS });
  if (!changes) {
    const [head, tail] = commonEnds(old, fresh);
    const middle = (lines: string[]): number => lines.length - head - tail;
    return [
      ["same", head, head],
      ["changed", middle(old), middle(fresh)],
      ["same", tail, tail],
    ];
  }
  const found: ReturnType<typeof stretches> = [];
  for (const { added, removed, count } of changes) {
    const last = found.at(-1);
    if (added && last?.[0] === "changed") last[2] += count;
    else found.push([added || removed ? "changed" : "same", added ? 0 : count, removed ? 0 : count]);
  }
  return found;
}

export function diffRows(before: unknown, after: unknown): Row[] {
  const linesOf = (value: unknown): string[] => (value === undefined ? [] : indentedJson(value).split("\n"));
  const withoutComma = (line: string): string => line.replace(/,$/, "");
  const [old, fresh] = [linesOf(before), linesOf(after)];
  let [oldIndex, freshIndex] = [0, 0];
  return stretches(old.map(withoutComma), fresh.map(withoutComma)).flatMap(([kind, left, right]) =>
    Array.from({ length: Math.max(left, right) }, (_, index) => ({
      kind,
      before: index < left ? old[oldIndex++] : undefined,
      after: index < right ? fresh[freshIndex++] : undefined,
    })),
  );
}

/** The changed rows, their neighbours, and the lines that open the objects around them. */
function rowsToKeep(rows: readonly Row[]): Set<number> {
  const kept = new Set<number>();
  let depth = 0;
  for (const [index, { kind, before, after }] of [...rows.entries()].reverse()) {
    const indent = (after ?? before ?? "").search(/\S/);
    if (kind === "changed")
      for (let near = index - CONTEXT_LINES; near <= index + CONTEXT_LINES; near += 1) kept.add(near);
    else if (indent < depth) kept.add(index);
    else continue;
    depth = indent;
  }
  return kept;
}

/** A long text is one line, so what its two versions share is cut from it. */
function withLongLinesCut(row: Row): Row {
  const { kind, before, after } = row;
  if (before === undefined || after === undefined || Math.max(before.length, after.length) <= LONG_LINE)
    return row;
  if (kind === "same")
    return { kind, before: shortened(before, LONG_LINE), after: shortened(after, LONG_LINE) };
  const [head, tail] = commonEnds(before, after);
  const brief = (text: string): string =>
    text.length <= 2 * CONTEXT_CHARACTERS
      ? text
      : `${text.slice(0, CONTEXT_CHARACTERS)} ⋯ ${text.slice(-CONTEXT_CHARACTERS)}`.toWellFormed();
  const cut = (line: string): string =>
    brief(line.slice(0, head)) + line.slice(head, line.length - tail) + brief(line.slice(line.length - tail));
  return { kind, before: cut(before), after: cut(after) };
}

/** Leaves out only what both values share. Undefined if there is too little of that. */
export function foldedRows(rows: readonly Row[]): Row[] | undefined {
  const kept = rowsToKeep(rows);
  if (kept.size === 0) return undefined;
  const shown: Row[] = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    while (end < rows.length && kept.has(end) === kept.has(start)) end += 1;
    const text = `⋯ ${counted(end - start, "unchanged line")}`;
    if (!kept.has(start) && end - start >= LEAST_FOLDED_LINES)
      shown.push({ kind: "folded", before: text, after: text });
    else for (const row of rows.slice(start, end)) shown.push(withLongLinesCut(row));
  }
  const isCut = (row: Row, index: number): boolean =>
    row.before !== rows[index]?.before || row.after !== rows[index]?.after;
  return shown.some(isCut) ? shown : undefined;
}
