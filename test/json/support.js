import fc from "fast-check";
import { JsonError } from "../../src/kernel/json/index.js";

export const SEEDED = { seed: 20, numRuns: 100 };

/** Without -0, which JSON.stringify writes as 0. */
export const plainJson = fc
  .jsonValue({ stringUnit: "binary" })
  .map((value) => JSON.parse(JSON.stringify(value)));

export const numberText = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,22})?([eE][+-]?\d{1,2})?$/);

export const nested = (depth, inner = "") => "[".repeat(depth) + inner + "]".repeat(depth);

/** The JsonError that an action throws, as "kind: message". */
export function refusal(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof JsonError) return `${error.kind}: ${error.message}`;
    throw error;
  }
  throw new Error("Nothing was refused.");
}
