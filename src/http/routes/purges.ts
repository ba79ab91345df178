import { z } from "zod";
import { Refusal } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import { label } from "../../kernel/workflow/spec-schema.js";
import { findReply } from "../../store/idempotency.js";
import { purgeWorkflow } from "../../store/purge.js";
import { cursorNumber, decodeCursor, pageSchema, takePage } from "../../views/page.js";
import { findWorkflows } from "../../views/workflows.js";
import { requireProjectAdmin } from "../authenticate.js";
import type { Call } from "../call.js";
import { pageQuery } from "../query.js";
import { WORKFLOW, route } from "../route.js";

const purgedSchema = z
  .object({ purged: z.int().describe("How many workflows went.") })
  .meta({ id: "Purged", examples: [{ purged: 1 }] });

const purgeSchema = z
  .object({ id: z.string(), seq: schemas.seq, hash: z.string(), agent: z.string(), at: schemas.replyTime })
  .meta({
    id: "Purge",
    examples: [{ id: "wf-001", seq: 9, hash: "9f2c…", agent: "admin", at: "2030-01-31T12:00:00.000Z" }],
  });

/** A retry finds its workflow gone, and still gets the first reply. */
async function purge(call: Call, find: () => Promise<number[]>): Promise<{ purged: number }> {
  const { store, actor } = call;
  const key = call.idempotency()?.key;
  const pks = await find().catch(async (error: unknown) => {
    if (key !== undefined && (await findReply(store.database, actor, key))) return [];
    throw error;
  });
  return call.write(async (session) => {
    let purged = 0;
    for (const pk of pks) if (await purgeWorkflow(session, pk, actor.agent, store.now())) purged++;
    return { purged };
  });
}

export const purgeRoutes = [
  route({
    method: "DELETE",
    url: WORKFLOW,
    operationId: "purgeWorkflow",
    tag: "Workflows",
    summary: "Purge a workflow with all its history",
    description: "For admins. Only a line in the record of purges remains.",
    reply: purgedSchema,
    handle: (call) =>
      purge(call, () =>
        call.store.readPinned(call.reader, ({ head }) => {
          if (!call.actor.admin)
            throw new Refusal(
              "forbidden",
              "Only an admin may purge a workflow. To close it, set its status.",
            );
          return [head.pk];
        }),
      ),
  }),
  route({
    method: "DELETE",
    url: "/v1/workflows",
    operationId: "purgeWorkflows",
    tag: "Workflows",
    summary: "Purge every workflow with a label",
    query: { label },
    reply: purgedSchema,
    handle: (call) =>
      purge(call, async () => {
        requireProjectAdmin(call.actor, "purge workflows by label");
        const pks: number[] = [];
        for await (const { item } of findWorkflows(call.store, call.actor, call.query, ({ head }) => head.pk))
          pks.push(item);
        return pks;
      }),
  }),
  route({
    method: "GET",
    url: "/v1/purges",
    operationId: "listPurges",
    tag: "Workflows",
    summary: "List the project's purged workflows, each with its last audit hash",
    query: pageQuery,
    reply: pageSchema("PurgePage", purgeSchema),
    async handle({ store, actor, query }) {
      requireProjectAdmin(actor, "list purges");
      const rows = await store.database.kysely
        .selectFrom("purges")
        .selectAll()
        .where("project", "=", actor.project)
        .where("workflow", ">", decodeCursor(query.cursor, cursorNumber) ?? 0)
        .orderBy("workflow")
        .limit(query.limit + 1)
        .execute();
      return takePage(
        rows.map(({ id, seq, hash, agent, at, workflow }) => ({
          item: { id, seq, hash, agent, at: schemas.formatTime(at) },
          position: workflow,
        })),
        query.limit,
      );
    },
  }),
];
