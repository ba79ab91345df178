import { Refusal } from "../../kernel/refusal.js";

/** Undefined for a workflow that the actor is no member of, or that has just been purged. */
export function unlessGone<Result>(read: Promise<Result>): Promise<Result | undefined> {
  return read.catch((error: unknown) => {
    if (error instanceof Refusal && error.code === "not_found") return undefined;
    throw error;
  });
}
