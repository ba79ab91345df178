import { z } from "zod";
import { memoryLimits } from "../../kernel/limits.js";
import * as schemas from "../../kernel/schemas.js";
import type { VersionCondition } from "../../kernel/state/versions.js";
import { memoryScope } from "../../kernel/workflow/memory-scope.js";
import { createMemory, createMemories, updateMemory, promoteField } from "../../services/memory/changes.js";
import { importMemories } from "../../services/memory/import.js";
import {
  arrivalShape,
  correctionSchema,
  detailsShape,
  entrySchema,
  memoryText,
} from "../../services/memory/inputs.js";
import { memoryExample } from "../../services/memory/memory.js";
import type { Written } from "../../services/memory/write.js";
import type { Call } from "../call.js";
import { etagOf, underCondition } from "../conditions.js";
import { WORKFLOW, route } from "../route.js";
import { withBody } from "../streaming.js";

const { id, scope, key, text } = memoryExample;
const writtenSchema = z
  .object({
    id: z.string(),
    version: z.int(),
    created: z.boolean().optional().describe("With `dedupe`: false if it was there already."),
  })
  .meta({ id: "MemoryWritten", examples: [{ id, version: 1 }] });

const DUPLICATE = "With `dedupe`: this memory says the same already.";

const versioned = {
  headers: { "If-Match": "The memory's ETag." },
  reply: writtenSchema,
  errors: ["version_conflict", "already_exists"],
} as const;

async function writeOne(
  call: Call<unknown, unknown, { ifVersion?: number | undefined }>,
  write: (condition: VersionCondition) => Promise<Written>,
): Promise<Written> {
  const written = await underCondition(call.request.headers, call.body.ifVersion, write);
  if (written.created === false) void call.reply.code(200);
  void call.reply.header("etag", etagOf(written.version));
  if (call.request.method === "POST") void call.reply.header("location", `/v1/memories/${written.id}`);
  return written;
}

export const memoryWriteRoutes = [
  route({
    ...versioned,
    method: "POST",
    url: "/v1/memories",
    operationId: "createMemory",
    summary: "Remember something",
    description: "With a `key` that is taken, it replaces that memory whole, as its next version.",
    body: entrySchema
      .extend({ scope: memoryScope })
      .meta({ id: "CreateMemoryRequest", examples: [{ scope, key, text }] }),
    status: 201,
    alreadyDone: DUPLICATE,
    handle: (call) => writeOne(call, (condition) => createMemory(call, { ...call.body, ...condition })),
  }),
  route({
    method: "POST",
    url: "/v1/memories/batch",
    operationId: "createMemories",
    summary: "Remember many things in one scope, all or none",
    body: z
      .strictObject({
        scope: memoryScope,
        items: z.array(entrySchema).min(1).max(memoryLimits.batchMemories),
      })
      .meta({ id: "CreateMemoriesRequest", examples: [{ scope, items: [{ key, text }] }] }),
    status: 201,
    reply: z
      .object({ items: z.array(writtenSchema) })
      .meta({ id: "MemoriesWritten", examples: [{ items: [{ id, version: 1 }] }] }),
    errors: ["version_conflict", "already_exists"],
    handle: (call) => createMemories(call, call.body.scope, call.body.items),
  }),
  route({
    method: "POST",
    url: "/v1/memories/import",
    operationId: "importMemories",
    summary: "Import an exported scope, all or none",
    description:
      "The file may be gzipped. Only an admin's import keeps the authors. An error has its `line`.",
    query: { scope: memoryScope },
    body: z.string().meta({
      id: "MemoriesFile",
      format: "binary",
      description: "One exported memory a line. Only `text` is required.",
      examples: [`${JSON.stringify({ key, text })}\n`],
    }),
    bodyTypes: ["application/x-ndjson"],
    streamsBody: true,
    status: 201,
    reply: z
      .object({
        imported: z.int(),
        skipped: z.int().describe("They had expired, or were in the scope already."),
      })
      .meta({ id: "MemoriesImported", examples: [{ imported: 1, skipped: 0 }] }),
    errors: ["already_exists"],
    handle: (call) => withBody(call, (body) => importMemories(call, call.query.scope, body)),
  }),
  route({
    ...versioned,
    method: "PUT",
    url: "/v1/memories/:memoryId",
    operationId: "updateMemory",
    summary: "Correct a memory",
    description: "What the body leaves out stays as it is. The earlier text is not kept.",
    params: { memoryId: schemas.name },
    body: correctionSchema
      .extend({ scope: memoryScope.optional().describe("If given, the scope that it has.") })
      .refine(
        (body) =>
          [
            body.text,
            body.data,
            body.tags,
            body.occurredAt,
            body.episode,
            body.embedding,
            body.ttlSeconds,
          ].some((member) => member !== undefined),
        "changes nothing; give text, data, tags, occurredAt, episode, embedding or ttlSeconds",
      )
      .meta({ id: "UpdateMemoryRequest", examples: [{ text: "Lives in Porto", ifVersion: 1 }] }),
    handle: (call) =>
      writeOne(call, (condition) => updateMemory(call, call.params.memoryId, { ...call.body, ...condition })),
  }),
  route({
    ...versioned,
    method: "POST",
    url: `${WORKFLOW}/promote`,
    operationId: "promoteField",
    summary: "Make a memory of a field",
    description: "Needs read access. Every redaction of the field applies, and the memory keeps its source.",
    body: z
      .strictObject({
        path: schemas.path,
        scope: memoryScope,
        text: memoryText.optional().describe("Stands in for the field's value."),
        ...detailsShape,
        ...arrivalShape,
      })
      .meta({ id: "PromoteRequest", examples: [{ path: "shared/home", scope }] }),
    status: 201,
    alreadyDone: DUPLICATE,
    errors: ["version_conflict", "already_exists", "unknown_field"],
    handle: (call) => writeOne(call, (condition) => promoteField(call, { ...call.body, ...condition })),
  }),
];
