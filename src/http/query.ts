import { z } from "zod";
import { limits } from "../kernel/limits.js";

/** Stricter than `z.coerce`, which would take an empty value for 0. */
export function queryNumber<Schema extends z.ZodNumber>(schema: Schema) {
  return z.preprocess(
    (text) => (typeof text === "string" && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text),
    schema,
  );
}

export const querySeq = queryNumber(z.int().min(0));

const TRUTH: Readonly<Record<string, boolean>> = { true: true, 1: true, false: false, 0: false };
export const queryBoolean = z.preprocess(
  (text) => (typeof text === "string" ? (TRUTH[text.toLowerCase()] ?? text) : text),
  z.boolean(),
);

export const atQuery = { at: querySeq.optional().describe("Answer as of this `seq`.") };
export const searchQuery = (where: string) => ({
  search: z
    .string()
    .max(limits.searchCharacters)
    .optional()
    .describe(`Text to find in ${where}, in any case.`),
});
export const orderQuery = {
  order: z.enum(["asc", "desc"]).optional().describe("`asc`, oldest first, is the default."),
};

export const pageQuery = {
  limit: queryNumber(
    z
      .int()
      .min(1)
      .overwrite((limit) => Math.min(limit, limits.pageItems)),
  )
    .default(100)
    .describe(`A page holds at most ${limits.pageItems} items, and fewer when they are large.`),
  cursor: z.string().max(4096).optional().describe("The previous page's `next`."),
};
