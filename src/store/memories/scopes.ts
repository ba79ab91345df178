import type { Expression, Selectable } from "kysely";
import type { Session } from "../database/index.js";
import { anyOf } from "../database/sql.js";
import type { MemoryScopeRow } from "../tables.js";

export type ScopeRow = Selectable<MemoryScopeRow>;
export type ScopeRef = Pick<ScopeRow, "project" | "name">;

/** Those of the scopes that hold anything. */
export function findScopes(session: Session, project: string, names: readonly string[]): Promise<ScopeRow[]> {
  return session.kysely
    .selectFrom("memory_scopes")
    .selectAll()
    .where((eb) => eb.and({ project, name: anyOf(names) }))
    .orderBy("name")
    .execute();
}

/** Makes the transaction the scope's only writer, creating the scope if need be. */
export async function lockScope(session: Session, { project, name }: ScopeRef): Promise<number> {
  const { pk } = await session.kysely
    .insertInto("memory_scopes")
    .values({ project, name })
    .onConflict((conflict) =>
      conflict
        .columns(["project", "name"])
        .doUpdateSet((eb) => ({ memories: eb.ref("memory_scopes.memories") })),
    )
    .returning("pk")
    .executeTakeFirstOrThrow();
  return pk;
}

/** Locks those of the scopes that exist, and gives them. In one order, so that two of these cannot deadlock. */
export async function lockScopes(
  { kysely }: Session,
  pks: readonly number[] | Expression<number[]>,
): Promise<number[]> {
  const locked = await kysely
    .selectFrom("memory_scopes")
    .select("pk")
    .where("pk", "=", anyOf(pks))
    .orderBy("pk")
    .forUpdate()
    .execute();
  return locked.map(({ pk }) => pk);
}

/** A scope's name can be a user's id, which must not outlast the user's memories. */
export async function dropScopeIfEmpty(session: Session, scope: number): Promise<void> {
  await session.kysely
    .deleteFrom("memory_scopes")
    .where("pk", "=", scope)
    .where("memories", "=", 0)
    .execute();
}
