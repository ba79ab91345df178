-- The hot statements are functions because a backend keeps a function's plans, which gives the speed of prepared
-- statements behind PgBouncer too. Those plans may be made while the tables are empty, hence `enable_seqscan`.

-- For each request: the workflow's head, its own record, and one more record, all as of one instant.
CREATE FUNCTION open_workflows(requests json)
RETURNS TABLE (n integer, pk bigint, guard bigint, seq bigint, hash text, head_at bigint, due_at bigint,
  kind text, key text, version bigint, at bigint, agent text, meta text, value text)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT q.n, w.pk, w.guard, w.seq, w.hash, w.at, w.due_at, wanted.kind, wanted.key, r.version, r.at, r.agent, r.meta, r.value
  FROM json_to_recordset(requests) AS q(n integer, project text, id text, kind text, key text)
  CROSS JOIN LATERAL (SELECT * FROM workflows x WHERE x.project = q.project AND x.id = q.id LIMIT 1) w
  CROSS JOIN LATERAL (VALUES ('workflow', ''), (q.kind, q.key)) AS wanted(kind, key)
  LEFT JOIN LATERAL (
    SELECT * FROM records x WHERE x.workflow = w.pk AND x.kind = wanted.kind AND x.key = wanted.key LIMIT 1
  ) r ON true
  WHERE wanted.kind IS NOT NULL;
END $$;

-- Records as they are, or, where a request has `seq`, as they were. A request whose `guard` is no longer the
-- workflow's also gets a row that says `moved`.
CREATE FUNCTION load_records(requests json)
RETURNS TABLE (n integer, moved boolean, key text, version bigint, at bigint, agent text, meta text, value text)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT q.n, r.moved, q.key, r.version, r.at, r.agent, r.meta, r.value
  FROM json_to_recordset(requests) AS q(n integer, workflow bigint, kind text, key text, seq bigint, guard bigint)
  CROSS JOIN LATERAL (
    SELECT false AS moved, x.version, x.at, x.agent, x.meta, x.value FROM records x
    WHERE q.seq IS NULL AND x.workflow = q.workflow AND x.kind = q.kind AND x.key = q.key
    UNION ALL
    (SELECT false, x.seq, x.at, x.agent, x.meta, x.value FROM revisions x
     WHERE q.seq IS NOT NULL AND x.workflow = q.workflow AND x.kind = q.kind AND x.key = q.key AND x.seq <= q.seq
     ORDER BY x.seq DESC LIMIT 1)
    UNION ALL
    SELECT true, NULL, NULL, NULL, NULL, NULL
    WHERE q.guard IS NOT NULL AND q.guard IS DISTINCT FROM (SELECT w.guard FROM workflows w WHERE w.pk = q.workflow)
  ) r;
END $$;

-- Writes a batch for many workflows, and returns those whose guard held. A workflow is skipped whole if its head has
-- moved or is locked, or if one of its idempotency keys is taken. A head with no `next_guard` is only checked.
CREATE FUNCTION write_batch(heads json, entries json, new_revisions json, put_records json, dropped_records json,
  put_links json, dropped_links json, new_keys json, new_refusals json, refusals_kept integer)
RETURNS SETOF bigint
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  held bigint[] := '{}';
  repeated bigint[] := '{}';
  item record;
