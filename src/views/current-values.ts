import { z } from "zod";
import type { Access } from "../kernel/access/access.js";
import { holdsOneWrite } from "../kernel/fields/keep-proposal.js";
import { sizeOfField, visibleValue } from "../kernel/fields/reading.js";
import { Field } from "../kernel/fields/records.js";
import { proposalLimits } from "../kernel/limits.js";
import * as schemas from "../kernel/schemas.js";
import type { Records } from "../kernel/state/snapshot.js";

export const currentValuesSchema = z.record(
  z.string(),
  z.object({
    version: schemas.version,
    updatedBy: z.string().optional(),
    value: schemas.jsonValue.optional().describe("Left out if you may not read it, or for its size."),
    reducer: z.string().optional().describe("For a field that accumulates what is written."),
  }),
);

/** What the fields hold, for whoever decides on a change to them. */
export async function currentValues(
  state: Records,
  access: Access,
  paths: Iterable<string>,
): Promise<object> {
  const shown: [string, object][] = [];
  let bytes = 0;
  for (const path of new Set(paths)) {
    const readable = await access.canRead(path);
    if (!readable && !(await access.canWrite(path))) continue;
    const field = await state.get(Field, path);
    if (field && readable) bytes += sizeOfField(field);
    const value =
      field && bytes <= proposalLimits.shownBytes ? await visibleValue(state, access, field) : undefined;
    const rule = access.spec.fields.ruleFor(path);
    const reducer = rule && !holdsOneWrite(rule) ? rule.reducer : undefined;
    shown.push([path, { version: field?.version ?? 0, updatedBy: field?.agent, value, reducer }]);
  }
  return Object.fromEntries(shown);
}
