import { Refusal } from "../refusal.js";
import * as schemas from "../schemas.js";

/** A decision's precondition. A version would not do: a workflow that is purged and made again repeats its versions. */
export function seenTime(member: string) {
  return schemas.time
    .optional()
    .describe(`The \`${member}\` that you read. With any other, nothing is done.`);
}

export function requireSeenTime(seen: string | undefined, present: number, what: string): void {
  if (seen === undefined || Date.parse(seen) === present) return;
  throw new Refusal("stale_read", `${what} is not as you read it. Read it again, and decide again.`);
}
