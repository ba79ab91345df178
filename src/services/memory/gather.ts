import type { Session } from "../../store/database/index.js";
import {
  type Candidate,
  type Lookup,
  findCandidates,
  latestOccurred,
  surroundingsOf,
} from "../../store/memories/candidates.js";
import { type Neighbour, nearestMemories } from "../../store/memories/embeddings.js";
import type { SearchFilter } from "../../store/memories/filter.js";
import type { ScopeRow } from "../../store/memories/scopes.js";
import { rarity } from "../../views/search/score.js";
import { periodsIn, widened } from "./periods.js";
import { lookUpTerms, planFor } from "./query-terms.js";
import { type Evidence, type Ranked, rank } from "./ranking.js";

const NEAREST = 100;
const LATEST_OF_PERIOD = 50;
/** So many of the best hits bring in their neighbours, so many on each side. */
const LENDERS = 30;
const NEIGHBOURS = 2;

export interface Query extends SearchFilter {
  readonly query: string;
  /** Needs `pgvectorOf(database).require()` first. */
  readonly embedding?: readonly number[] | undefined;
  /** If the server made `embedding`, its model. What it has embedded with another is passed over. */
  readonly model?: string | undefined;
  readonly limit: number;
}

export interface Found extends Ranked {
  /** The cosine, if the embedding found it. */
  readonly similarity: number | undefined;
}

/** Reads the memories that words, meaning, time or a neighbour speak for, and ranks them. */
export async function gather(session: Session, scopes: readonly ScopeRow[], query: Query): Promise<Found[]> {
  const terms = await lookUpTerms(session, scopes, query.query, query.includeSuperseded);
  const wanted = [...terms.words.keys(), ...terms.labels, ...terms.asks];
  const lookup = { scopes: scopes.map(({ pk }) => pk), wanted, filter: query };
  const plan = planFor(scopes, terms, query.limit);
  const candidates = new Map<number, Candidate>();
  const add = (found: readonly Candidate[]): void => {
    for (const candidate of found) candidates.set(candidate.pk, candidate);
  };
  const addByPk = async (pks: readonly number[]): Promise<void> => {
    const named = pks.filter((pk) => !candidates.has(pk));
    if (named.length > 0)
      add(await findCandidates(session, lookup, { ...plan, named, leads: [], groups: [] }));
  };

  const periods = periodsIn(query.query, query.now);
  const during = (times: typeof periods): Lookup => ({ ...lookup, filter: { ...query, periods: times } });
  // The memories of the time get a pass of their own, or those of other times could fill the first.
  for (const pass of periods.length > 0 ? [lookup, during(periods.map(widened))] : [lookup])
    if (plan.leads.length > 0) add(await findCandidates(session, pass, plan));
  const occurred =
    periods.length > 0
      ? await latestOccurred(session, during(periods), Math.max(query.limit, LATEST_OF_PERIOD))
      : [];
  const depth = Math.max(query.limit, NEAREST);
  const nearest = await nearestOf(session, scopes, { ...query, limit: depth });
  await addByPk([...occurred, ...nearest].map(({ pk }) => pk));

  const evidence: Evidence = {
    terms,
    periods,
    occurred: new Map(occurred.map(({ pk, total }) => [pk, rarity(terms.memories, total)])),
    meaning: nearness(nearest, depth),
    surroundings: [],
  };
  let ranked = rank(candidates.values(), evidence);
  const lenders = ranked
    .slice(0, LENDERS)
    .flatMap(({ memory }) => (memory.episode === null ? [] : memory.pk));
  if (lenders.length > 0) {
    const surroundings = await surroundingsOf(session, lenders, NEIGHBOURS);
    await addByPk(surroundings.flatMap(({ before, after }) => [...before, ...after]));
    ranked = rank(candidates.values(), { ...evidence, surroundings });
  }
  const similarities = new Map(nearest.map(({ pk, distance }) => [pk, 1 - distance]));
  return ranked.map((hit) => ({ ...hit, similarity: similarities.get(hit.memory.pk) }));
}

async function nearestOf(session: Session, scopes: readonly ScopeRow[], query: Query): Promise<Neighbour[]> {
  const { embedding, limit } = query;
  if (!embedding) return [];
  const nearest: Neighbour[] = [];
  for (const scope of scopes)
    if (scope.embeddings > 0)
      nearest.push(...(await nearestMemories(session, scope, { ...query, embedding })));
  return nearest.sort((a, b) => a.distance - b.distance || b.pk - a.pk).slice(0, limit);
}

/**
 * 1 for the nearest, and 0 for what is unrelated. Models differ in the cosine that they give unrelated texts, so the
 * last of a full list stands for it.
 */
function nearness(nearest: readonly Neighbour[], depth: number): Map<number, number> {
  const [least, most] = [nearest[0]?.distance ?? 0, nearest.at(-1)?.distance ?? 0];
  const unrelated = nearest.length === depth ? most : Math.max(most, 1);
  return new Map(nearest.map(({ pk, distance }) => [pk, 1 - (distance - least) / (unrelated - least || 1)]));
}
