import type { Generated, Selectable } from "kysely";

/** Every table of `migrations/`. `test/database/tables.test.js` compares this with a migrated database. */
export interface Tables {
  workflows: WorkflowRow;
  records: RecordRow;
  revisions: RevisionRow;
  links: LinkRow;
  audit: AuditRow;
  audit_keys: { id: string; created_at: Generated<Date> };
  purges: PurgeRow;
  refusals: RefusalRow;
  idempotency: IdempotencyRow;
  tokens: TokenColumns;
  quotas: QuotaRow;
  quota_takes: { project: string; name: string; at: number; amount: string };
  blobs: {
    id: Generated<number>;
    project: string;
    sha256: string | null;
    discarded: Generated<boolean>;
    object: string | null;
    owner: string | null;
    size: number | null;
  };
  blob_chunks: { blob: number; start: number; bytes: Buffer | null; digest: string | null };
  blob_holds: { id: Generated<number>; blob: number; until: number };
  import_batches: { workflow: number; n: number; at: number; target: string; rows: string };
  imports: { workflow: number; through: number; at: number; agent: string };
  memory_scopes: MemoryScopeRow;
  memories: MemoryTableRow;
  memory_terms: { pk: Generated<number>; scope: number; term: string; memories: number };
  memory_postings: PostingRow;
  memory_embeddings: EmbeddingRow;
  receipts: ReceiptRow;
  jobs: JobRow;
  templates: TemplateRow;
  bulk_migrations: BulkMigrationRow;
  bulk_migration_notes: { project: string; job: string; workflow: number; note: string };
  webhooks: WebhookRow;
  webhook_deliveries: DeliveryRow;
  project_schemas: { project: string; schema: string; migrations: number; moved: Generated<boolean> };
  schema_migrations: { name: string; applied_at: Generated<Date> };
}

/** Who did something, when, and at which commit of a workflow. */
interface Stamp {
  workflow: number;
  seq: number;
  at: number;
  agent: string;
}

export interface WorkflowRow {
  pk: Generated<number>;
  project: string;
  id: string;
  guard: Generated<number>;
  seq: Generated<number>;
  hash: Generated<string>;
  at: Generated<number>;
  due_at: number | null;
}

export interface RecordRow {
  workflow: number;
  version: number;
  at: number;
  kind: string;
  key: string;
  agent: string;
  meta: string;
  value: string | null;
}

export interface RevisionRow extends Stamp {
  kind: string;
  key: string;
  ops: string;
  meta: string | null;
  value: string | null;
  added: string | null;
  salt: string | null;
  erased_digest: string | null;
}

export interface LinkRow {
  workflow: number;
  topic: string;
  entry: string;
  project: string | null;
}

export interface AuditRow extends Stamp {
  bytes: number;
  acted_by: string | null;
  task: string | null;
  correlation_id: string | null;
  context: string | null;
  changes: string;
  hash: string;
  key_id: string;
  mac: string;
}

export interface PurgeRow extends Stamp {
  project: string;
  id: string;
  hash: string;
}

export interface RefusalRow extends Stamp {
  id: Generated<number>;
  acted_by: string | null;
  code: string;
  detail: string;
  path: string | null;
  request_id: string;
}

export interface IdempotencyRow {
  project: string;
  agent: string;
  key: string;
  fingerprint: string;
  at: number;
  workflow: number | null;
  copies: string[] | null;
  reply: string | null;
}

export type TokenRow = Selectable<TokenColumns>;

export interface TokenColumns {
  id: string;
  hash: string;
  project: string;
  agent: string;
  workflow: string | null;
  act_as: string[];
  users: string[];
  project_memory: Generated<"read" | "write">;
  signed_in: Generated<boolean>;
  admin: boolean;
  created_by: string;
  created_at: number;
  expires_at: number | null;
  revoked_at: number | null;
}

/** `capacity` and `used` are exact decimals. */
export interface QuotaRow {
  project: string;
  name: string;
  capacity: string;
  used: Generated<string>;
  window_ms: number;
  blocked_until: Generated<number>;
}

/** The counts include expired memories until they are swept. */
export interface MemoryScopeRow {
  pk: Generated<number>;
  project: string;
  name: string;
  memories: Generated<number>;
  length: Generated<number>;
  embeddings: Generated<number>;
}

/** The columns that a writer sets. `text` and `data` are JSON text. */
export interface MemoryColumns {
  id: string;
  key: string | null;
  version: number;
  text: string;
  data: string | null;
  tags: readonly string[];
  occurred_at: number | null;
  episode: string | null;
  supersedes: string | null;
  superseded_by: string | null;
  /** The model that the server made its embedding with: empty if it has none, and null if its writer gave it. */
  embedded_with: string | null;
  created_at: number;
  created_by: string;
  updated_at: number;
  updated_by: string;
  expires_at: number | null;
  source_pk: number | null;
  source_workflow: string | null;
  source_path: string | null;
  source_version: number | null;
}

export interface MemoryTableRow extends MemoryColumns {
  pk: Generated<number>;
  scope: number;
  length: number;
  digest: string | null;
  embed_after: number | null;
  terms: number[];
  counts: number[];
}

export interface PostingRow {
  term: number;
  memory: number;
  expires_at: number | null;
  count: number;
  length: number;
  density: number;
}

export interface EmbeddingRow {
  memory: number;
  scope: number;
  expires_at: number | null;
  dimensions: number;
  embedding: number[];
}

export interface ReceiptRow extends Stamp {
  tokens: number;
  id: string;
  task: string | null;
  encoding: string;
  /** A JSON array of what was shown. */
  items: string;
}

/** `spec` and `migration` are JSON text. */
export interface TemplateRow {
  project: string;
  name: string;
  version: number;
  created_at: number;
  created_by: string;
  spec: string;
  migration: string;
}

export interface BulkMigrationRow {
  project: string;
  id: string;
  template: string;
  version: number;
  dry_run: boolean;
  migrated: Generated<number>;
  refused: Generated<number>;
  reached: string | null;
  created_at: number;
  finished_at: number | null;
}

export interface JobRow {
  id: Generated<number>;
  run_at: number;
  failures: Generated<number>;
  project: string;
  kind: string;
  key: string;
  input: string;
  lane: Generated<string>;
}

export interface WebhookRow {
  project: string;
  id: string;
  url: string;
  events: string[];
  labels: string[];
  secret: string;
  old_secret: string | null;
  old_secret_until: number | null;
  disabled_by: string | null;
  created_by: string;
  created_at: number;
}

export interface DeliveryRow {
  webhook: string;
  id: string;
  workflow: number;
  seq: number;
  at: number;
  type: string;
  subject: string | null;
  status: Generated<string>;
  attempts: Generated<number>;
  attempted_at: number | null;
  response_status: number | null;
  error: string | null;
}
