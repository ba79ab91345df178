import type { Candidate, Surroundings } from "../../store/memories/candidates.js";
import type { Period } from "../../store/memories/filter.js";
import { type Match, scoreWords } from "../../views/search/score.js";
import { closeness } from "./periods.js";
import type { QueryTerms } from "./query-terms.js";

/** Scores that are this near, for the same words, differ only by the length of the texts. */
const NEAR_TIE = 0.8;
/** The share of a word's score that passes to the next memory of the episode, and from that to the one after. */
const TO_NEIGHBOUR = 0.5;
/** A text leans on what came before it, by "she" or "it", more than on what follows. */
const BACKWARDS = 0.5;
/** The turn after a question is about what the question is about. */
const TO_ANSWER = 0.8;
const TO_EPISODE = 0.5;
const LABEL_BONUS = 0.5;
const TIME_BONUS = 1;

/** What is known of the candidates, beside their words. */
export interface Evidence {
  readonly terms: QueryTerms;
  readonly periods: readonly Period[];
  /** For the memories that occurred in the periods: how telling that is. */
  readonly occurred: ReadonlyMap<number, number>;
  /** From 0 to 1, for the memories that the embedding found. */
  readonly meaning: ReadonlyMap<number, number>;
  readonly surroundings: readonly Surroundings[];
}

export interface Ranked {
  readonly memory: Candidate;
  readonly score: number;
}

/** A score for each word of the question. Meaning counts as one more word. */
type Parts = Map<string, number>;
const MEANING = " meaning";

interface Scored {
  readonly memory: Candidate;
  parts: Parts;
}

/** Best first, and the newer of two equals. */
export function rank(candidates: Iterable<Candidate>, evidence: Evidence): Ranked[] {
  const { terms, periods, occurred, meaning } = evidence;
  const scored = scoreByWords(candidates, terms);
  // The nearest in meaning gains as much as the best by words has.
  const scale = scored.reduce((most, { parts }) => Math.max(most, total(parts)), 0) || 1;
  for (const { memory, parts } of scored) {
    const nearness = meaning.get(memory.pk);
    if (nearness !== undefined) parts.set(MEANING, scale * nearness);
  }
  const episodes = bestOfEpisodes(scored);
  const borrowed = borrowFromNeighbours(scored, evidence);
  const ranked = scored.flatMap(({ memory, parts: own }) => {
    const parts = borrowed.get(memory.pk) ?? own;
    if (parts.size === 0 && !occurred.has(memory.pk)) return [];
    const episode = episodes.get(episodeOf(memory)) ?? own;
    const relevance = total(parts) + TO_EPISODE * total(episode) + (occurred.get(memory.pk) ?? 0);
    const label = holdsAny(memory, terms.labels) ? 1 + LABEL_BONUS : 1;
    const score = relevance * label * (1 + TIME_BONUS * closeness(memory.time, periods));
    return { memory, score: rounded(score) };
  });
  return ranked.sort((a, b) => b.score - a.score || newerFirst(a, b));
}

/** BM25, except that the newer wins a near tie between memories that match the same words. */
function scoreByWords(candidates: Iterable<Candidate>, { words, averageLength }: QueryTerms): Scored[] {
  const alike = new Map<string, Scored[]>();
  for (const memory of candidates) {
    const matches: Match[] = [];
    const matched = new Set<string>();
    for (const [pk, count] of memory.matches ?? []) {
      const term = words.get(pk);
      if (!term) continue;
      matches.push([term, count]);
      matched.add(term.word);
      if (term.role !== "guess") matched.add(`${term.term} ${count}`);
    }
    const key = [...matched].sort().join("\n");
    const group = alike.get(key) ?? [];
    alike.set(key, group);
    group.push({ memory, parts: scoreWords(matches, memory.length, averageLength) });
  }
  for (const group of alike.values()) {
    const rest = group.toSorted((a, b) => total(b.parts) - total(a.parts));
    for (let best; (best = rest[0]);) {
      const least = NEAR_TIE * total(best.parts);
      const tied = rest.splice(0, rest.findLastIndex(({ parts }) => total(parts) >= least) + 1);
      const scores = tied.map(({ parts }) => parts);
      tied.sort(newerFirst).forEach((scored, place) => (scored.parts = scores[place] ?? scored.parts));
    }
  }
  return [...alike.values()].flat();
}

/** An episode matches each word as well as its best member does. A memory in none is an episode by itself. */
function bestOfEpisodes(scored: readonly Scored[]): Map<string, Parts> {
  const episodes = new Map<string, Parts>();
  for (const { memory, parts } of scored) {
    if (memory.episode === null) continue;
    const key = episodeOf(memory);
    episodes.set(key, raise(episodes.get(key) ?? new Map<string, number>(), parts, 1));
  }
  return episodes;
}

/** A word that a memory lacks counts in part if a neighbour has it. */
function borrowFromNeighbours(
  scored: readonly Scored[],
  { surroundings, terms }: Evidence,
): Map<number, Parts> {
  const byPk = new Map(scored.map((item) => [item.memory.pk, item]));
  const borrowed = new Map<number, Parts>();
  const lend = (from: Scored, { memory, parts }: Scored, share: number): void => {
    borrowed.set(memory.pk, raise(borrowed.get(memory.pk) ?? new Map(parts), from.parts, share));
  };
  // "Thanks!" has little room to be about anything.
  const substance = ({ memory }: Scored): number =>
    Math.min(1, Math.sqrt(memory.length / terms.averageLength));
  const join = (earlier: Scored | undefined, later: Scored | undefined, between: number): void => {
    if (!earlier || !later) return;
    const share = TO_NEIGHBOUR ** (between + 1);
    const answers = between === 0 && holdsAny(earlier.memory, terms.asks);
    lend(earlier, later, answers ? TO_ANSWER : share * substance(later));
    lend(later, earlier, BACKWARDS * share * substance(earlier));
  };
  for (const { pk, before, after } of surroundings) {
    for (const [between, other] of before.entries()) join(byPk.get(other), byPk.get(pk), between);
    for (const [between, other] of after.entries()) join(byPk.get(pk), byPk.get(other), between);
  }
  return borrowed;
}

function raise(parts: Parts, others: Parts, share: number): Parts {
  for (const [word, score] of others) parts.set(word, Math.max(parts.get(word) ?? 0, share * score));
  return parts;
}

function total(parts: Parts): number {
  let sum = 0;
  for (const part of parts.values()) sum += part;
  return sum;
}

/** So that the order of a memory's words cannot break a tie. */
function rounded(score: number): number {
  return Number(score.toPrecision(10));
}

function episodeOf({ scope, episode }: Candidate): string {
  return `${scope} ${episode ?? ""}`;
}

function holdsAny({ matches }: Candidate, terms: ReadonlySet<number>): boolean {
  return matches?.some(([term]) => terms.has(term)) ?? false;
}

function newerFirst({ memory: a }: { memory: Candidate }, { memory: b }: { memory: Candidate }): number {
  return b.time - a.time || b.pk - a.pk;
}
