import type { Session } from "../database/index.js";

export interface ScopeRef {
  readonly project: string;
  readonly name: string;
}

/** The counts include expired memories until they are swept. */
export interface ScopeRow {
  readonly pk: number;
  readonly name: string;
  readonly memories: number;
  readonly length: number;
  readonly embeddings: number;
}

/** Those of the scopes that hold anything. */
export function findScopes(session: Session, project: string, names: readonly string[]): Promise<ScopeRow[]> {
  return session.query<ScopeRow>(
    "SELECT * FROM memory_scopes WHERE project = $1 AND name = ANY ($2::text[]) ORDER BY name",
    [project, names],
  );
}

/** Makes the transaction the scope's only writer, creating the scope if need be. */
export async function lockScope(session: Session, { project, name }: ScopeRef): Promise<number> {
  const [row] = await session.query<{ pk: number }>(
    `INSERT INTO memory_scopes AS s (project, name) VALUES ($1, $2)
     ON CONFLICT (project, name) DO UPDATE SET memories = s.memories RETURNING pk`,
    [project, name],
  );
  if (!row) throw new Error("An upsert returned no row");
  return row.pk;
}

/** A scope's name can be a user's id, which must not outlast the user's memories. */
export async function dropScopeIfEmpty(session: Session, scope: number): Promise<void> {
  await session.query("DELETE FROM memory_scopes WHERE pk = $1 AND memories = 0", [scope]);
}
