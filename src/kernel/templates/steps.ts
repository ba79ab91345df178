import { z } from "zod";
import { templateLimits } from "../limits.js";
import * as schemas from "../schemas.js";
import { patternProblem } from "../workflow/pattern.js";

const pattern = schemas.checkedString(patternProblem);

export const migrationSchema = z
  .array(
    z
      .strictObject({
        pattern: pattern.describe("The fields that the step applies to."),
        patch: z
          .array(schemas.jsonValue)
          .optional()
          .describe("A JSON Patch for each value, or for each item of a list."),
        moveTo: pattern
          .optional()
          .describe("The new path. Its wildcards are filled from those of `pattern`."),
        delete: z.literal(true).optional(),
      })
      .meta({ id: "MigrationStep", description: "Has one of `patch`, `moveTo` and `delete`." }),
  )
  .max(templateLimits.stepsPerVersion)
  .describe("The steps that lead from the version before, in order.");

export type Step = z.infer<typeof migrationSchema>[number];
