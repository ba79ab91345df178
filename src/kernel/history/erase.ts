import { z } from "zod";
import type { Actor } from "../access/actor.js";
import { Approval } from "../approvals/records.js";
import { pathsNamedBy } from "../approvals/wording.js";
import type { Draft, StorageStep } from "../commit/draft.js";
import { type Job, startJob } from "../commit/job.js";
import { defineOperation } from "../commit/operation.js";
import { Erasure, Field, FieldCopy } from "../fields/records.js";
import { Effect, effectPath } from "../effects/records.js";
import { parseErasablePath } from "../fields/erasable.js";
import { pathProblem } from "../names.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { joinKey } from "../state/records.js";
import { type Records, first } from "../state/snapshot.js";
import { Move } from "../templates/records.js";
import { type MovedCopy, movedCopiesOf, movedCopiesSchema } from "./moved-copies.js";
import type { Ancestor } from "./origin.js";
import { partsOf } from "./parts.js";

/** Blanks whatever commits before `seq` stored of the field. */
export interface EraseStep extends StorageStep {
  readonly name: "erase";
  readonly path: string;
  readonly seq: number;
  /** Replaces `seq` for the field's own revisions. */
  readonly fieldSeq: number;
}

export const ERASE_IN_FORKS = "erase in forks";

/** An erase, by `agent` in commit `seq`, that the forks have yet to follow: no commit spans two workflows. */
export interface ForkErasure {
  readonly of: Ancestor;
  readonly seq: number;
  readonly path: string;
  readonly agent: string;
  readonly cursor?: string;
}

export function forkErasureJob(input: ForkErasure): Job {
  const { of, seq, path } = input;
  return { kind: ERASE_IN_FORKS, key: JSON.stringify([of.id, of.createdAt, seq, path]), input };
}

/** A token that is limited to one workflow changes no other. */
export function reachesForks(actor: Actor, keepForks: boolean): boolean {
  return !keepForks && actor.workflow === undefined;
}

/** Whether what commit `version` stored of the field has been erased, as of `state`. */
export async function wasErased(state: Records, path: string, version: number): Promise<boolean> {
  return (await erasedBefore(state, path)) > version;
}

async function erasedBefore(state: Records, path: string): Promise<number> {
  const erasure = await state.get(Erasure, path);
  return erasure?.meta.beforeSeq ?? erasure?.version ?? 0;
}

/** Whether any commit up to `state` stored a value of the field, one meant for it, or what may quote it. */
export async function everHeld(state: Records, path: string): Promise<boolean> {
  const written = await first(state.revisions(Field, path, { from: 0, to: state.seq }));
  if (written ?? (await first(state.scan(FieldCopy, { prefix: joinKey(path, "") })))) return true;
  for await (const { meta } of state.scan(Move)) if (meta.from === path || meta.to === path) return true;
  for await (const { meta } of state.scan(Approval)) if (pathsNamedBy(meta).includes(path)) return true;
  return (await effectsThatRead(state, path)).length > 0;
}

export const erase = defineOperation({
  name: "erase",
  description: "Removes a field and forgets every value that it has held, here and in forks. For admins.",
  input: {
    path: schemas
      .checkedString((text) => pathProblem(parseErasablePath(text)?.id ?? text))
      .describe(
        "A field's path. `/effects/ID` or `/questions/ID` erases what was written into one of those.",
      ),
    keepForks: z.boolean().optional().describe("Leave the field in forks, and list them as `surviving`."),
  },
  result: z.object({ path: z.string(), moved: movedCopiesSchema }),
  allowedWhile: "closed",
  exclusive: true,
  async apply(draft, { path, keepForks = false }) {
    if (!draft.actor.admin)
      throw new Refusal(
        "forbidden",
        `Only an admin may erase.${parseErasablePath(path) ? "" : " To remove a field's present value, delete it."}`,
      );
    // Another operation could copy the value into this very commit, which the erasure does not cover.
    if (draft.request.ops.some(({ op }) => op !== "erase"))
      throw new Refusal(
        "invalid_request",
        "An erase shares its commit only with other erases. Send the rest apart.",
      );
    if (!(await everHeld(draft.state, path)))
      throw new Refusal(
        "not_found",
        `${quote(path)} has never held a value. Check its spelling. An effect is \`/effects/ID\`, and a question \`/questions/ID\`.`,
        { path },
      );
    const moved = await movedCopiesOf(draft.before, path);
    for (const place of [{ path }, ...moved] as MovedCopy[]) {
      const parts = await partsOf(draft.before, place.path, place.beforeSeq);
      const quoting = new Set([...parts, ...(await effectsQuoting(draft.before, place.path))]);
      quoting.delete(place.path);
      await eraseOne(draft, place, keepForks);
      for (const each of quoting) await eraseOne(draft, { path: each }, keepForks);
    }
    return { path, moved: moved.length > 0 ? moved : undefined };
  },
});

async function effectsThatRead(state: Records, path: string): Promise<string[]> {
  const ids: string[] = [];
  for await (const { key, meta } of state.scan(Effect)) if (meta.paths.includes(path)) ids.push(key);
  return ids;
}

/** An effect's request may quote what it read, and what its approval was about. It is stored from the approval on. */
async function effectsQuoting(state: Records, path: string): Promise<string[]> {
  if (parseErasablePath(path)) return [];
  const quoting = await effectsThatRead(state, path);
  for await (const { meta } of state.scan(Approval))
    if (meta.effect !== undefined && pathsNamedBy(meta).includes(path)) quoting.push(meta.effect);
  return quoting.map(effectPath);
}

async function eraseOne(draft: Draft, { path, beforeSeq }: MovedCopy, keepForks: boolean): Promise<void> {
  const { state, actor } = draft;
  const seq = beforeSeq ?? draft.seq;
  const [field, earlier] = await Promise.all([state.get(Field, path), state.get(Erasure, path)]);
  const removes = field !== undefined && beforeSeq === undefined;
  if (removes) await draft.remove(Field, path, "erase");
  const meta = {
    wasSet: removes || earlier?.meta.wasSet === true,
    beforeSeq: beforeSeq && Math.max(beforeSeq, await erasedBefore(state, path)),
  };
  await draft.put(Erasure, path, { meta }, "erase");
  // The commit that moved the values away may hold copies of them, and another field's value at the path.
  const step: EraseStep = { name: "erase", path, seq: beforeSeq ? beforeSeq + 1 : seq, fieldSeq: seq };
  draft.ledger.storageSteps.push(step);
  if (reachesForks(actor, keepForks)) {
    const { id, createdAt } = draft.access.workflow;
    startJob(draft, forkErasureJob({ of: { id, createdAt }, seq, path, agent: actor.agent }));
  }
}
