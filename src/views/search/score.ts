import type { QuestionTerm } from "./question.js";
import type { Indexed } from "./terms.js";

// BM25's customary constants.
const K1 = 1.2;
const B = 0.75;

/** How telling a term is that `holding` of `texts` texts have. */
export function rarity(texts: number, holding: number): number {
  return Math.log(1 + (Math.max(texts - holding, 0) + 0.5) / (holding + 0.5));
}

/** A term's count is damped by `fixed + perWord * length`. */
export function saturationFor(averageLength: number): { fixed: number; perWord: number } {
  return { fixed: K1 * (1 - B), perWord: (K1 * B) / (averageLength || 1) };
}

/** A term of the question, with its rarity in its weight, and how often a text has it. */
export type Match = readonly [term: QuestionTerm, count: number];

/**
 * BM25, by word of the question; empty if nothing makes the text a hit. A word's guessed forms count as one, and only
 * where they say more than its other terms.
 */
export function scoreWords(
  matches: Iterable<Match>,
  length: number,
  averageLength: number,
): Map<string, number> {
  const { fixed, perWord } = saturationFor(averageLength);
  const words = new Map<string, { sure: number; guessed: number }>();
  let isHit = false;
  for (const [{ word, weight, role }, count] of matches) {
    const part = (weight * count * (K1 + 1)) / (count + fixed + perWord * length);
    const parts = words.get(word) ?? { sure: 0, guessed: 0 };
    if (role === "guess") parts.guessed = Math.max(parts.guessed, part);
    else parts.sure += part;
    words.set(word, parts);
    isHit ||= role !== "weak";
  }
  const scores = new Map<string, number>();
  if (isHit) for (const [word, { sure, guessed }] of words) scores.set(word, Math.max(sure, guessed));
  return scores;
}

export function scoreMatches(matches: Iterable<Match>, length: number, averageLength: number): number {
  let score = 0;
  for (const part of scoreWords(matches, length, averageLength).values()) score += part;
  // Rounded, so that the order of a text's words cannot break a tie.
  return Number(score.toPrecision(10));
}

/** The score of each text, with the statistics of these texts alone. 0 is no match. */
export function scoreTexts(terms: ReadonlyMap<string, QuestionTerm>, texts: readonly Indexed[]): number[] {
  const averageLength = texts.reduce((total, { length }) => total + length, 0) / texts.length;
  const matches = texts.map((): Match[] => []);
  for (const [term, asked] of terms) {
    const holding = texts.reduce((total, { counts }) => total + Number(counts.has(term)), 0);
    if (holding === 0) continue;
    const weighted = { ...asked, weight: asked.weight * rarity(texts.length, holding) };
    texts.forEach(({ counts }, index) => {
      const count = counts.get(term);
      if (count) matches[index]?.push([weighted, count]);
    });
  }
  return texts.map(({ length }, index) => scoreMatches(matches[index] ?? [], length, averageLength));
}
