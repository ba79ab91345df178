-- For people in psql. `title` and `result` are JSON text.
CREATE VIEW tasks AS
SELECT w.project, w.id AS workflow, r.key AS id, plan.value AS title, m ->> 'status' AS status, m ->> 'holder' AS holder,
  (m ->> 'attempt')::integer AS attempt, (m ->> 'stale')::boolean AS stale, result.value AS result,
  r.version, to_timestamp(r.at / 1000.0) AS updated_at
FROM records r JOIN workflows w ON w.pk = r.workflow CROSS JOIN LATERAL (SELECT r.meta::json AS m) parsed
LEFT JOIN records plan ON plan.workflow = r.workflow AND plan.kind = 'task-plan' AND plan.key = r.key
LEFT JOIN records result ON result.workflow = r.workflow AND result.kind = 'task-text' AND result.key = r.key || chr(30) || 'result'
WHERE r.kind = 'task';
