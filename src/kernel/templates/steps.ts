import { z } from "zod";
import { jsonLimits, templateLimits } from "../limits.js";
import * as schemas from "../schemas.js";
import { Pattern, patternProblem } from "../workflow/pattern.js";

const pattern = schemas.checkedString(patternProblem);
const pointer = z.string().regex(/^(\/([^~/]|~[01])*)*$/, 'must be a JSON Pointer, such as "/items/0/name"');

const patchOperation = z
  .discriminatedUnion("op", [
    z.strictObject({ op: z.enum(["add", "replace", "test"]), path: pointer, value: schemas.jsonValue }),
    z.strictObject({ op: z.enum(["move", "copy"]), from: pointer, path: pointer }),
    z.strictObject({ op: z.literal("remove"), path: pointer }),
  ])
  .meta({ id: "JsonPatchOperation" });

const stepSchema = z
  .strictObject({
    pattern: pattern.describe("The fields that the step applies to."),
    patch: z
      .array(patchOperation)
      .max(jsonLimits.patchOperations)
      .optional()
      .describe("A JSON Patch for each value, or for each item of a list."),
    moveTo: pattern.optional().describe("The new path. Its wildcards are filled from those of `pattern`."),
    delete: z.literal(true).optional(),
  })
  .refine(
    (step) => Object.keys(step).length === 2,
    "needs exactly one of `patch`, `moveTo` and `delete`; use a step for each",
  )
  .refine(
    ({ pattern, moveTo = pattern }) => wildcardShape(pattern) === wildcardShape(moveTo),
    "`moveTo` needs as many wildcards as `pattern`, and ** only if that has it",
  )
  .meta({ id: "MigrationStep", description: "Has one of `patch`, `moveTo` and `delete`." });

export const migrationSchema = z
  .array(stepSchema)
  .max(templateLimits.stepsPerVersion)
  .describe("The steps that lead from the version before, in order.");

export type StepSource = z.infer<typeof stepSchema>;
export type PatchOperation = z.infer<typeof patchOperation>;

const isWildcard = (segment: string): boolean => /^[*{]/.test(segment);

function wildcardShape(text: string): string {
  return new Pattern(text).shape.split("/").filter(isWildcard).join();
}

/** `version` is the one that it leads to, and `seq` the commit in which the workflow took it. */
export interface Step extends Omit<StepSource, "pattern"> {
  readonly pattern: Pattern;
  readonly version: number;
  readonly seq: number;
}

export interface PathMove {
  readonly from: string;
  readonly to: string;
  readonly seq: number;
}

/** What some steps do to whatever is at one path. */
export interface PathChange {
  /** Undefined if it is deleted. */
  readonly to: string | undefined;
  readonly patches: readonly { readonly version: number; readonly patch: PatchOperation[] }[];
  /** At most one for each commit. */
  readonly moves: readonly PathMove[];
}

/** Undefined if no step concerns the path. */
export function changeOfPath(steps: readonly Step[], path: string): PathChange | undefined {
  const patches: PathChange["patches"][number][] = [];
  const moves: PathMove[] = [];
  let to = path;
  for (const { pattern, patch, moveTo, version, seq } of steps) {
    const segments = to.split("/");
    if (!pattern.match(segments)) continue;
    if (patch) patches.push({ version, patch });
    else if (moveTo === undefined) return { to: undefined, patches, moves };
    else {
      const from = (moves.at(-1)?.seq === seq ? moves.pop()?.from : undefined) ?? to;
      to = movedPath(pattern, moveTo, segments);
      if (to !== from) moves.push({ from, to, seq });
    }
  }
  return patches.length + moves.length === 0 ? undefined : { to, patches, moves };
}

/** A placeholder that both patterns name keeps its segment. The other wildcards are filled in order. */
function movedPath(pattern: Pattern, moveTo: string, path: readonly string[]): string {
  const target = moveTo.split("/");
  const isShared = (segment: string): boolean =>
    segment.startsWith("{") && target.includes(segment) && pattern.segments.includes(segment);
  const matched = (index: number): string =>
    path.slice(index, pattern.segments[index] === "**" ? undefined : index + 1).join("/");
  const inOrder = pattern.segments.flatMap((segment, index) =>
    isWildcard(segment) && !isShared(segment) ? matched(index) : [],
  );
  return target
    .map((segment) => {
      if (isShared(segment)) return matched(pattern.segments.indexOf(segment));
      return isWildcard(segment) ? inOrder.shift() : segment;
    })
    .join("/");
}
