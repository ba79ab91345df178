ALTER TABLE memories
  ADD COLUMN occurred_at bigint,
  ADD COLUMN embed_after bigint, -- when to try again a text that the embeddings endpoint failed on
  ADD COLUMN episode text COLLATE "C",
  ADD COLUMN supersedes text COLLATE "C", -- this and the next are ids, whose memories may have been forgotten
  ADD COLUMN superseded_by text COLLATE "C",
  ADD COLUMN digest text COLLATE "C", -- equal for texts that say the same; null until indexed by this release
  -- The model that the server made its embedding with: empty if it has none, and null if its writer gave it.
  ADD COLUMN embedded_with text COLLATE "C" DEFAULT '';
ALTER TABLE memories ALTER COLUMN embedded_with DROP DEFAULT;
UPDATE memories SET embedded_with = NULL WHERE pk IN (SELECT memory FROM memory_embeddings);

CREATE INDEX memories_by_time ON memories (scope, coalesce(occurred_at, updated_at));
CREATE INDEX memories_by_episode ON memories (scope, episode, coalesce(occurred_at, created_at), pk)
  WHERE episode IS NOT NULL;
CREATE INDEX memories_by_digest ON memories (scope, digest);
CREATE INDEX memories_by_model ON memories (embedded_with, scope);

-- Until this job reaches a memory, its old terms find it: the analyser still yields them all.
INSERT INTO jobs (run_at, project, kind, key, input)
SELECT 0, '', 'reindex-memories', '0.2.0', '{"after":0}' WHERE EXISTS (SELECT FROM memories);

-- The memories worth scoring, each with its counts of the `wanted` terms: those in `named`, the `kept` best by BM25 over
-- the first `depth` postings of each of `leads`, and up to `per_group` that hold all the terms of one of `groups`.
-- Unless `allowed` is null, only those in it count.
DROP FUNCTION memory_candidates;
CREATE FUNCTION memory_candidates(allowed bigint[], named bigint[], leads json, groups json, wanted bigint[],
  now_ms bigint, with_superseded boolean, depth integer, kept integer, per_group integer, saturation float8,
  saturation_per_term float8)
RETURNS TABLE (pk bigint, scope bigint, length integer, "time" bigint, episode text, digest text, matches json)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT m.pk, m.scope, m.length, coalesce(m.occurred_at, m.updated_at), m.episode, m.digest,
    (SELECT json_agg(ARRAY[u.term, u.count]) FROM unnest(m.terms, m.counts) AS u(term, count) WHERE u.term = ANY (wanted))
  FROM (
    (SELECT p.memory FROM json_to_recordset(leads) AS q(term bigint, weight float8)
     CROSS JOIN LATERAL (
       SELECT x.memory, x.count, x.length FROM memory_postings x
       WHERE x.term = q.term AND (x.expires_at IS NULL OR x.expires_at > now_ms)
         -- As a subquery it is hashed once, where = ANY would search the array for every row.
         AND (allowed IS NULL OR x.memory IN (SELECT unnest(allowed)))
       ORDER BY x.density DESC, x.memory DESC LIMIT depth
     ) p
     GROUP BY p.memory
     -- Summed as integers, so that the order of the rows cannot break a tie.
     ORDER BY sum((1e9 * q.weight * p.count / (p.count + saturation + saturation_per_term * p.length))::bigint) DESC, p.memory DESC
     LIMIT kept)
    UNION
    SELECT holder.pk FROM json_to_recordset(groups) AS g(terms bigint[])
    CROSS JOIN LATERAL (
      SELECT x.pk FROM memories x
      WHERE x.terms @> g.terms AND coalesce(x.expires_at > now_ms, true)
        AND (allowed IS NULL OR x.pk IN (SELECT unnest(allowed)))
      LIMIT per_group
    ) holder
    UNION
    SELECT n FROM unnest(named) AS n WHERE allowed IS NULL OR n IN (SELECT unnest(allowed))
  ) found
  CROSS JOIN LATERAL (SELECT x.* FROM memories x WHERE x.pk = found.memory LIMIT 1) m
  WHERE coalesce(m.expires_at > now_ms, true) AND (with_superseded OR m.superseded_by IS NULL);
END $$;
