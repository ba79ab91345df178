import type { Draft } from "../commit/draft.js";
import { parseJson } from "../json/index.js";
import { type RecordKind, joinKey, sortable } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { Pattern } from "../workflow/pattern.js";
import type { PathMove, Step, StepSource } from "./steps.js";

/**
 * Keyed by `sortable(version)`: a version of its template that the workflow was migrated to or through. Its value is
 * that version's steps, so that an older point can be restored where the template is unknown, as after an import.
 */
export const Migration: RecordKind<{ from: number }> = { name: "migration", keep: "both" };

/** Values of one field went to another in commit `seq`. An erase follows these. */
export const Move: RecordKind<PathMove> = { name: "move", keep: "both" };

export async function recordMoves(draft: Draft, moves: readonly PathMove[]): Promise<void> {
  for (const meta of moves) await draft.put(Move, joinKey(meta.from, meta.to, String(meta.seq)), { meta });
}

/** The steps that lead from the version `then` to that of `present`. */
export async function stepsAfter(present: Records, then: number | undefined): Promise<Step[]> {
  const steps: Step[] = [];
  if (then === undefined) return steps;
  for await (const { key, value = "[]", version: seq } of present.scan(Migration, { after: sortable(then) }))
    for (const step of parseJson(value) as StepSource[])
      steps.push({ ...step, pattern: new Pattern(step.pattern), version: Number(key), seq });
  return steps;
}
