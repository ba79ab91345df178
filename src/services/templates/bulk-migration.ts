import type { Actor } from "../../kernel/access/actor.js";
import { jobLimits } from "../../kernel/limits.js";
import { Refusal, asRefusal, errorCatalogue } from "../../kernel/refusal.js";
import { type MigrationResult, migrateWorkflow } from "../../kernel/templates/migrate.js";
import { type Labels, wantedLabels } from "../../kernel/workflow/spec-schema.js";
import { type BulkMigration, addProgress, findBulkMigration } from "../../store/bulk-migrations.js";
import { DatabaseUnavailable, isTransient, sqlState } from "../../store/database/index.js";
import { type JobHandler, addJobs } from "../../store/jobs.js";
import { hasTraits, workflowLinks } from "../../store/queries/workflows.js";
import { randomId } from "../../store/random.js";
import type { ProjectLink } from "../../store/reading/project-links.js";
import { unlessGone } from "../../store/reading/unless-gone.js";
import type { Store } from "../../store/store.js";
import { requireTemplate } from "../../store/templates.js";
import { type Caller, writeToProject } from "../caller.js";
import { requireProjectAdmin } from "../identity.js";

export const MIGRATE_WORKFLOWS = "migrate workflows";

const WORKFLOWS_PER_STEP = 16;

interface Input {
  readonly id: string;
  readonly labels: readonly string[];
  readonly agent: string;
  readonly actedBy: string | undefined;
}

/** `note` is stored. */
interface Outcome {
  readonly counts: "migrated" | "refused";
  readonly note: object | undefined;
}

export function startBulkMigration(
  caller: Caller,
  template: string,
  request: {
    templateVersion?: number | undefined;
    labels?: Labels | undefined;
    dryRun?: boolean | undefined;
  },
): Promise<{ job: string }> {
  const { store, actor } = caller;
  const { project, agent, actedBy } = actor;
  requireProjectAdmin(actor, "migrate all of a template's workflows");
  return writeToProject(caller, async (session) => {
    const { version } = await requireTemplate(session, project, template, request.templateVersion);
    const id = randomId("job");
    await session.kysely
      .insertInto("bulk_migrations")
      .values({ project, id, template, version, dry_run: request.dryRun === true, created_at: store.now() })
      .execute();
    const input: Input = { id, labels: wantedLabels(request.labels), agent, actedBy };
    // Due at once, since this request does not run it.
    await addJobs(
      session,
      project,
      [{ kind: MIGRATE_WORKFLOWS, key: id, input }],
      store.now() - jobLimits.leaseSeconds * 1000,
    );
    return { job: id };
  });
}

export function migrateNextWorkflows(store: Store): JobHandler<Input> {
  return async (project, input) => {
    const job = await findBulkMigration(store.database, project, input.id);
    if (job?.finished_at !== null) return undefined;
    const after = job.reached === null ? undefined : (JSON.parse(job.reached) as [string, number]);
    const admin = { project, agent: input.agent, admin: true };
    const pages = workflowLinks(
      store.database,
      admin,
      { template: job.template, open: true },
      { after, pageSize: WORKFLOWS_PER_STEP },
    );
    const links = (await pages.next()).value ?? [];
    const outcomes = await Promise.all(
      links.map((link) => migrateOne(store, job, input, link).catch(outcomeOfError(store))),
    );
    const count = (counts: Outcome["counts"]): number =>
      outcomes.filter((each) => each?.counts === counts).length;
    const last = links.at(-1);
    await addProgress(store.database, job, {
      migrated: count("migrated"),
      refused: count("refused"),
      reached: last ? JSON.stringify([last.entry, last.pk]) : "null",
      finished_at: last ? null : store.now(),
      notes: links.flatMap(({ pk }, index) => {
        const note = outcomes[index]?.note;
        return note ? { workflow: pk, note: JSON.stringify(note) } : [];
      }),
    });
    return input;
  };
}

/** Undefined for a workflow that the job does not concern. */
async function migrateOne(
  store: Store,
  { project, id, template, version, dry_run: dryRun }: BulkMigration,
  { labels, agent, actedBy }: Input,
  { workflow, pk }: ProjectLink,
): Promise<Outcome | undefined> {
  const actor: Actor = { project, agent, actedBy, admin: true };
  const meta = await unlessGone(store.readPinned({ actor, workflow }, ({ access }) => access.workflow));
  if (!meta || !hasTraits(meta, { template, labels }) || (meta.templateVersion ?? 0) > version)
    return undefined;
  const ops = [{ op: migrateWorkflow.name, templateVersion: version }];
  const committed = await unlessGone(
    store.pipeline.commit({
      workflow,
      actor,
      request: { ops, dryRun, correlationId: id },
      // A step that runs again after a crash gets the first result. No header holds a line break, so no caller's key is this one.
      idempotency: dryRun ? undefined : { key: `${id}\n${pk}`, fingerprint: id },
    }),
  );
  if (!committed) return undefined;
  const {
    template: _name,
    changed: _count,
    from,
    templateVersion,
    ...lists
  } = committed.results[0] as MigrationResult;
  if (from === templateVersion) return undefined;
  const effects = Object.entries(lists).filter(([, list]) => list === true || list.length);
  return { counts: "migrated", note: effects.length > 0 ? Object.fromEntries(effects) : undefined };
}

/** Throws what may pass, so that the step runs again. Any other failure must not hold up the remaining workflows. */
function outcomeOfError({ log }: Store): (error: unknown) => Outcome | undefined {
  return (error) => {
    if (error instanceof DatabaseUnavailable || isTransient(sqlState(error))) throw error;
    const refusal = asRefusal(error) ?? new Refusal("internal", "The server failed. Its log has the cause.");
    const { code, detail, members } = refusal;
    if ([429, 503].includes(errorCatalogue[code].status)) throw error;
    if (code === "workflow_closed") return undefined;
    if (code === "internal")
      log.error({ cause: (error as Error).message }, "a workflow could not be migrated");
    return { counts: "refused", note: { code, detail, paths: members.paths } };
  };
}
