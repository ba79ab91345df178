-- For a claim that names no workflow: the first task queue under each prefix. `id` is null in a workflow that has
-- none of the `members` entries. While a workflow of the project has timers due, there is only a row of nulls.
CREATE FUNCTION first_queues(in_project text, prefixes text[], members text[], now_ms bigint)
RETURNS TABLE (entry text, pk bigint, id text)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  -- The project is compared as an expression, so that Postgres reads the few due workflows and not all of the project's.
  IF EXISTS (SELECT FROM workflows w WHERE w.due_at <= now_ms AND w.project || '' = in_project) THEN
    RETURN NEXT;
    RETURN;
  END IF;
  RETURN QUERY
  SELECT l.entry, l.workflow, (
    SELECT w.id FROM workflows w WHERE w.pk = l.workflow AND (
      SELECT true FROM links m WHERE m.workflow = l.workflow AND m.topic = 'members' AND m.entry = ANY (members) LIMIT 1
    ))
  FROM unnest(prefixes) AS prefix CROSS JOIN LATERAL (
    SELECT x.entry, x.workflow FROM links x
    WHERE x.project = in_project AND x.topic = 'task-queues' AND x.entry > prefix AND x.entry < prefix || '~'
    ORDER BY x.entry, x.workflow LIMIT 1
  ) l;
END $$;
