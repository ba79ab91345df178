import type { Session } from "../database/index.js";
import type { Subject } from "./subject.js";

// A topic's mark covers its first entries only, so that the poll stays cheap when it is long.
const MARKS = `
  SELECT CASE q.kind
    WHEN 'workflow' THEN coalesce((SELECT pk || ':' || seq FROM workflows WHERE project = q.scope AND id = q.name), 'gone')
    WHEN 'token' THEN (SELECT 'revoked' FROM tokens WHERE id = q.name AND revoked_at IS NOT NULL)
    WHEN 'topic' THEN (
      SELECT md5(string_agg(entry || workflow, '')) FROM (
        SELECT entry, workflow FROM links WHERE project = q.scope AND topic = q.name ORDER BY entry, workflow LIMIT 256
      ) leading_entries
    )
  END AS mark
  FROM json_to_recordset($1::json) AS q(n integer, kind text, scope text, name text) ORDER BY q.n`;

/** In one query, a text for each subject that changes when it does. An empty topic and a live token have none. */
export async function readMarks(
  session: Session,
  subjects: readonly Subject[],
): Promise<(string | undefined)[]> {
  const asked = subjects.map(([kind, scope, name], n) => ({ n, kind, scope, name }));
  const rows = await session.query<{ mark: string | null }>(MARKS, [JSON.stringify(asked)]);
  return rows.map(({ mark }) => mark ?? undefined);
}

export async function isTopicEmpty(session: Session, project: string, topic: string): Promise<boolean> {
  const rows = await session.query(
    "SELECT 1 FROM links WHERE project = $1 AND topic = $2 ORDER BY entry, workflow LIMIT 1",
    [project, topic],
  );
  return rows.length === 0;
}
