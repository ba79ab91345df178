import { z } from "zod";
import type { Content } from "../artifacts/records.js";
import * as schemas from "../schemas.js";
import type { RecordKind } from "../state/records.js";
import type { SpecSource } from "../workflow/spec-schema.js";
import type { Draft } from "./draft.js";
import type { OperationInput } from "./operation.js";

/** What any write may say about itself. */
export const annotationShape = {
  reason: schemas.prose.optional().describe("Why, for whoever reads the audit log."),
  correlationId: schemas.correlationId.optional(),
  receipt: schemas.name.optional().describe("The receipt of the context view that the agent acted on."),
};

export const commitOptionsShape = {
  reads: schemas.reads.optional(),
  unchangedSince: z
    .strictObject({ seq: schemas.seq, prefix: schemas.prefix.optional() })
    .optional()
    .describe(
      "Refuses the commit if any readable field under the prefix has changed, or appeared, after `seq`.",
    ),
  lease: z
    .string()
    .max(512)
    .optional()
    .describe("A claim's token. The commit is refused unless the lease is live."),
  priority: schemas.priority.optional(),
  ...annotationShape,
  dryRun: z.boolean().optional().describe("Checks everything and stores nothing."),
};

export interface CommitRequest extends z.infer<z.ZodObject<typeof commitOptionsShape>> {
  readonly ops: readonly OperationInput[];
  /** Makes this the workflow's first commit; `seed` fills it before the operations apply. */
  readonly create?: { readonly id: string; readonly spec: SpecSource; seed?(draft: Draft): Promise<void> };
  /** The bytes that came as the body of this very request. No caller can set it, so a hash grants nothing. */
  readonly upload?: Content | undefined;
  readonly traceparent?: string | undefined;
}

/** What the audit log keeps of a commit besides its changes. Names and numbers only: it cannot be erased. */
export interface CommitContext {
  reads?: Record<string, number> | undefined;
  unchangedSince?: CommitRequest["unchangedSince"];
  fence?: number | undefined;
  priority?: number | undefined;
  receipt?: string | undefined;
  traceparent?: string | undefined;
}

/** A commit's reason is a revision like any other, so that it can be erased. */
export const Reason: RecordKind<Record<string, never>> = { name: "reason", keep: "history" };
