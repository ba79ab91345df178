import { readQuestion } from "../../search/question.js";
import { rarity, saturationFor } from "../../search/score.js";
import { type Analysis, amountIn, hashIn, hashOf } from "./analyse.js";

/** A sentence often says "he" or "it" for what its neighbour, or the rest of its value, names. */
const NEIGHBOUR_WEIGHT = 0.25;
const VALUE_WEIGHT = 0.5;
const FILTER_SIZE = 4096;

/** The texts that have a term, in rising order, and how often each has it. */
class Postings {
  readonly texts: number[] = [];
  readonly counts: number[] = [];

  constructor(readonly weight: number) {}

  add(text: number, count: number): void {
    const isAgain = this.texts[this.texts.length - 1] === text;
    if (!isAgain) this.texts.push(text);
    this.counts.push(count + (isAgain ? (this.counts.pop() ?? 0) : 0));
  }
}

/** How well each passage of these values answers the question, in their order. The best has 1. */
export function relevanceTo(question: string, values: readonly Analysis[]): Float64Array {
  const terms = new Map<number, { inPassages: Postings; inValues: Postings }>();
  // Spares most of a long list's terms a look-up in the map.
  const filter = new Uint8Array(FILTER_SIZE);
  for (const [term, { weight, role }] of readQuestion(question).terms) {
    if (role === "weak") continue;
    terms.set(hashOf(term), { inPassages: new Postings(weight), inValues: new Postings(weight) });
    filter[hashOf(term) & (FILTER_SIZE - 1)] = 1;
  }
  const [passageWords, valueWords, valueOf]: [number[], number[], number[]] = [[], [], []];
  for (const { passages, terms: held } of values) {
    const value = valueWords.length;
    let [words, at] = [0, 0];
    for (const passage of passages) {
      for (; at < passage.termsEnd; at++) {
        const packed = held[at] ?? 0;
        const term = filter[hashIn(packed) & (FILTER_SIZE - 1)] ? terms.get(hashIn(packed)) : undefined;
        term?.inPassages.add(valueOf.length, amountIn(packed));
        term?.inValues.add(value, amountIn(packed));
      }
      passageWords.push(passage.words);
      valueOf.push(value);
      words += passage.words;
    }
    valueWords.push(words);
  }
  const own = scoresOf(
    Array.from(terms.values(), ({ inPassages }) => inPassages),
    passageWords,
  );
  const whole = scoresOf(
    Array.from(terms.values(), ({ inValues }) => inValues),
    valueWords,
  );
  const combined = own.map((score, at) => {
    const value = valueOf[at] ?? 0;
    const before = at > 0 && valueOf[at - 1] === value ? (own[at - 1] ?? 0) : 0;
    const after = valueOf[at + 1] === value ? (own[at + 1] ?? 0) : 0;
    return score + NEIGHBOUR_WEIGHT * Math.max(before, after) + VALUE_WEIGHT * (whole[value] ?? 0);
  });
  return overBest(combined);
}

/** Memory search's BM25, a term at a time, since a view scores thousands of texts. */
function scoresOf(terms: readonly Postings[], lengths: readonly number[]): Float64Array {
  const { fixed, perWord } = saturationFor(lengths.reduce((sum, words) => sum + words, 0) / lengths.length);
  const scores = new Float64Array(lengths.length);
  for (const { texts, counts, weight } of terms) {
    const telling = weight * rarity(lengths.length, texts.length);
    texts.forEach((text, index) => {
      const count = counts[index] ?? 0;
      scores[text] =
        (scores[text] ?? 0) + (telling * count) / (count + fixed + perWord * (lengths[text] ?? 0));
    });
  }
  return overBest(scores);
}

function overBest(scores: Float64Array): Float64Array {
  const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
  return scores.map((score) => score / best);
}
