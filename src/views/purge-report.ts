import { z } from "zod";
import { forkTopic } from "../kernel/history/origin.js";
import { limits } from "../kernel/limits.js";
import type { Session } from "../store/database/index.js";
import {
  type Lineage,
  forksUnder,
  promotedFrom,
  readAncestors,
  readLineages,
  scopesWithMore,
} from "../store/purge-reach.js";

/** Why something remains, and how to remove it. */
const REASONS = {
  fork: "A fork holds a copy of its origin's state. A cascade would take it too.",
  promoted: "It was promoted from a purged workflow. A cascade would take it too.",
  origin: "A purged fork was copied from it. A cascade never goes up to an origin: purge it by its id.",
  lent: "A purged workflow names it in `memoryScopes`, and it holds other memories. DELETE /v1/memories?scope= forgets them.",
  failed:
    "It is counted as gone, but its purge failed, and is tried again until it succeeds. The server's log has the cause.",
};
type Reason = keyof typeof REASONS;

const remainderSchema = z
  .object({
    kind: z.enum(["workflow", "memory", "scope"]),
    id: z.string(),
    reason: z.enum(Object.keys(REASONS) as [Reason]),
    detail: z.string(),
  })
  .meta({ id: "PurgeRemainder" });
type Remainder = z.infer<typeof remainderSchema>;

export const purgedSchema = z
  .object({
    purged: z.int().describe("How many workflows went."),
    forgotten: z.int().optional().describe("How many promoted memories went."),
    workflows: z
      .array(z.object({ id: z.string(), forkOf: z.string().optional() }).meta({ id: "PurgedWorkflow" }))
      .optional(),
    memories: z
      .array(z.object({ id: z.string(), scope: z.string() }).meta({ id: "PurgedMemory" }))
      .optional(),
    remaining: z.array(remainderSchema).optional().describe("What may still hold the workflows' data."),
    truncated: z
      .boolean()
      .optional()
      .describe(`A list was cut at ${limits.pageItems} items. The counts are whole.`),
    dryRun: z.literal(true).optional().describe("Nothing has gone: this is what would."),
  })
  .meta({
    id: "Purged",
    description: "Only `purged`, unless the request names `cascade` or `dryRun`.",
    examples: [{ purged: 1 }],
  });
export type Purged = z.infer<typeof purgedSchema>;

export function remainder(kind: Remainder["kind"], id: string, reason: Reason): Remainder {
  return { kind, id, reason, detail: REASONS[reason] };
}

/** What a purge of the `named` workflows takes and leaves. It names things all over the project, so it is for its admins. */
export async function planPurge(
  session: Session,
  { project, named, cascade }: { project: string; named: readonly number[]; cascade: boolean },
  now: number,
): Promise<{ going: Lineage[]; report: Purged }> {
  const most = limits.pageItems;
  const roots = await readLineages(session, named);
  const forkPks = await forksUnder(
    session,
    project,
    roots.map(({ meta }) => forkTopic(meta)),
  );
  const isNamed = new Set(named);
  const forks = await readLineages(
    session,
    forkPks.filter((pk) => !isNamed.has(pk)),
  );
  const going = cascade ? [...roots, ...forks] : roots;
  const pks = going.map(({ pk }) => pk);
  const family = new Set([...named, ...forkPks]);
  const origins = (await readAncestors(session, project, roots)).filter(({ pk }) => !family.has(pk));
  const promoted = await promotedFrom(session, pks, now, most + 1);
  const scopes = [...new Set(going.flatMap(({ meta }) => meta.memoryScopes ?? []))];
  const lent = await scopesWithMore(session, { project, scopes, pks }, now);

  const remaining = [
    ...origins.map(({ meta }) => remainder("workflow", meta.id, "origin")),
    ...lent.map((scope) => remainder("scope", scope, "lent")),
    ...(cascade ? [] : forks).map(({ meta }) => remainder("workflow", meta.id, "fork")),
    ...(cascade ? [] : promoted.first).map(({ id }) => remainder("memory", id, "promoted")),
  ];
  const memories = cascade ? promoted.first : [];
  const report = {
    purged: going.length,
    forgotten: cascade ? promoted.total : 0,
    workflows: going.slice(0, most).map(({ meta, origin }) => ({ id: meta.id, forkOf: origin?.workflow })),
    memories: memories.slice(0, most),
    remaining: remaining.slice(0, most),
    truncated: [going, memories, remaining].some(({ length }) => length > most),
  };
  return { going, report };
}