BEGIN
  IF new_keys IS NOT NULL THEN
    SELECT coalesce(array_agg(k.workflow), '{}') INTO repeated
    FROM json_to_recordset(new_keys) AS k(workflow bigint, project text, agent text, key text)
    CROSS JOIN LATERAL (SELECT FROM idempotency i WHERE i.project = k.project AND i.agent = k.agent AND i.key = k.key LIMIT 1) i;
  END IF;

  FOR item IN
    SELECT * FROM json_to_recordset(heads)
      AS h(pk bigint, guard bigint, next_guard bigint, seq bigint, hash text, at bigint, due_at bigint)
  LOOP
    CONTINUE WHEN item.pk = ANY (repeated);
    IF item.next_guard IS NULL THEN
      PERFORM FROM workflows WHERE pk = item.pk AND guard = item.guard;
    ELSE
      UPDATE workflows SET guard = item.next_guard, seq = item.seq, hash = item.hash, at = item.at, due_at = item.due_at
      WHERE pk = (SELECT pk FROM workflows WHERE pk = item.pk AND guard = item.guard FOR NO KEY UPDATE SKIP LOCKED);
    END IF;
    IF FOUND THEN
      held := held || item.pk;
      RETURN NEXT item.pk;
    END IF;
  END LOOP;

  IF entries IS NOT NULL THEN
    INSERT INTO audit SELECT * FROM json_populate_recordset(NULL::audit, entries) r WHERE r.workflow = ANY (held);
    INSERT INTO revisions SELECT * FROM json_populate_recordset(NULL::revisions, new_revisions) r WHERE r.workflow = ANY (held);
  END IF;

  IF put_records IS NOT NULL THEN
    INSERT INTO records SELECT * FROM json_populate_recordset(NULL::records, put_records) r WHERE r.workflow = ANY (held)
    ON CONFLICT (workflow, kind, key) DO UPDATE
    SET version = excluded.version, at = excluded.at, agent = excluded.agent, meta = excluded.meta, value = excluded.value;
  END IF;

  IF dropped_records IS NOT NULL THEN
    FOR item IN SELECT * FROM json_populate_recordset(NULL::records, dropped_records) r WHERE r.workflow = ANY (held) LOOP
      DELETE FROM records WHERE workflow = item.workflow AND kind = item.kind AND key = item.key;
    END LOOP;
  END IF;

  IF put_links IS NOT NULL THEN
    INSERT INTO links SELECT * FROM json_populate_recordset(NULL::links, put_links) r WHERE r.workflow = ANY (held)
    ON CONFLICT DO NOTHING;
  END IF;

  IF dropped_links IS NOT NULL THEN
    FOR item IN SELECT * FROM json_populate_recordset(NULL::links, dropped_links) r WHERE r.workflow = ANY (held) LOOP
      DELETE FROM links WHERE workflow = item.workflow AND topic = item.topic AND entry = item.entry;
    END LOOP;
  END IF;

  IF new_keys IS NOT NULL THEN
    INSERT INTO idempotency SELECT * FROM json_populate_recordset(NULL::idempotency, new_keys) r WHERE r.workflow = ANY (held);
  END IF;

  IF new_refusals IS NOT NULL THEN
    PERFORM record_refusals(new_refusals, held, refusals_kept);
  END IF;
END $$;

-- Adds refusals to those of `workflow_pks`, and drops each one's oldest beyond `kept`.
CREATE FUNCTION record_refusals(new_refusals json, workflow_pks bigint[], kept integer) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  touched bigint[];
  workflow_pk bigint;
BEGIN
  WITH added AS (
    INSERT INTO refusals (workflow, seq, at, agent, acted_by, code, detail, path, request_id)
    SELECT r.workflow, r.seq, r.at, r.agent, r.acted_by, r.code, r.detail, r.path, r.request_id
    FROM json_populate_recordset(NULL::refusals, new_refusals) r WHERE r.workflow = ANY (workflow_pks)
    RETURNING workflow
  )
  SELECT coalesce(array_agg(DISTINCT workflow), '{}') INTO touched FROM added;

  FOREACH workflow_pk IN ARRAY touched LOOP
    DELETE FROM refusals WHERE workflow = workflow_pk AND id = ANY (ARRAY(
      SELECT id FROM refusals WHERE workflow = workflow_pk
        AND id <= (SELECT id FROM refusals WHERE workflow = workflow_pk ORDER BY id DESC OFFSET kept LIMIT 1)
      FOR UPDATE SKIP LOCKED
    ));
  END LOOP;
END $$;
