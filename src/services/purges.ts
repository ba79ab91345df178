import { workflowNotFound } from "../kernel/access/access.js";
import type { Job } from "../kernel/commit/job.js";
import { forkTopic } from "../kernel/history/origin.js";
import { Refusal } from "../kernel/refusal.js";
import * as schemas from "../kernel/schemas.js";
import { workflowTopics } from "../kernel/workflow/records.js";
import { addJobs, type JobHandler } from "../store/jobs.js";
import { forgetPromotedFrom } from "../store/memories/forget.js";
import { type Lineage, forksUnder, readLineages } from "../store/purge-reach.js";
import { purgeWorkflow } from "../store/purge.js";
import { type ProjectLink, projectLinks } from "../store/reading/project-links.js";
import type { Store } from "../store/store.js";
import { cursorNumber, decodeCursor, takePage, type PageRequest } from "../views/page.js";
import { type Purged, planPurge, remainder } from "../views/purge-report.js";
import { type Caller, isRetry, writeToProject } from "./caller.js";
import { requireProjectAdmin } from "./identity.js";

export const PURGE = "purge";

const FORKS_PER_STEP = 20;

export interface PurgeOptions {
  readonly cascade?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

interface PurgeInput {
  readonly pk: number;
  readonly agent: string;
  /** In a cascade, the workflow's `forkTopic`, which still finds its forks once it has gone. */
  readonly forks?: string | undefined;
}

export async function purge(caller: Caller, options: PurgeOptions): Promise<Purged> {
  const { store, actor } = caller;
  // A retry finds its workflow gone, and still gets the first reply.
  const pk = await findToPurge(caller).catch(async (error: unknown) => {
    if (!(await isRetry(caller))) throw error;
  });
  if (wantsReport(options)) return purgeAndReport(caller, pk === undefined ? [] : [pk], options);
  return writeToProject(caller, async (session) => ({
    purged: pk !== undefined && (await purgeWorkflow(session, pk, actor.agent, store.now())) ? 1 : 0,
  }));
}

/** An admin's purge reads only the head, so it works where the timers or the spec fail. */
async function findToPurge({ store, actor, reader }: Caller): Promise<number> {
  const { workflow: id } = reader;
  if (!actor.admin) {
    return store.readPinned(reader, () => {
      throw new Refusal("forbidden", "Only an admin may purge a workflow. To close it, set its status.");
    });
  }
  const opened = await store.heads.submit({ project: actor.project, id });
  if (!opened || (actor.workflow ?? id) !== id) throw workflowNotFound(id);
  return opened.head.pk;
}

/** One transaction decides which workflows go, with a job for each. Once it has landed, all of them will. */
export async function purgeByLabel(
  caller: Caller,
  { label, ...options }: PurgeOptions & { label: string },
): Promise<Purged> {
  const { store, actor } = caller;
  requireProjectAdmin(actor, "purge workflows by label");
  const labelled: ProjectLink[] = [];
  for await (const links of projectLinks(store.database, actor.project, workflowTopics.label(label)))
    labelled.push(...links);
  const pks = labelled.map(({ pk }) => pk);
  if (wantsReport(options)) return purgeAndReport(caller, pks, options);
  const jobFor = (pk: number): Job => purgeJob({ pk, agent: actor.agent });
  const reply = await writeToProject(caller, async (session) => {
    // What another request has purged meanwhile, or is purging, is not counted.
    const left = await session.kysely
      .selectFrom("workflows")
      .select("pk")
      .where((eb) => eb("pk", "=", eb.fn.any(eb.val(pks))))
      .orderBy("pk")
      .execute();
    return {
      purged: await addJobs(
        session,
        actor.project,
        left.map(({ pk }) => jobFor(pk)),
        store.now(),
      ),
    };
  });
  const { project } = actor;
  // The job of one that fails runs again later.
  for (const { pk, workflow: id } of labelled)
    await store.failures.contain("purge", { pk, project, id }, store.jobs.runNow(project, jobFor(pk)));
  return reply;
}

/** A request that names neither option gets only the count, as it always has. */
function wantsReport({ cascade, dryRun }: PurgeOptions): boolean {
  return cascade !== undefined || dryRun !== undefined;
}

async function purgeAndReport(
  caller: Caller,
  named: readonly number[],
  options: PurgeOptions,
): Promise<Purged> {
  const { store, actor } = caller;
  const { project, agent } = actor;
  const { cascade = false, dryRun = false } = options;
  requireProjectAdmin(actor, "purge with `cascade` or `dryRun`, which reach beyond one workflow");
  const { going, report } = await planPurge(store.database, { project, named, cascade }, store.now());
  if (dryRun) return { ...report, dryRun };
  const jobFor = ({ pk, meta }: Lineage): Job =>
    purgeJob({ pk, agent, forks: cascade ? forkTopic(meta) : undefined });
  const reply = await writeToProject(caller, async (session) => {
    await addJobs(session, project, going.map(jobFor), store.now());
    return report;
  });
  const failed: number[] = [];
  // Forks first, so that a request that is sent again after a crash finds the rest by their origin.
  for (const workflow of going.toReversed()) {
    const { pk, meta } = workflow;
    await store.jobs.runNow(project, jobFor(workflow)).catch((error: unknown) => {
      store.failures.note("purge", { pk, project, id: meta.id }, error);
      failed.push(pk);
    });
  }
  // An origin's job also fails with that of its fork.
  const left = (await readLineages(store.database, failed)).map(({ meta }) =>
    remainder("workflow", meta.id, "failed"),
  );
  return { ...reply, remaining: [...left, ...(reply.remaining ?? [])] };
}

/** A cascade has a key of its own, or a plain purge that is under way would stand in for it. */
function purgeJob(input: PurgeInput): Job {
  return { kind: PURGE, key: `${input.pk}${input.forks === undefined ? "" : " cascade"}`, input };
}

export function purgeOne({ database, now }: Store): JobHandler<PurgeInput> {
  return async (project, input) => {
    const { pk, agent, forks } = input;
    // The purge locks the workflow first, so nothing can be promoted or forked from it behind this.
    const remove = (workflow: number): Promise<void> =>
      database.transaction(async (session) => {
        await purgeWorkflow(session, workflow, agent, now());
        if (forks !== undefined) await forgetPromotedFrom(session, workflow);
      });
    await remove(pk);
    // These were made after the request looked, or their own jobs have yet to run.
    const left = forks === undefined ? [] : await forksUnder(database, project, [forks]);
    for (const fork of left.slice(0, FORKS_PER_STEP)) await remove(fork);
    return left.length > 0 ? input : undefined;
  };
}

export async function listPurges({ store, actor }: Caller, query: PageRequest) {
  requireProjectAdmin(actor, "list purges");
  const rows = await store.database.kysely
    .selectFrom("purges")
    .selectAll()
    .where("project", "=", actor.project)
    .where("workflow", ">", decodeCursor(query.cursor, cursorNumber) ?? 0)
    .orderBy("workflow")
    .limit(query.limit + 1)
    .execute();
  return takePage(
    rows.map(({ id, seq, hash, agent, at, workflow }) => ({
      item: { id, seq, hash, agent, at: schemas.formatTime(at) },
      position: workflow,
    })),
    query.limit,
  );
}
