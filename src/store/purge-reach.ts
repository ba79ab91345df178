import { type OriginMeta, Origin, forkTopic } from "../kernel/history/origin.js";
import { ONLY } from "../kernel/state/records.js";
import { Workflow, type WorkflowMeta } from "../kernel/workflow/records.js";
import type { Session } from "./database/index.js";
import { anyOf } from "./database/sql.js";
import { unexpiredAt } from "./memories/filter.js";

// What a purge touches, read straight from the tables: a purge must work where a workflow's timers or spec fail.

export interface Lineage {
  readonly pk: number;
  readonly meta: WorkflowMeta;
  readonly origin: OriginMeta | undefined;
}

/** Those of the workflows that exist, oldest first. */
export async function readLineages({ kysely }: Session, pks: readonly number[]): Promise<Lineage[]> {
  const rows = await kysely
    .selectFrom("records as w")
    .leftJoin("records as o", (join) =>
      join.onRef("o.workflow", "=", "w.workflow").on("o.kind", "=", Origin.name).on("o.key", "=", ONLY),
    )
    .select(["w.workflow as pk", "w.meta", "o.meta as origin"])
    .where("w.workflow", "=", anyOf(pks))
    .where("w.kind", "=", Workflow.name)
    .where("w.key", "=", ONLY)
    .orderBy("w.workflow")
    .execute();
  return rows.map(({ pk, meta, origin }) => ({
    pk,
    meta: JSON.parse(meta) as WorkflowMeta,
    origin: origin === null ? undefined : (JSON.parse(origin) as OriginMeta),
  }));
}

/** The `pk` of each fork under these `forkTopic`s. A fork is under the topic of each of its ancestors. */
export async function forksUnder(
  { kysely }: Session,
  project: string,
  topics: readonly string[],
): Promise<number[]> {
  const links = await kysely
    .selectFrom("links")
    .select("workflow")
    .distinct()
    .where("project", "=", project)
    .where("topic", "=", anyOf(topics))
    .execute();
  return links.map(({ workflow }) => workflow);
}

/** The workflows that these were forked from, near or far, and that still exist. */
export async function readAncestors(
  session: Session,
  project: string,
  of: readonly Lineage[],
): Promise<Lineage[]> {
  const ancestors = of.flatMap(({ origin }) => origin?.ancestors ?? []);
  const named = await session.kysely
    .selectFrom("workflows")
    .select("pk")
    .where("project", "=", project)
    .where("id", "=", anyOf(ancestors.map(({ id }) => id)))
    .execute();
  const topics = new Set(ancestors.map(forkTopic));
  const found = await readLineages(
    session,
    named.map(({ pk }) => pk),
  );
  return found.filter(({ meta }) => topics.has(forkTopic(meta)));
}

function liveMemories({ kysely }: Session, now: number) {
  return kysely
    .selectFrom("memories")
    .innerJoin("memory_scopes as s", "s.pk", "memories.scope")
    .where(unexpiredAt(now));
}

/** The first `limit` memories that were promoted from the workflows, and how many there are. */
export async function promotedFrom(session: Session, pks: readonly number[], now: number, limit: number) {
  const rows = await liveMemories(session, now)
    .select((eb) => ["id", "s.name as scope", eb.fn.countAll<number>().over().as("total")])
    .where("source_pk", "=", anyOf(pks))
    .orderBy("memories.pk")
    .limit(limit)
    .execute();
  return { total: rows[0]?.total ?? 0, first: rows.map(({ id, scope }) => ({ id, scope })) };
}

/** Those of the scopes that hold a memory which was not promoted from one of the workflows. */
export async function scopesWithMore(
  session: Session,
  { project, scopes, pks }: { project: string; scopes: readonly string[]; pks: readonly number[] },
  now: number,
): Promise<string[]> {
  const rows = await liveMemories(session, now)
    .select("s.name")
    .distinct()
    .where("s.project", "=", project)
    .where("s.name", "=", anyOf(scopes))
    .where((eb) => eb.or([eb("source_pk", "is", null), eb.not(eb("source_pk", "=", anyOf(pks)))]))
    .orderBy("s.name")
    .execute();
  return rows.map(({ name }) => name);
}
