import type { Generated } from "kysely";

/** The tables of `migrations/`, as Kysely sees them. A capability with tables of its own augments this. */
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
  tokens: TokenRow;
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

export interface RevisionRow {
  workflow: number;
  seq: number;
  at: number;
  kind: string;
  key: string;
  agent: string;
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

export interface AuditRow {
  workflow: number;
  seq: number;
  at: number;
  bytes: number;
  agent: string;
  acted_by: string | null;
  task: string | null;
  correlation_id: string | null;
  context: string | null;
  changes: string;
  hash: string;
  key_id: string;
  mac: string;
}

export interface PurgeRow {
  workflow: number;
  project: string;
  id: string;
  seq: number;
  hash: string;
  agent: string;
  at: number;
}

export interface RefusalRow {
  id: Generated<number>;
  workflow: number;
  seq: number;
  at: number;
  agent: string;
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

export interface TokenRow {
  id: string;
  hash: string;
  project: string;
  agent: string;
  workflow: string | null;
  act_as: string[];
  users: string[];
  admin: boolean;
  created_by: string;
  created_at: number;
  expires_at: number | null;
  revoked_at: number | null;
}
