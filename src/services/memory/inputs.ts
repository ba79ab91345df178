import { z } from "zod";
import { memoryLimits, limits } from "../../kernel/limits.js";
import { keyTextProblem } from "../../kernel/names.js";
import * as schemas from "../../kernel/schemas.js";
import { embedding } from "../../kernel/workflow/memory-embedding.js";
import { memoryScope } from "../../kernel/workflow/memory-scope.js";
import { label } from "../../kernel/workflow/spec-schema.js";

export const memoryKey = schemas
  .checkedString((text) => keyTextProblem(text, memoryLimits.keyBytes))
  .describe("Unique in its scope. Writing to a key that is taken replaces that memory.");

export const memoryText = z.string().regex(/\S/, "must not be blank").describe("What search looks at.");

export const memoryId = schemas.name;

const TIME_RULE =
  "must be a date, such as 2030-01-31, or an RFC 3339 time with its zone, such as 2030-01-31T12:00:00Z";

/** A date alone is its start in UTC. */
export const moment = z.union([z.iso.date(), schemas.time], { error: TIME_RULE });

const episode = schemas
  .checkedString((text) => keyTextProblem(text, memoryLimits.keyBytes))
  .describe("The conversation or run that it came from. A hit lends weight to its neighbours there.");

export const ifVersion = schemas
  .integer(0)
  .describe("The version that the memory must have; 0 means absent.");

/** What a memory has beside its text. */
export const detailsShape = {
  key: memoryKey.optional(),
  data: schemas.jsonValue.optional().describe("Kept with the memory, and not searched."),
  tags: z.array(label).max(memoryLimits.tags).optional(),
  occurredAt: moment.optional().describe("When it happened, if not now."),
  episode: episode.optional(),
  embedding: embedding.optional(),
  ttlSeconds: schemas.seconds.optional(),
  ifVersion: ifVersion.optional(),
};

/** What only a new memory has. */
export const arrivalShape = {
  supersedes: memoryId
    .optional()
    .describe("The memory of this scope that it corrects. That one is kept, and hidden."),
  dedupe: z
    .boolean()
    .optional()
    .describe("If a memory of the scope says the same, gives that one and stores nothing."),
};

export const entrySchema = z.strictObject({ text: memoryText, ...detailsShape, ...arrivalShape });
export type Entry = z.infer<typeof entrySchema>;

export const correctionSchema = z.strictObject({
  ...detailsShape,
  text: memoryText.optional(),
  key: memoryKey.nullable().optional().describe("If given, the key that it has."),
  occurredAt: moment.nullable().optional(),
  episode: episode.nullable().optional(),
  embedding: embedding.nullable().optional().describe("Null drops it, as does new `text` without a new one."),
  ttlSeconds: schemas.seconds.nullable().optional().describe("From now. Null keeps the memory for good."),
});
export type Correction = z.infer<typeof correctionSchema>;

export const searchSchema = z
  .strictObject({
    query: z
      .string()
      .max(memoryLimits.queryCharacters)
      .optional()
      .describe("A question or some words, with no syntax."),
    scope: z
      .union([memoryScope, z.array(memoryScope).min(1).max(memoryLimits.scopesPerSearch)], {
        error: `must be project, agent:NAME or user:ID, or a list of 1 to ${memoryLimits.scopesPerSearch} of them`,
      })
      .optional()
      .describe("One or several. By default `project` and the agent's own, and never a user's."),
    embedding: embedding.optional(),
    tags: detailsShape.tags.describe("Only memories that have all of these."),
    since: moment.optional().describe("Only memories from then on, by `occurredAt` or else `updatedAt`."),
    until: moment.optional().describe("Only memories up to then. A date includes its whole day."),
    includeSuperseded: z.boolean().optional(),
    limit: schemas.integer(1, limits.pageItems).optional().describe("10 by default."),
  })
  .meta({ id: "SearchMemoriesRequest", examples: [{ query: "Where does she live?", scope: "user:42" }] });

export function timeOf(text: string | null | undefined): number | null {
  return typeof text === "string" ? Date.parse(text) : null;
}
