import type { Session } from "../../store/database/index.js";
import type { CandidatePlan } from "../../store/memories/candidates.js";
import type { ScopeRow } from "../../store/memories/scopes.js";
import { type TermRow, findTerms } from "../../store/memories/terms.js";
import { type QuestionTerm, readQuestion } from "../../views/search/question.js";
import { rarity, saturationFor } from "../../views/search/score.js";
import { ASKS, LABEL, SUPERSEDED } from "./indexing.js";

// What bounds the work of one search, however many memories there are.
const POSTINGS_PER_TERM = 500;
const LEADING_TERMS = 64;
const SCORED_TERMS = 512;
const SPARE_CANDIDATES = 100;
const COMBINED_TERMS = 4;
const MEMORIES_PER_COMBINATION = 25;

type WeightedTerm = TermRow & QuestionTerm;

/** A question as the terms that the searched scopes hold, by their `pk`. The statistics are those scopes' alone. */
export interface QueryTerms {
  /** The most telling first. */
  readonly words: ReadonlyMap<number, WeightedTerm>;
  readonly labels: ReadonlySet<number>;
  readonly asks: ReadonlySet<number>;
  readonly memories: number;
  readonly averageLength: number;
}

export async function lookUpTerms(
  session: Session,
  scopes: readonly ScopeRow[],
  query: string,
  includeSuperseded = false,
): Promise<QueryTerms> {
  const asked = readQuestion(query).terms;
  const labels = new Set([...asked.values()].map(({ word }) => LABEL + word));
  const names = [...asked.keys(), ...labels, ASKS];
  if (includeSuperseded) names.push(...names.map((name) => SUPERSEDED + name));
  const stored = await findTerms(
    session,
    scopes.map(({ pk }) => pk),
    names,
  );
  const rows = stored.map((row) => ({ ...row, term: row.term.replace(SUPERSEDED, "") }));
  const holders = new Map<string, number>();
  for (const row of rows) holders.set(row.term, (holders.get(row.term) ?? 0) + row.memories);

  const memories = sum(scopes.map((scope) => scope.memories));
  const terms = rows.flatMap((row) => {
    const term = asked.get(row.term);
    return term
      ? { ...row, ...term, weight: term.weight * rarity(memories, holders.get(row.term) ?? 0) }
      : [];
  });
  terms.sort((a, b) => b.weight - a.weight || (a.term < b.term ? -1 : 1));
  const scored = scopes.flatMap((scope) => termsIn(scope, terms).slice(0, SCORED_TERMS));
  return {
    words: new Map(scored.map((term) => [term.pk, term])),
    labels: new Set(rows.filter(({ term }) => labels.has(term)).map(({ pk }) => pk)),
    asks: new Set(rows.filter(({ term }) => term === ASKS).map(({ pk }) => pk)),
    memories,
    averageLength: sum(scopes.map((scope) => scope.length)) / memories,
  };
}

/** Which parts of the index to read. */
export function planFor(
  scopes: readonly ScopeRow[],
  { words, averageLength }: QueryTerms,
  limit: number,
): CandidatePlan {
  const terms = [...words.values()];
  const depth = Math.max(POSTINGS_PER_TERM, limit);
  const { fixed, perWord } = saturationFor(averageLength);
  // A word that is common as it stands needs no guesses to find enough.
  const common = new Set(terms.filter((term) => isCommon(term, depth)).map(({ word }) => word));
  const leads = terms.filter(({ role, word }) => role !== "weak" && !(role === "guess" && common.has(word)));
  return {
    leads: scopes
      .flatMap((scope) => termsIn(scope, leads).slice(0, LEADING_TERMS))
      .map(({ pk, weight }) => ({ term: pk, weight })),
    groups: scopes.flatMap((scope) => combinations(scope, terms, depth)),
    kept: limit + SPARE_CANDIDATES,
    perGroup: MEMORIES_PER_COMBINATION,
    depth,
    saturation: fixed,
    saturationPerTerm: perWord,
  };
}

function isCommon({ role, memories }: WeightedTerm, depth: number): boolean {
  return role === "own" && memories > depth;
}

function termsIn(scope: ScopeRow, terms: readonly WeightedTerm[]): WeightedTerm[] {
  return terms.filter((term) => term.scope === scope.pk);
}

/**
 * Only the first postings of a common term are read, which could miss the one memory that joins two such terms:
 * "Alice" and "lives". So they are also looked up together, unless chance alone would put them together very often.
 */
function combinations(scope: ScopeRow, terms: readonly WeightedTerm[], depth: number): { terms: number[] }[] {
  const common = termsIn(scope, terms).filter((term) => isCommon(term, depth));
  const rarest = common.slice(0, COMBINED_TERMS);
  const subsets = rarest.reduce<WeightedTerm[][]>(
    (found, term) => found.flatMap((subset) => [subset, [...subset, term]]),
    [[]],
  );
  const byChance = (subset: readonly WeightedTerm[]): number =>
    subset.reduce((expected, term) => (expected * term.memories) / scope.memories, scope.memories);
  return [...subsets.filter((subset) => subset.length < common.length && byChance(subset) <= depth), common]
    .filter((subset) => subset.length > 1)
    .map((subset) => ({ terms: subset.map(({ pk }) => pk) }));
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
