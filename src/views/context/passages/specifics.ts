import { ENGLISH, GERMAN } from "../../search/languages.js";
import { tokensOf } from "../../search/words.js";

/** What a reader could not make up, and how sure each kind is to be such a thing, from 1 to 8. */
const WEIGHTS = { exact: 8, name: 4, pairOfNames: 4, firstWord: 2, characterPair: 1 } as const;

const UNCASED = String.raw`\p{Lo}\p{Lm}`;
const WORD = String.raw`[\p{Lu}\p{Ll}\p{N}][\p{Lu}\p{Ll}\p{N}\p{M}]*`;
const CANDIDATES = new RegExp(
  String.raw`(https?://[^\s"'<>()[\]\\${UNCASED}]+)|([${UNCASED}][${UNCASED}\p{M}]*)|${WORD}(?:(?:[-_./@]|(?<=\d)[,:](?=\d))${WORD})*`,
  "gu",
);
/** A number, a code, a path, an address or a name in a program. */
const EXACT = /[\p{N}_./@]|\p{Ll}\p{Lu}/u;

/** Before a word that is capitalised for its place alone. */
const LINE_START = /(?<=(?:^|\n|[.!?] )[^\p{L}\p{N}\n]{0,40})/uy;
/** After the name of a member, in JSON that is quoted in a text. It says what a value is, and is none itself. */
const KEY_END = /\\*":/y;

function standsAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** The URLs, numbers, identifiers and names in a text, each with its weight. */
export function specificsOf(text: string): Map<string, number> {
  const found = new Map<string, number>();
  const add = (specific: string, weight: number): unknown =>
    found.set(specific, Math.max(found.get(specific) ?? 0, weight));
  let last: { name: string; end: number } | undefined;
  for (const { 0: written, 1: url, 2: uncased, index } of text.matchAll(CANDIDATES)) {
    if (standsAt(KEY_END, text, index + written.length)) continue;
    if (url !== undefined) add(url.replace(/[.,;:!?]$/, ""), WEIGHTS.exact);
    // These scripts do not mark their names, so any word may be one.
    else if (uncased !== undefined) {
      for (const token of tokensOf(uncased))
        if (token.text.length > 1) add(token.text, WEIGHTS.characterPair);
    } else if (EXACT.test(written)) add(written, written.length > 1 ? WEIGHTS.exact : WEIGHTS.firstWord);
    else if (/^\p{Lu}./u.test(written)) {
      const lower = written.toLowerCase();
      if (ENGLISH.has(lower) || GERMAN.has(lower)) continue;
      add(written, standsAt(LINE_START, text, index) ? WEIGHTS.firstWord : WEIGHTS.name);
      if (last?.end === index - 1 && text[last.end] === " ")
        add(`${last.name} ${written}`, WEIGHTS.pairOfNames);
      last = { name: written, end: index + written.length };
    }
  }
  return found;
}
