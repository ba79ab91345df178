-- The indexes behind queries across workflows. All are links, which commits keep from here on: see each kind's `links`.

-- For `GET /v1/workflows?search=`, with no extension. The cost keeps Postgres from calling it on every link instead.
CREATE FUNCTION search_trigrams(entry text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE STRICT COST 100000 AS $$
DECLARE
  piece text := split_part(entry, chr(31), 1);
BEGIN
  RETURN ARRAY(SELECT substr(piece, start, 3) FROM generate_series(1, length(piece) - 2) start);
END $$;

-- Null for a damaged record, which need not stop the upgrade. Postgres refuses to look into JSON that holds NUL or half
-- of a surrogate pair, so they become spaces, as in 0010.
CREATE FUNCTION parsed(stored text) RETURNS json LANGUAGE plpgsql AS $$
BEGIN
  RETURN regexp_replace(replace(stored, E'\\\\', E'\\u005c'), E'\\\\u(0000|d[89a-f]..)', ' ', 'g')::json;
EXCEPTION WHEN data_exception THEN
  RETURN NULL;
END $$;

CREATE FUNCTION sortable(count text) RETURNS text LANGUAGE sql AS $$ SELECT lpad(coalesce(count, '0'), 16, '0') $$;

-- What waits, by kind and by the selectors that it names.
INSERT INTO links (workflow, topic, entry, project)
SELECT l.workflow, concat_ws(E'\x1e', 'waiting', r.kind, selector), l.entry, l.project
FROM links l
JOIN records r ON r.workflow = l.workflow AND r.kind = split_part(l.entry, E'\x1f', 2) AND r.key = split_part(l.entry, E'\x1f', 3)
CROSS JOIN parsed(r.meta) m
CROSS JOIN LATERAL (SELECT NULL UNION SELECT json_array_elements_text(coalesce(m -> 'approvers', m -> 'to'))) AS named(selector)
WHERE l.topic = 'attention'
ON CONFLICT DO NOTHING;

-- Tasks that failed or were cancelled.
INSERT INTO links (workflow, topic, entry, project)
SELECT w.pk, concat_ws(E'\x1e', 'tasks-ended', m ->> 'status', task), sortable(m ->> 'finishedAt') || E'\x1ftask\x1f' || r.key, w.project
FROM links l
JOIN workflows w ON w.pk = l.workflow
JOIN records r ON r.workflow = l.workflow AND r.kind = 'task' AND r.key = split_part(l.entry, E'\x1f', 3)
CROSS JOIN parsed(r.meta) m CROSS JOIN unnest(ARRAY['', r.key]) task
WHERE l.topic IN (E'tasks\x1efailed', E'tasks\x1ecancelled')
ON CONFLICT DO NOTHING;

-- Workflows by what paused them, by time of closing, and those that closed with tasks left.
INSERT INTO links (workflow, topic, entry, project)
SELECT w.pk, E'workflows\x1e' || topic, sort || E'\x1f' || r.kind || E'\x1f', w.project
FROM workflows w
JOIN records r ON r.workflow = w.pk AND r.kind IN ('workflow', 'guard-pause') AND r.key = ''
CROSS JOIN parsed(r.meta) m
CROSS JOIN LATERAL (
  SELECT E'paused-by\x1e' || (m ->> 'rail'), '' WHERE m ->> 'rail' IS NOT NULL
  UNION ALL
  SELECT 'closed', sortable(m ->> 'closedAt') WHERE m ->> 'closedAt' IS NOT NULL
  UNION ALL
  SELECT 'tasks-left', sortable(m ->> 'createdAt') WHERE m ->> 'closedAt' IS NOT NULL AND EXISTS (
    SELECT FROM links WHERE workflow = w.pk AND topic IN (E'tasks\x1eblocked', E'tasks\x1eready', E'tasks\x1erunning')
  )
) AS link(topic, sort)
ON CONFLICT DO NOTHING;

-- The roles of each member.
INSERT INTO links (workflow, topic, entry, project)
SELECT w.pk, E'roles\x1e' || member.key,
  CASE WHEN json_array_length(member.value -> 'roles') > 8 THEN '*' ELSE role END || E'\x1fspec\x1f', w.project
FROM workflows w
JOIN records r ON r.workflow = w.pk AND r.kind = 'spec' AND r.key = ''
CROSS JOIN json_each(parsed(r.value) -> 'agents') member
CROSS JOIN json_array_elements_text(member.value -> 'roles') role
ON CONFLICT DO NOTHING;

-- Ids, labels and goals, as src/kernel/workflow/search.ts cuts them. Postgres lowers case by its locale, so beyond ASCII
-- each character becomes "?", and a search tries that form too. Only the Kelvin sign and the dotted I lower into ASCII.
INSERT INTO links (workflow, topic, entry, project)
SELECT w.pk, topic, piece || E'\x1f' || r.kind || E'\x1f', CASE WHEN topic = 'search-long' THEN w.project END
FROM workflows w
JOIN records r ON r.workflow = w.pk AND r.kind IN ('workflow', 'spec') AND r.key = ''
CROSS JOIN LATERAL (
  SELECT CASE r.kind WHEN 'spec' THEN parsed(r.value) ->> 'goal'
    ELSE array_to_string(ARRAY[w.id::text] || ARRAY(SELECT json_array_elements_text(parsed(r.meta) -> 'labels')), ' ') END OFFSET 0
) AS given(original)
CROSS JOIN lower(regexp_replace(regexp_replace(
  replace(replace(left(original, 8001), U&'\212A', 'k'), U&'\0130', 'i?') COLLATE "C", E'[\x01-\x1f]', ' ', 'g'), '[^ -~]', '?', 'g'
)) AS folded
CROSS JOIN LATERAL (
  SELECT 'search-long', '' WHERE length(folded) > 8000
  UNION ALL
  SELECT 'search', substr(folded, start, 600) FROM generate_series(1, length(folded), 400) start WHERE length(folded) <= 8000
) AS link(topic, piece)
ON CONFLICT DO NOTHING;

DROP FUNCTION parsed, sortable;

-- Every search reads the whole list of pending entries, so it is kept short.
CREATE INDEX links_by_trigram ON links USING gin (search_trigrams(entry)) WITH (gin_pending_list_limit = 256)
  WHERE topic = 'search';
