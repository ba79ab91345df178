import { Readable } from "node:stream";
import { z } from "zod";
import * as schemas from "../../kernel/schemas.js";
import { memoryScope } from "../../kernel/workflow/memory-scope.js";
import { label } from "../../kernel/workflow/spec-schema.js";
import { memoryKey, searchSchema } from "../../services/memory/inputs.js";
import { exportMemories, listMemories } from "../../services/memory/list.js";
import { describeMemory, memoryExample, memorySchema } from "../../services/memory/memory.js";
import { requireMemory } from "../../services/memory/reach.js";
import { findMemories } from "../../services/memory/search.js";
import { pageSchema } from "../../views/page.js";
import { etagOf } from "../conditions.js";
import { untilMoved } from "../moved-project.js";
import { pageQuery, queryBoolean } from "../query.js";
import { CONDITIONAL_READ, route } from "../route.js";

const hitExample = { ...memoryExample, score: 1.87 };
const hitSchema = memorySchema
  .extend({
    score: z.number().describe("Higher is better. Compare only within one reply."),
    similarity: z
      .number()
      .optional()
      .describe("The cosine of its embedding and the search's. Absent if words alone found it."),
  })
  .meta({ id: "MemoryHit", examples: [hitExample] });

const hitsSchema = z
  .object({
    items: z.array(hitSchema),
    next: z.string().nullable().describe("Always null."),
    rankedBy: z
      .enum(["words", "hybrid"])
      .describe("`hybrid` if the query had an embedding, yours or the server's, and there is no `fallback`."),
    fallback: z
      .string()
      .optional()
      .describe("Why it went by words alone, though the server has an embeddings endpoint."),
  })
  .meta({ id: "MemoryHitPage", examples: [{ items: [hitExample], next: null, rankedBy: "words" }] });

export const memoryReadRoutes = [
  route({
    method: "POST",
    url: "/v1/memories/search",
    operationId: "searchMemories",
    summary: "Find the memories that answer a question",
    description: "Ranks by words, by the times that the query names, and with an embedding by meaning too.",
    readOnly: true,
    body: searchSchema,
    reply: hitsSchema,
    handle: async (call) => ({ ...(await findMemories(call, call.body)), next: null }),
  }),
  route({
    method: "GET",
    url: "/v1/memories",
    operationId: "listMemories",
    summary: "List a scope's memories, oldest first",
    query: {
      scope: memoryScope,
      key: memoryKey.optional().describe("Only the one with this key."),
      tag: label.optional(),
      includeSuperseded: queryBoolean.optional(),
      ...pageQuery,
    },
    reply: pageSchema("MemoryPage", memorySchema),
    handle: (call) => listMemories(call, call.query),
  }),
  route({
    method: "GET",
    url: "/v1/memories/export",
    operationId: "exportMemories",
    summary: "Export a scope, one memory a line",
    query: { scope: memoryScope },
    reply: memorySchema
      .extend({
        embedding: z.array(z.number()).optional(),
        embeddingModel: z.string().optional().describe("If the server made the embedding."),
      })
      .meta({ id: "ExportedMemory", examples: [memoryExample] }),
    replyType: "application/x-ndjson",
    async handle(call) {
      const memories = untilMoved(call, await exportMemories(call, call.query.scope));
      const lines = Readable.from(memories, { objectMode: false });
      return void call.reply.type("application/x-ndjson; charset=utf-8").send(lines);
    },
  }),
  route({
    method: "GET",
    url: "/v1/memories/:memoryId",
    operationId: "getMemory",
    summary: "Read a memory",
    ...CONDITIONAL_READ,
    params: { memoryId: schemas.name },
    reply: memorySchema,
    async handle(call) {
      const row = await requireMemory(call, call.params.memoryId);
      void call.reply.header("etag", etagOf(row.version));
      return describeMemory(row);
    },
  }),
];
