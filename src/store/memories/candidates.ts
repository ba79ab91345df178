import { type SqlBool, sql } from "kysely";
import type { Session } from "../database/index.js";
import { prepared } from "../database/prepared.js";
import { anyOf, arrayOf } from "../database/sql.js";
import { type SearchFilter, narrowing, passes } from "./filter.js";

/** What a ranking needs of a memory. */
export interface Candidate {
  readonly pk: number;
  readonly scope: number;
  readonly length: number;
  readonly time: number;
  readonly episode: string | null;
  readonly digest: string | null;
  /** Its counts of the wanted terms. */
  readonly matches: readonly [term: number, count: number][] | null;
}

/** Scopes and terms are named by their `pk`. */
export interface Lookup {
  readonly scopes: readonly number[];
  readonly wanted: readonly number[];
  readonly filter: SearchFilter;
}

/** The arguments of `memory_candidates`, which the migration explains. */
export interface CandidatePlan {
  readonly named?: readonly number[];
  readonly leads: readonly { term: number; weight: number }[];
  readonly groups: readonly { terms: readonly number[] }[];
  readonly depth: number;
  readonly kept: number;
  readonly perGroup: number;
  readonly saturation: number;
  readonly saturationPerTerm: number;
}

const UNFILTERED = prepared(
  "memory_candidates",
  "SELECT * FROM memory_candidates(NULL, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
);

export async function findCandidates(
  session: Session,
  lookup: Lookup,
  plan: CandidatePlan,
): Promise<Candidate[]> {
  const { named = [], leads, groups, depth, kept, perGroup, saturation, saturationPerTerm } = plan;
  const { now, includeSuperseded = false } = lookup.filter;
  const json = [leads, groups].map((list) => JSON.stringify(list));
  const values = [
    named,
    ...json,
    lookup.wanted,
    now,
    includeSuperseded,
    depth,
    kept,
    perGroup,
    saturation,
    saturationPerTerm,
  ];
  // Raw: a function, whose plan Postgres keeps.
  if (narrowing(lookup.filter).length === 0) return session.query<Candidate>(UNFILTERED, values);
  const allowed = arrayOf(selectPassing(session, lookup));
  const filtered = sql<Candidate>`SELECT * FROM memory_candidates(${sql.join([allowed, ...values])})`;
  return (await filtered.execute(session.kysely)).rows;
}

function selectPassing({ kysely }: Session, { scopes, filter }: Lookup) {
  return kysely.selectFrom("memories").select("pk").where("scope", "=", anyOf(scopes)).where(passes(filter));
}

/** The latest of the memories that say when they occurred, each with the number of all that pass. */
export function latestOccurred(
  session: Session,
  lookup: Lookup,
  limit: number,
): Promise<{ pk: number; total: number }[]> {
  return selectPassing(session, lookup)
    .select((eb) => eb.fn.countAll<number>().over().as("total"))
    .where("occurred_at", "is not", null)
    .orderBy("occurred_at", "desc")
    .orderBy("pk", "desc")
    .limit(limit)
    .execute();
}

/** The memories on each side of one in its episode, the nearest first. */
export interface Surroundings {
  readonly pk: number;
  readonly before: readonly number[];
  readonly after: readonly number[];
}

export function surroundingsOf(
  { kysely }: Session,
  pks: readonly number[],
  reach: number,
): Promise<Surroundings[]> {
  const side = (sign: "<" | ">", order: "asc" | "desc") =>
    sql<number[]>`to_json(${arrayOf(
      kysely
        .selectFrom("memories")
        .select("pk")
        .where(
          sql<SqlBool>`scope = m.scope AND episode = m.episode AND
            (coalesce(occurred_at, created_at), pk) ${sql.raw(sign)} (coalesce(m.occurred_at, m.created_at), m.pk)`,
        )
        .orderBy(sql`coalesce(occurred_at, created_at)`, order)
        .orderBy("pk", order)
        .limit(reach),
    )})`;
  return kysely
    .selectFrom("memories as m")
    .select(["pk", side("<", "desc").as("before"), side(">", "asc").as("after")])
    .where("pk", "=", anyOf(pks))
    .execute();
}
