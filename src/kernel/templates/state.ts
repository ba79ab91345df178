import type { Access } from "../access/access.js";
import type { Draft } from "../commit/draft.js";
import { canSee } from "../proposals/rights.js";
import { endApprovals, migrateProposals } from "./decisions.js";
import { migrateFields } from "./fields.js";
import { Misfits } from "./misfits.js";
import { References } from "./references.js";
import type { Step } from "./steps.js";
import { migrateTasks } from "./tasks.js";

export interface StateChanges {
  readonly changed: number;
  readonly staleTasks: string[];
  readonly staleApprovals: string[];
  readonly expiredProposals: string[];
}

/** Brings the draft's state to the draft's spec, or refuses. `before` has the agent's rights under the spec that the state fits. */
export async function migrateState(
  draft: Draft,
  steps: readonly Step[],
  before: Access,
): Promise<StateChanges> {
  const misfits = new Misfits(draft, before);
  const rewritten = await migrateFields(draft, steps, before.spec, misfits);
  const references = new References(draft, steps, rewritten);
  const staleTasks = await migrateTasks(draft, references, misfits);
  await misfits.refuseIfAny();
  const expiredProposals: string[] = [];
  for (const { key, meta } of await migrateProposals(draft, references))
    if (await canSee(before, meta)) expiredProposals.push(key);
  return {
    changed: rewritten.size,
    staleTasks,
    staleApprovals: await endApprovals(draft, references),
    expiredProposals,
  };
}
