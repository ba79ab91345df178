import type { Tables } from "../tables.js";

/** Tables whose rows stay in the shared schema. A project's schema has them too, since it has every migration. */
export const SHARED_TABLES = [
  // A token is looked up before its project is known.
  "tokens",
  "audit_keys",
  "project_schemas",
  "schema_migrations",
  // These rows last for one request, which a move fails. The sweep drops them.
  "import_batches",
] as const;

export type ProjectTable = Exclude<keyof Tables, (typeof SHARED_TABLES)[number]>;

export const OF_PROJECT = "project = $1";
const OF_WORKFLOW = "workflow IN (SELECT pk FROM workflows WHERE project = $1)";
const OF_BLOB = "blob IN (SELECT id FROM blobs WHERE project = $1)";
const OF_SCOPE = "scope IN (SELECT pk FROM memory_scopes WHERE project = $1)";

/**
 * How to find the rows of the project `$1` in each other table. A table comes after those that it refers to. Whoever
 * adds a row that has no `project` must hold a lock on the row that it belongs to.
 */
export const PROJECT_ROWS: Readonly<Record<ProjectTable, string>> = {
  workflows: OF_PROJECT,
  blobs: OF_PROJECT,
  blob_chunks: OF_BLOB,
  blob_holds: OF_BLOB,
  records: OF_WORKFLOW,
  revisions: OF_WORKFLOW,
  links: OF_WORKFLOW,
  audit: OF_WORKFLOW,
  refusals: OF_WORKFLOW,
  imports: OF_WORKFLOW,
  receipts: OF_WORKFLOW,
  purges: OF_PROJECT,
  idempotency: OF_PROJECT,
  quotas: OF_PROJECT,
  quota_takes: OF_PROJECT,
  memory_scopes: OF_PROJECT,
  memories: OF_SCOPE,
  memory_terms: OF_SCOPE,
  memory_postings: `term IN (SELECT pk FROM memory_terms WHERE ${OF_SCOPE})`,
  memory_embeddings: OF_SCOPE,
  templates: OF_PROJECT,
  bulk_migrations: OF_PROJECT,
  bulk_migration_notes: OF_PROJECT,
  webhooks: OF_PROJECT,
  webhook_deliveries: OF_WORKFLOW,
  jobs: OF_PROJECT,
};
