import { z } from "zod";
import { templateLimits } from "../../kernel/limits.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import { migrateWorkflow } from "../../kernel/templates/migrate.js";
import { findBulkMigration } from "../../store/bulk-migrations.js";
import { pagedRows } from "../../store/reading/pages.js";
import { afterNumber, pageOf } from "../../views/page.js";
import type { ViewOf } from "../../views/view.js";
import type { Caller } from "../caller.js";
import { requireProjectAdmin } from "../identity.js";

export const jobExample = {
  job: "job_5d1c7e0b9a3f2c4e61",
  status: "done",
  template: "research",
  templateVersion: 2,
  dryRun: false,
  migrated: 41,
  refusedCount: 1,
  refused: [
    { workflow: "wf-007", code: "schema_violation", detail: "Nothing changed: …", paths: ["findings"] },
  ],
  affected: [{ workflow: "wf-012", staleTasks: ["write"] }],
  next: null,
  createdAt: "2030-01-31T12:00:00.000Z",
};

export const jobSchema = z
  .object({
    job: z.string(),
    status: z.enum(["running", "done"]),
    template: z.string(),
    templateVersion: z.int(),
    dryRun: z.boolean(),
    migrated: z.int().describe("So far. In a dry run, how many would be."),
    refusedCount: z.int(),
    refused: z
      .array(
        z
          .object({
            workflow: z.string(),
            code: z.string(),
            detail: z.string(),
            paths: z.array(z.string()).optional(),
          })
          .meta({ id: "RefusedMigration" }),
      )
      .describe("These stay on their version."),
    affected: z
      .array(
        migrateWorkflow.result
          .omit({ template: true, from: true, templateVersion: true, changed: true })
          .partial()
          .extend({ workflow: z.string() })
          .meta({ id: "AffectedWorkflow" }),
      )
      .describe("The migrated workflows for which any of these lists is not empty."),
    next: z.string().nullable().describe("Pass it as `after` for the rest of `refused` and `affected`."),
    createdAt: schemas.replyTime,
    finishedAt: schemas.replyTime.optional(),
  })
  .meta({ id: "MigrationJob", examples: [jobExample] });

export async function readJob(
  { store, actor }: Caller,
  id: string,
  after: string | undefined,
): Promise<ViewOf<typeof jobSchema>> {
  requireProjectAdmin(actor, "read a job");
  const { database } = store;
  const job = await findBulkMigration(database, actor.project, id);
  if (!job)
    throw new Refusal(
      "not_found",
      `This project has no job ${quote(id)}. A finished one is kept for ${templateLimits.jobResultSeconds / 86_400} days.`,
    );
  const start = afterNumber(after) ?? 0;
  const rows = pagedRows<{ workflow: number; id: string; note: string }>(database, {
    page: (last, size) =>
      database.kysely
        .selectFrom("bulk_migration_notes as n")
        .innerJoin("workflows as w", "w.pk", "n.workflow")
        .select(["n.workflow", "w.id", "n.note"])
        .where((eb) => eb.and({ "n.project": actor.project, "n.job": id }))
        .where("n.workflow", ">", last?.workflow ?? start)
        .orderBy("n.workflow")
        .limit(size),
    order: "workflow",
    sizedBy: ["note"],
  });
  const { items, next } = await pageOf(rows, templateLimits.workflowsPerJobPage, (row) => ({
    item: { workflow: row.id, ...(JSON.parse(row.note) as { code?: string }) },
    position: row.workflow,
    bytes: row.note.length,
  }));
  return {
    job: id,
    status: job.finished_at === null ? "running" : "done",
    template: job.template,
    templateVersion: job.version,
    dryRun: job.dry_run,
    migrated: job.migrated,
    refusedCount: job.refused,
    refused: items.filter(({ code }) => code !== undefined),
    affected: items.filter(({ code }) => code === undefined),
    next,
    createdAt: schemas.formatTime(job.created_at),
    finishedAt: job.finished_at === null ? undefined : schemas.formatTime(job.finished_at),
  };
}
