import { type Json, isContainer, setMember } from "../../../kernel/json/value.js";

// Receipts store spans, so a change to how a value's text is laid out would shift what old receipts show.

/**
 * A part of a value's text, without `end`. That text is the value's strings, numbers and other leaves in their order,
 * with one character between them. So in a plain string these are its own offsets.
 */
export type Span = readonly [start: number, end: number];

export interface Piece {
  readonly start: number;
  readonly end: number;
  /** With the names of its members, to be analysed. */
  readonly text: string;
  /** Short members at the top, such as a chat item's role: they say what the other pieces are part of. */
  readonly isLabel: boolean;
  /** It holds the id, name, type or status of a tool call or result. */
  readonly namesCall: boolean;
  /** It holds only a chat item's role, or a part's type `text`, which say nothing alone. */
  readonly isFraming: boolean;
}

/** A long sentence. */
export const LONGEST_PASSAGE = 150;
/** Less than this says nothing alone, and joins what follows. */
const SHORTEST_PASSAGE = 8;
const LONGEST_UNBROKEN = 1000;
const LABEL_CHARACTERS = 160;

const CALL_NAMING = /^(?:type|status|is_?error)$|(?:id|name)$/i;

interface Leaf extends Pick<Piece, "namesCall" | "isFraming"> {
  readonly text: string;
  readonly key: string;
  readonly depth: number;
  /** It is the first of an object or array that is in an array. */
  readonly beginsRecord: boolean;
}

/** Sentences of long strings, and runs of short leaves. `calls` are the value's tool calls and results. */
export function* piecesOf(value: Json, calls?: ReadonlySet<unknown>): Iterable<Piece> {
  let run: Piece | undefined;
  let [at, labelled] = [0, 0];
  for (const { text, key, depth, beginsRecord, namesCall, isFraming } of leavesOf(value, calls)) {
    const named = `${key.slice(0, LONGEST_PASSAGE)}${key && ": "}`;
    const size = named.length + text.length;
    const isLong = text.length > LONGEST_PASSAGE;
    const isLabel = depth === 1 && key !== "" && labelled + size <= LABEL_CHARACTERS;
    if (isLabel) labelled += size;
    const room = beginsRecord ? SHORTEST_PASSAGE : LONGEST_PASSAGE - size;
    if (run && (isLong || run.isLabel !== isLabel || run.text.length > room)) {
      yield run;
      run = undefined;
    }
    if (isLong) {
      for (const [start, end] of sentencesOf(text)) {
        const sentence = `${named}${text.slice(start, end)}\n`;
        yield { start: at + start, end: at + end, text: sentence, isLabel, namesCall, isFraming: false };
      }
    } else {
      const start = run?.start ?? at;
      run = {
        start,
        end: at + Math.max(text.length, 1),
        text: `${run?.text ?? ""}${named}${text}\n`,
        isLabel,
        namesCall: namesCall || run?.namesCall === true,
        isFraming: isFraming && run?.isFraming !== false,
      };
    }
    at += text.length + 1;
  }
  if (run) yield run;
}

function leavesOf(root: Json, calls: ReadonlySet<unknown> | undefined): Leaf[] {
  const leaves: Leaf[] = [];
  let beginsRecord = false;
  const visit = (value: Json, key: string, depth: number, own = "", inCall = false): void => {
    const text = leafText(value);
    if (text !== undefined) {
      const namesCall = inCall && CALL_NAMING.test(own);
      const isFraming = own === "role" ? depth === 1 : own === "type" && text.endsWith("text");
      leaves.push({ text, key, depth, beginsRecord, namesCall, isFraming });
      beginsRecord = false;
    } else if (Array.isArray(value)) {
      for (const [index, element] of value.entries()) {
        beginsRecord ||= isContainer(element);
        visit(element, index === 0 ? key : "", depth + 1);
      }
    } else {
      for (const [index, [name, member]] of Object.entries(value as object).entries())
        visit(
          member as Json,
          index === 0 && key ? `${key} ${name}` : name,
          depth + 1,
          name,
          calls?.has(value),
        );
    }
  };
  visit(root, "", 0);
  return leaves;
}

/** Undefined for an object or array that holds something. */
function leafText(value: Json): string | undefined {
  if (!isContainer(value)) return String(value);
  return (Array.isArray(value) ? value : Object.keys(value)).length === 0 ? "" : undefined;
}

// A full stop after an initial or a title, or before a small letter, ends no sentence.
const SENTENCE_END =
  /[\n\r\u2028\u2029]|[。！？；।؟][”’」』）]?|(?<!(?<!\p{L})\p{Lu}\p{Ll}?)[.!?]["'”’)\]]?(?= +[^\p{Ll} ])/gu;
/** Where to cut a long sentence, best first: after a clause, outside a name, between words. */
const CUTS = [/^.*(?:[,;:|)\]] |[，、：])/su, /^.* (?=\p{Ll})/su, /^.*\s/su];

function* sentencesOf(text: string): Iterable<Span> {
  const space = /\s*/y;
  for (let start = 0; ;) {
    space.lastIndex = start;
    start += space.exec(text)?.[0].length ?? 0;
    if (start >= text.length) return;
    const end = start + lengthOfFirstPassage(text.slice(start, start + LONGEST_UNBROKEN));
    yield [start, start + text.slice(start, end).trimEnd().length];
    start = end;
  }
}

function lengthOfFirstPassage(text: string): number {
  const window = text.slice(0, LONGEST_PASSAGE);
  SENTENCE_END.lastIndex = SHORTEST_PASSAGE;
  if (SENTENCE_END.test(window)) return SENTENCE_END.lastIndex;
  if (text.length <= LONGEST_PASSAGE) return text.length;
  for (const cut of CUTS) {
    const length = cut.exec(window)?.[0].length ?? 0;
    if (length > SHORTEST_PASSAGE) return length;
  }
  // Half a URL is of no use.
  const rest = /^[!-~]*/.exec(text.slice(LONGEST_PASSAGE))?.[0].length ?? 0;
  if (rest > 0 && LONGEST_PASSAGE + rest < LONGEST_UNBROKEN) return LONGEST_PASSAGE + rest;
  return /\p{Cs}$/u.test(window) ? LONGEST_PASSAGE - 1 : LONGEST_PASSAGE;
}

/** The value with only what lies in these rising spans. A string that is cut becomes the array of its passages. */
export function excerptOf(root: Json, spans: readonly Span[]): Json {
  let [at, next] = [0, 0];
  const cut = (value: Json): Json | undefined => {
    if (next === spans.length) return undefined;
    const text = leafText(value);
    if (text !== undefined) return cutLeaf(value, text);
    if (Array.isArray(value)) {
      const elements = value.map(cut).filter((element) => element !== undefined);
      return elements.length > 0 ? elements : undefined;
    }
    let members: Record<string, Json> | undefined;
    for (const [name, member] of Object.entries(value as object)) {
      const kept = cut(member as Json);
      if (kept !== undefined) setMember((members ??= {}), name, kept);
    }
    return members;
  };
  const cutLeaf = (value: Json, text: string): Json | undefined => {
    const start = at;
    at += text.length + 1;
    const passages: string[] = [];
    for (let span = spans[next]; span && span[0] < at; span = spans[++next]) {
      passages.push(text.slice(Math.max(span[0] - start, 0), span[1] - start));
      if (span[1] > at) break;
    }
    if (passages.length === 0) return undefined;
    return passages[0] === text || typeof value !== "string" ? value : passages;
  };
  return cut(root) ?? [];
}
