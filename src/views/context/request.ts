import { z } from "zod";
import { patternProblem } from "../../kernel/workflow/pattern.js";
import { contextLimits } from "../../kernel/limits.js";
import { ARTIFACT_PREFIX } from "../../kernel/names.js";
import * as schemas from "../../kernel/schemas.js";
import type { Snapshot } from "../../kernel/state/snapshot.js";
import type { Reading } from "../../store/store.js";
import { encodings } from "./tokenizer.js";

const includePattern = schemas.checkedString((text) =>
  patternProblem(text.startsWith(ARTIFACT_PREFIX) ? text.slice(ARTIFACT_PREFIX.length) : text),
);

export const contextRequestSchema = z
  .strictObject({
    maxTokens: schemas.integer(1, contextLimits.maxTokens),
    task: schemas.name.optional(),
    include: z
      .array(includePattern)
      .max(contextLimits.includePatterns)
      .optional()
      .describe(
        "Limits other state to these patterns, most needed first. End with `**` to take the rest too.",
      ),
    exclude: z
      .array(includePattern)
      .max(contextLimits.includePatterns)
      .optional()
      .describe("Leaves these patterns out of other state, even where `include` names them."),
    since: schemas.seq
      .optional()
      .describe("Only what changed after this commit, such as an earlier view's `seq`."),
    query: z
      .string()
      .max(contextLimits.queryCharacters)
      .optional()
      .describe("Ranks fields, and finds memories."),
    encoding: z
      .enum(encodings)
      .default("o200k_base")
      // With this default in the document, a client generated for Java does not compile.
      .meta({ default: undefined, description: "`o200k_base` by default." }),
    fit: z
      .enum(["whole", "passages"])
      .optional()
      .describe(
        "`whole` by default. With `passages`, what does not fit whole may come as verbatim passages.",
      ),
    structured: z.boolean().optional().describe("Adds `entries`, to render the view yourself."),
  })
  .meta({ id: "ContextRequest", examples: [{ maxTokens: 2000, task: "write", query: "spring tides" }] });

export type ContextRequest = z.infer<typeof contextRequestSchema>;

/** The workflow that a view is of, and what was asked. */
export interface Subject extends Reading<Snapshot> {
  readonly request: ContextRequest;
  readonly now: number;
  /** The memories that are open to the reader, best first. */
  readonly findMemories: (query: string) => Promise<
    {
      id: string;
      scope: string;
      version: number;
      updatedBy: string;
      text: string;
      occurredAt: string | null;
      updatedAt: string;
    }[]
  >;
}
