import { z } from "zod";
import { ExactNumber } from "../json/index.js";
import { memoryLimits } from "../limits.js";

// Within these, the squares that a cosine sums neither overflow nor vanish in single precision.
const LARGEST_COMPONENT = 1e15;
const SMALLEST_LENGTH = 1e-15;

export const embedding = z
  .preprocess(
    (input) =>
      Array.isArray(input)
        ? input.map((part: unknown) => (part instanceof ExactNumber ? Number(part.text) : part))
        : input,
    z
      .array(z.number().min(-LARGEST_COMPONENT).max(LARGEST_COMPONENT))
      .min(1)
      .max(memoryLimits.embeddingDimensions)
      .refine(
        (parts) => parts.some((part) => Math.abs(part) >= SMALLEST_LENGTH),
        "must not be all zeros, which has no direction",
      )
      .overwrite((parts) => parts.map(Math.fround)),
  )
  .describe("From a model of your choice; one size for a whole scope. Needs pgvector.");
