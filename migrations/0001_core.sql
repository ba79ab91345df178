-- Times are milliseconds since 1970 on the database's clock. Values are JSON text, because jsonb would refuse or
-- rewrite some. Keys sort by code point (COLLATE "C"), so a prefix is one index range.

-- The head of each workflow. `guard` takes a new random value with every write.
CREATE TABLE workflows (
  pk bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  guard bigint NOT NULL DEFAULT 0,
  seq bigint NOT NULL DEFAULT 0,
  at bigint NOT NULL DEFAULT 0,
  due_at bigint, -- nothing in the workflow expires before this
  project text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  hash text NOT NULL DEFAULT '',
  UNIQUE (project, id)
) WITH (fillfactor = 70);
CREATE INDEX workflows_due ON workflows (due_at) WHERE due_at IS NOT NULL;

-- Current state: fields, tasks, artifacts and the rest, told apart by `kind`.
CREATE TABLE records (
  workflow bigint NOT NULL,
  version bigint NOT NULL,
  at bigint NOT NULL,
  kind text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  agent text NOT NULL,
  meta text NOT NULL,
  value text,
  PRIMARY KEY (workflow, kind, key)
) WITH (fillfactor = 80);

-- History: what each commit made of each record. A null `meta` is a removal.
-- Erasing nulls `value`, `added` and `salt`, and keeps their salted digest in `erased_digest`.
CREATE TABLE revisions (
  workflow bigint NOT NULL,
  seq bigint NOT NULL,
  at bigint NOT NULL,
  kind text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  agent text NOT NULL,
  ops text NOT NULL,
  meta text,
  value text,
  added text,
  salt text,
  erased_digest text,
  PRIMARY KEY (workflow, kind, key, seq)
);

-- Secondary indexes over `records`, derived from them. `project` is set on those searched across workflows.
CREATE TABLE links (
  workflow bigint NOT NULL,
  topic text COLLATE "C" NOT NULL,
  entry text COLLATE "C" NOT NULL,
  project text COLLATE "C",
  PRIMARY KEY (workflow, topic, entry)
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX links_by_project ON links (project, topic, entry, workflow) WHERE project IS NOT NULL;

-- One row a commit. `changes` lists [kind, key, digest] for each of its revisions.
CREATE TABLE audit (
  workflow bigint NOT NULL,
  seq bigint NOT NULL,
  at bigint NOT NULL,
  bytes integer NOT NULL, -- roughly the size of its revisions, to bound a page
  agent text COLLATE "C" NOT NULL,
  acted_by text COLLATE "C",
  task text COLLATE "C",
  correlation_id text COLLATE "C",
  context text,
  changes text NOT NULL,
  hash text NOT NULL,
  key_id text NOT NULL,
  mac text NOT NULL,
  PRIMARY KEY (workflow, seq)
);
CREATE INDEX audit_by_task ON audit (workflow, task, seq) WHERE task IS NOT NULL;
CREATE INDEX audit_by_correlation ON audit (workflow, correlation_id, seq) WHERE correlation_id IS NOT NULL;

-- The ids of the keys that have signed here; never the keys.
CREATE TABLE audit_keys (
  id text PRIMARY KEY,
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE purges (
  workflow bigint PRIMARY KEY,
  seq bigint NOT NULL,
  at bigint NOT NULL,
  project text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  hash text NOT NULL,
  agent text NOT NULL
);
CREATE INDEX purges_by_project ON purges (project, workflow);

CREATE TABLE refusals (
  workflow bigint NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  seq bigint NOT NULL,
  at bigint NOT NULL,
  agent text NOT NULL,
  acted_by text,
  code text NOT NULL,
  detail text NOT NULL,
  path text,
  request_id text NOT NULL,
  PRIMARY KEY (workflow, id)
);

-- `copies` names the fields whose values `reply` quotes; erasing one of them nulls the reply.
CREATE TABLE idempotency (
  at bigint NOT NULL,
  workflow bigint,
  project text COLLATE "C" NOT NULL,
  agent text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  fingerprint text NOT NULL,
  copies text[],
  reply text,
  PRIMARY KEY (project, agent, key)
);
CREATE INDEX idempotency_by_age ON idempotency (at);
CREATE INDEX idempotency_by_workflow ON idempotency (workflow) WHERE workflow IS NOT NULL;

CREATE TABLE tokens (
  id text COLLATE "C" PRIMARY KEY,
  hash text COLLATE "C" NOT NULL UNIQUE,
  project text COLLATE "C" NOT NULL,
  agent text NOT NULL,
  workflow text,
  act_as text[] NOT NULL,
  users text[] NOT NULL,
  admin boolean NOT NULL,
  created_by text NOT NULL,
  created_at bigint NOT NULL,
  expires_at bigint,
  revoked_at bigint
);
CREATE INDEX tokens_by_project ON tokens (project, created_at, id);

-- For people in psql. A list's items are in `revisions.added`.
CREATE VIEW fields AS
SELECT w.project, w.id AS workflow, r.key AS path, r.value, (r.meta::json #>> '{list,count}')::bigint AS items,
  r.version, r.agent AS updated_by, to_timestamp(r.at / 1000.0) AS updated_at
FROM records r JOIN workflows w ON w.pk = r.workflow
WHERE r.kind = 'field';

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is not allowed', TG_TABLE_NAME, TG_OP USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE FUNCTION refuse_unless_purged() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (
    SELECT FROM (SELECT DISTINCT workflow FROM deleted) d
    WHERE NOT EXISTS (SELECT FROM purges p WHERE p.workflow = d.workflow)
       OR EXISTS (SELECT FROM workflows w WHERE w.pk = d.workflow)
  ) THEN
    RAISE EXCEPTION 'audit is append-only: entries leave only when their whole workflow is purged'
      USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON audit EXECUTE FUNCTION refuse_change();
CREATE TRIGGER only_purge AFTER DELETE ON audit REFERENCING OLD TABLE AS deleted
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_purged();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON purges EXECUTE FUNCTION refuse_change();
