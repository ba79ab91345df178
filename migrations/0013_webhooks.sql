-- Jobs of one lane wait only for each other. Each webhook has its own.
ALTER TABLE jobs ADD COLUMN lane text COLLATE "C" NOT NULL DEFAULT '';
DROP INDEX jobs_due;
CREATE INDEX jobs_due ON jobs (lane, run_at);

-- Both secrets are encrypted with the audit key. The old one signs too, until its time.
CREATE TABLE webhooks (
  created_at bigint NOT NULL,
  old_secret_until bigint,
  project text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  url text NOT NULL,
  events text[] NOT NULL,
  labels text[] NOT NULL,
  secret text NOT NULL,
  old_secret text,
  disabled_by text,
  created_by text NOT NULL,
  PRIMARY KEY (project, id)
);

-- One event for one webhook. A pending one has a job, whose key is its id.
-- `webhook` is no foreign key, which would make every commit with an event lock the same row.
CREATE TABLE webhook_deliveries (
  workflow bigint NOT NULL REFERENCES workflows ON DELETE CASCADE,
  seq bigint NOT NULL,
  at bigint NOT NULL,
  attempted_at bigint,
  attempts integer NOT NULL DEFAULT 0,
  response_status integer,
  webhook text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL, -- sorts by `at`
  status text COLLATE "C" NOT NULL DEFAULT 'pending',
  type text NOT NULL,
  subject text,
  error text,
  PRIMARY KEY (webhook, id)
);
CREATE INDEX webhook_deliveries_by_status ON webhook_deliveries (webhook, status, id);
CREATE INDEX webhook_deliveries_by_workflow ON webhook_deliveries (workflow);

-- Wraps `write_batch` when a batch has events: stores the deliveries of the workflows in `held`, and gives those back.
-- The webhooks are read here and never cached, so a new one holds on every server at once.
CREATE FUNCTION queue_deliveries(held bigint[], projects text[], new_events text) RETURNS SETOF bigint
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF EXISTS (SELECT FROM webhooks WHERE project = ANY (projects) AND disabled_by IS NULL) THEN
    WITH matched AS (
      SELECT e.*, h.id AS webhook,
        'msg_' || lpad(to_hex(e.at), 11, '0') || lpad(to_hex(e.seq % 65536), 4, '0')
          || left(md5(gen_random_uuid()::text), 16) AS id
      FROM json_to_recordset(new_events::json)
        AS e(workflow bigint, seq bigint, at bigint, project text, labels text[], type text, subject text)
      JOIN webhooks h ON h.project = e.project AND h.disabled_by IS NULL AND h.labels <@ e.labels
        AND h.events && ARRAY[e.type, split_part(e.type, '.', 1) || '.*', '*']
      WHERE e.workflow = ANY (held)
    ), deliveries AS (
      INSERT INTO webhook_deliveries (workflow, seq, at, webhook, id, type, subject)
      SELECT workflow, seq, at, webhook, id, type, subject FROM matched
    )
    INSERT INTO jobs (run_at, project, kind, key, lane, input)
    SELECT at, project, 'webhook', id, webhook, json_build_object('webhook', webhook, 'id', id) FROM matched;
  END IF;
  RETURN QUERY SELECT unnest(held);
END $$;
