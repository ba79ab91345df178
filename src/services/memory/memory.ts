import { z } from "zod";
import type { RawJson } from "../../kernel/json/index.js";
import * as schemas from "../../kernel/schemas.js";
import { rawValue } from "../../kernel/values.js";
import { memoryScope } from "../../kernel/workflow/memory-scope.js";
import type { MemoryRow } from "../../store/memories/rows.js";

export const memoryExample = {
  id: "mem_5d1c7e0b9a3f2c4e61",
  scope: "user:42",
  key: "home",
  text: "Lives in Lisbon",
  tags: ["profile"],
  version: 1,
  occurredAt: null,
  episode: null,
  supersedes: null,
  supersededBy: null,
  source: { workflow: "wf-001", path: "shared/home", version: 4 },
  createdBy: "lead",
  createdAt: "2030-01-31T12:00:00.000Z",
  updatedBy: "lead",
  updatedAt: "2030-01-31T12:00:00.000Z",
  expiresAt: null,
};

export const memorySchema = z
  .object({
    id: z.string(),
    scope: memoryScope,
    key: z.string().nullable(),
    text: z.string(),
    data: schemas.jsonValue.optional(),
    tags: z.array(z.string()),
    version: z.int().describe("Starts at 1, and rises by one with each change."),
    occurredAt: schemas.replyTime.nullable(),
    episode: z.string().nullable(),
    supersedes: z.string().nullable().describe("The id of the memory that it corrects."),
    supersededBy: z.string().nullable().describe("The id of the memory that corrects it."),
    source: z
      .object({ workflow: z.string(), path: z.string(), version: schemas.version })
      .nullable()
      .describe("The field that it was promoted from."),
    createdBy: z.string(),
    createdAt: schemas.replyTime,
    updatedBy: z.string(),
    updatedAt: schemas.replyTime,
    expiresAt: schemas.replyTime.nullable(),
  })
  .meta({ id: "Memory", examples: [memoryExample] });

export type Memory = Omit<z.infer<typeof memorySchema>, "data"> & { data: RawJson | undefined };

export function describeMemory(row: MemoryRow): Memory {
  const { id, key, version, source_workflow: workflow, source_path: path, source_version: promoted } = row;
  return {
    id,
    scope: row.scope_name,
    key,
    text: JSON.parse(row.text) as string,
    data: rawValue(row.data ?? undefined),
    tags: [...row.tags],
    version,
    occurredAt: row.occurred_at === null ? null : schemas.formatTime(row.occurred_at),
    episode: row.episode,
    supersedes: row.supersedes,
    supersededBy: row.superseded_by,
    source:
      workflow === null || path === null || promoted === null ? null : { workflow, path, version: promoted },
    createdBy: row.created_by,
    createdAt: schemas.formatTime(row.created_at),
    updatedBy: row.updated_by,
    updatedAt: schemas.formatTime(row.updated_at),
    expiresAt: row.expires_at === null ? null : schemas.formatTime(row.expires_at),
  };
}

export function sizeOfMemory({ text, data, tags }: MemoryRow): number {
  return Buffer.byteLength(text) + Buffer.byteLength(data ?? "") + Buffer.byteLength(tags.join());
}
