-- What Citus needs of the SQL. src/store/schemas/citus.ts does the rest, to distributed schemas only.

-- Citus cannot plan a query that reads both a trigger's transition table and a distributed table.
CREATE OR REPLACE FUNCTION refuse_unless_purged() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  touched bigint[] := ARRAY(SELECT DISTINCT workflow FROM deleted);
BEGIN
  IF EXISTS (
    SELECT FROM unnest(touched) AS d(workflow)
    WHERE NOT EXISTS (SELECT FROM purges p WHERE p.workflow = d.workflow)
       OR EXISTS (SELECT FROM workflows w WHERE w.pk = d.workflow)
  ) THEN
    RAISE EXCEPTION 'audit is append-only: entries leave only when their whole workflow is purged'
      USING ERRCODE = 'insufficient_privilege';
  END IF;
  RETURN NULL;
END $$;

-- Citus hands a call to the worker that holds the tables only if no argument is a subquery.
CREATE FUNCTION write_batch_with_events(heads json, entries json, new_revisions json, put_records json,
  dropped_records json, put_links json, dropped_links json, new_keys json, new_refusals json, refusals_kept integer,
  projects text[], new_events text)
RETURNS SETOF bigint LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY SELECT queue_deliveries(ARRAY(
    SELECT write_batch(heads, entries, new_revisions, put_records, dropped_records, put_links, dropped_links, new_keys,
      new_refusals, refusals_kept)
  ), projects, new_events);
END $$;
