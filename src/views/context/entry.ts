import type { Pointer } from "../../kernel/access/redaction.js";
import type { entryKinds } from "../../store/receipts.js";
import type { Span } from "./passages/split.js";

/** In the order of the text: what changes least comes first, so that prompt caches hit. */
export const sectionTitles = {
  goal: "Goal",
  task: "Task",
  inputs: "Task inputs",
  handoff: "Handoff",
  attempts: "Earlier attempts",
  effects: "Done outside",
  questions: "Questions",
  memories: "Memories",
  decisions: "Decisions",
  state: "State",
  artifacts: "Artifacts",
  proposals: "Proposed, not accepted",
  messages: "Open messages",
} as const;

export type Section = keyof typeof sectionTitles;

/** One line of a view. */
export interface Entry {
  readonly section: Section;
  readonly kind: (typeof entryKinds)[number];
  /** A path, `artifact:NAME`, or an id. */
  readonly name: string;
  /** Which part of it this is, such as `input` or `item 3`. Written by the server, like `note`. */
  readonly part?: string | undefined;
  readonly version: number;
  readonly updatedBy: string;
  readonly stale?: boolean | undefined;
  readonly note?: string | undefined;
  /** JSON text that has passed the read check. */
  readonly value?: string | undefined;
  /** Of a field: the redactions that apply to this reader. */
  readonly masks?: readonly Pointer[] | undefined;
  /** Of an item: its list's line, its place in the list from 1, and its place among what its commit added. */
  readonly item?: { readonly heading: Entry; readonly position: number; readonly index: number } | undefined;
  /** Set if `value` is only these passages. */
  readonly spans?: readonly Span[] | undefined;
  /** Its place in the section. By default, older versions come first. */
  readonly order?: readonly number[] | undefined;
}

/** Quoted unless it is plain, so that a name cannot pass for the rest of its line. */
export function word(name: string): string {
  return /^[\p{L}\p{N}_:./@-]+$/u.test(name) ? name : JSON.stringify(name);
}

/** JSON escapes every other kind of line break already. */
export function oneLine(text: string): string {
  const escaped = text.replace(
    /[\u0085\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `${escaped}\n`;
}

/** Stored text appears only as JSON after the server's own words, so it can never begin a line or end one. */
export function lineOf({ kind, name, part, version, updatedBy, stale, note, value, spans }: Entry): string {
  const label =
    kind === "item" ? `  - ${part ?? "item"}` : `- ${word(name)}${part === undefined ? "" : ` ${part}`}`;
  const marks = [
    `v${version} by ${word(updatedBy)}`,
    stale ? "STALE" : [],
    note ?? [],
    spans ? "partial" : [],
  ]
    .flat()
    .join("; ");
  return oneLine(`${label} (${marks})${value === undefined ? "" : `: ${value}`}`);
}

export function hasPath(kind: Entry["kind"]): boolean {
  return kind === "field" || kind === "item" || kind === "artifact";
}
