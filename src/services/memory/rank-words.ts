import type { Session } from "../../store/database/index.js";
import { type TermRow, findCandidates, findTerms } from "../../store/memories/postings.js";
import type { ScopeRow } from "../../store/memories/scopes.js";
import { type QuestionTerm, readQuestion } from "../../views/search/question.js";
import { type Match, rarity, saturationFor, scoreMatches } from "../../views/search/score.js";

// What bounds the work of one search, however many memories there are.
const POSTINGS_PER_TERM = 500;
const LEADING_TERMS = 64;
const SCORED_TERMS = 512;
const SPARE_CANDIDATES = 100;
const COMBINED_TERMS = 4;
const MEMORIES_PER_COMBINATION = 25;

export interface Ranked {
  readonly pk: number;
  readonly score: number;
}

type WeightedTerm = TermRow & QuestionTerm;

/** Best first, and the newer of two equals. */
export function byScore(a: Ranked, b: Ranked): number {
  return b.score - a.score || b.pk - a.pk;
}

/** BM25 with the statistics of the given scopes alone. */
export async function rankByWords(
  session: Session,
  scopes: readonly ScopeRow[],
  { query, limit, now }: { query: string; limit: number; now: number },
): Promise<Ranked[]> {
  const memories = sum(scopes.map((scope) => scope.memories));
  const terms = await weighTerms(session, scopes, query, memories);
  if (terms.length === 0) return [];
  const averageLength = sum(scopes.map((scope) => scope.length)) / memories;
  const { fixed: saturation, perWord: saturationPerTerm } = saturationFor(averageLength);
  const depth = Math.max(POSTINGS_PER_TERM, limit);
  const candidates = await findCandidates(session, {
    leads: scopes.flatMap((scope) =>
      termsIn(scope, terms)
        .filter(({ role }) => role !== "weak")
        .slice(0, LEADING_TERMS)
        .map(({ pk, weight }) => ({ term: pk, weight })),
    ),
    groups: scopes.flatMap((scope) => combinations(scope, terms, depth)),
    wanted: terms.map(({ pk }) => pk),
    kept: limit + SPARE_CANDIDATES,
    perGroup: MEMORIES_PER_COMBINATION,
    now,
    depth,
    saturation,
    saturationPerTerm,
  });
  const byPk = new Map(terms.map((term) => [term.pk, term]));
  const ranked = candidates.map(({ pk, length, matches }) => {
    const found = matches.flatMap(([term, count]): Match[] => {
      const asked = byPk.get(term);
      return asked ? [[asked, count]] : [];
    });
    return { pk, score: scoreMatches(found, length, averageLength) };
  });
  return ranked.sort(byScore).slice(0, limit);
}

/** The question's terms that the scopes hold, the most telling first. */
async function weighTerms(
  session: Session,
  scopes: readonly ScopeRow[],
  query: string,
  memories: number,
): Promise<WeightedTerm[]> {
  const asked = readQuestion(query).terms;
  const scopePks = scopes.map(({ pk }) => pk);
  const rows = await findTerms(session, scopePks, [...asked.keys()]);
  const holders = new Map<string, number>();
  for (const row of rows) holders.set(row.term, (holders.get(row.term) ?? 0) + row.memories);
  const terms = rows.flatMap((row) => {
    const term = asked.get(row.term);
    return term
      ? { ...row, ...term, weight: term.weight * rarity(memories, holders.get(row.term) ?? 0) }
      : [];
  });
  terms.sort((a, b) => b.weight - a.weight || (a.term < b.term ? -1 : 1));
  return scopes.flatMap((scope) => termsIn(scope, terms).slice(0, SCORED_TERMS));
}

function termsIn(scope: ScopeRow, terms: readonly WeightedTerm[]): WeightedTerm[] {
  return terms.filter((term) => term.scope === scope.pk);
}

/**
 * Only the first postings of a common term are read, which could miss the one memory that joins two such terms:
 * "Alice" and "lives". So they are also looked up together, unless chance alone would put them together very often.
 */
function combinations(scope: ScopeRow, terms: readonly WeightedTerm[], depth: number): { terms: number[] }[] {
  const common = termsIn(scope, terms).filter((term) => term.memories > depth && term.role === "own");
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
