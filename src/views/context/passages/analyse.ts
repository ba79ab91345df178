import { parseJson } from "../../../kernel/json/index.js";
import { indexText } from "../../search/terms.js";
import { type CallIds, callsIn } from "../tool-calls.js";
import { specificsOf } from "./specifics.js";
import { type Piece, piecesOf } from "./split.js";

/** What choosing needs to know of a passage. It is cached, so it is numbers and holds no text. */
export interface Passage extends Omit<Piece, "text"> {
  /** An estimate. What is chosen is then counted exactly. */
  readonly tokens: number;
  readonly words: number;
  /** Each is `pack(text, weight)`. The first stands for the passage as a whole. */
  readonly specifics: readonly number[];
  /** Its terms follow those of the passage before it, up to here. */
  readonly termsEnd: number;
}

export interface Analysis {
  readonly passages: readonly Passage[];
  /** Each is `pack(term, count)`. */
  readonly terms: Int32Array;
  readonly tokens: number;
  readonly callIds: CallIds<number> | undefined;
  /** About what it takes in memory. */
  readonly bytes: number;
}

const AMOUNT_BITS = 3;
const MOST_AMOUNT = 2 ** AMOUNT_BITS;
const OBJECT_BYTES = 200;

/** FNV-1a, cut to 27 bits, so that with an amount it is still a small integer. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x1000193);
  return (hash ^ (hash >>> 15)) & (2 ** 27 - 1);
}

const pack = (text: string, amount: number): number =>
  (hashOf(text) << AMOUNT_BITS) | (Math.min(amount, MOST_AMOUNT) - 1);
export const hashIn = (packed: number): number => packed >> AMOUNT_BITS;
export const amountIn = (packed: number): number => (packed & (MOST_AMOUNT - 1)) + 1;

/** Roughly one token each, in either encoding. */
const TOKEN_LIKE = / ?[A-Za-z][a-z]{0,7}|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}|\s+|[\u0080-\u07ff]{1,3}|./gsu;

export function estimateTokens(text: string): number {
  return text.match(TOKEN_LIKE)?.length ?? 0;
}

/** Pauses after each passage. */
export function* analyse(valueText: string): Generator<void, Analysis> {
  const passages: Passage[] = [];
  const terms: number[] = [];
  let [total, bytes] = [0, OBJECT_BYTES];
  const value = parseJson(valueText);
  const ids = callsIn(valueText, value);
  for (const { start, end, text, isLabel, namesCall, isFraming } of piecesOf(value, ids?.objects)) {
    const { counts, length: words } = indexText(text, []);
    for (const [term, count] of counts) terms.push(pack(term, count));
    const specifics = [pack(text, 1), ...Array.from(specificsOf(text), (found) => pack(...found))];
    // As it is shown, with its quotes and escapes.
    const tokens = estimateTokens(JSON.stringify(text.trimEnd()));
    passages.push({
      start,
      end,
      isLabel,
      namesCall,
      isFraming,
      tokens,
      words,
      specifics,
      termsEnd: terms.length,
    });
    total += tokens;
    bytes += OBJECT_BYTES + 4 * counts.size + 8 * specifics.length;
    yield;
  }
  const callIds = ids && { calls: ids.calls.map(hashOf), results: ids.results.map(hashOf) };
  return { passages, terms: Int32Array.from(terms), tokens: total, callIds, bytes };
}
