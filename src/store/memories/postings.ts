import type { Session } from "../database/index.js";

/** One scope's entry for a term. */
export interface TermRow {
  readonly pk: number;
  readonly scope: number;
  readonly term: string;
  readonly memories: number;
}

export function findTerms(
  session: Session,
  scopes: readonly number[],
  terms: readonly string[],
): Promise<TermRow[]> {
  return session.query<TermRow>(
    `SELECT t.* FROM unnest($1::bigint[]) AS s(pk), unnest($2::text[]) AS q(term),
     LATERAL (SELECT * FROM memory_terms x WHERE x.scope = s.pk AND x.term = q.term LIMIT 1) t`,
    [scopes, terms],
  );
}

/** The arguments of `memory_candidates`, which the migration explains. Terms are named by their `pk`. */
export interface CandidatePlan {
  readonly leads: readonly { term: number; weight: number }[];
  readonly groups: readonly { terms: readonly number[] }[];
  readonly wanted: readonly number[];
  readonly now: number;
  readonly depth: number;
  readonly kept: number;
  readonly perGroup: number;
  readonly saturation: number;
  readonly saturationPerTerm: number;
}

export interface Candidate {
  readonly pk: number;
  readonly length: number;
  readonly matches: readonly [term: number, count: number][];
}

export function findCandidates(session: Session, plan: CandidatePlan): Promise<Candidate[]> {
  const { leads, groups, wanted, now, depth, kept, perGroup, saturation, saturationPerTerm } = plan;
  return session.query<Candidate>(
    "SELECT * FROM memory_candidates($1::json, $2::json, $3::bigint[], $4, $5, $6, $7, $8, $9)",
    [
      JSON.stringify(leads),
      JSON.stringify(groups),
      wanted,
      now,
      depth,
      kept,
      perGroup,
      saturation,
      saturationPerTerm,
    ],
  );
}
