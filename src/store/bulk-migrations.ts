import type { Selectable } from "kysely";
import { templateLimits } from "../kernel/limits.js";
import type { Database, Session } from "./database/index.js";
import { givenRows } from "./database/sql.js";
import type { BulkMigrationRow } from "./tables.js";

export type BulkMigration = Selectable<BulkMigrationRow>;

export interface Progress extends Pick<BulkMigration, "migrated" | "refused" | "reached" | "finished_at"> {
  readonly notes: readonly { readonly workflow: number; readonly note: string }[];
}

export function findBulkMigration(
  { kysely }: Session,
  project: string,
  id: string,
): Promise<BulkMigration | undefined> {
  return kysely
    .selectFrom("bulk_migrations")
    .selectAll()
    .where((eb) => eb.and({ project, id }))
    .executeTakeFirst();
}

/** Counts a step once: nothing changes if the job has moved on since `job` was read. */
export function addProgress(database: Database, job: BulkMigration, progress: Progress): Promise<void> {
  const { project, id } = job;
  const { notes, migrated, refused, ...place } = progress;
  return database.transaction(async ({ kysely }) => {
    const moved = await kysely
      .updateTable("bulk_migrations")
      .set({ ...place, migrated: job.migrated + migrated, refused: job.refused + refused })
      .where((eb) => eb.and({ project, id }))
      .where("reached", "is not distinct from", job.reached)
      .returning("id")
      .executeTakeFirst();
    if (!moved || notes.length === 0) return;
    const kept = kysely
      .selectFrom(givenRows(notes, "workflow bigint, note text"))
      // Leaves out one that has been purged since.
      .innerJoin("workflows as w", "w.pk", "q.workflow")
      .select((eb) => ["w.project", eb.val(id).as("job"), "q.workflow", "q.note"]);
    await kysely
      // Without the WITH, Citus 14 sends its worker broken SQL.
      .with("kept", () => kept)
      .insertInto("bulk_migration_notes")
      .columns(["project", "job", "workflow", "note"])
      .expression((eb) => eb.selectFrom("kept").selectAll())
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
}

export async function dropOldBulkMigrations({ kysely }: Session, now: number): Promise<void> {
  await kysely
    .deleteFrom("bulk_migrations")
    .where("finished_at", "<", now - templateLimits.jobResultSeconds * 1000)
    .execute();
}
