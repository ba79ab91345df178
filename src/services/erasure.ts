import { z } from "zod";
import { type Actor, systemActor } from "../kernel/access/actor.js";
import type { CommitRequest } from "../kernel/commit/draft.js";
import { FORK_SEQ } from "../kernel/forks/fork-rules.js";
import { erase, everHeld, wasErased, forkErasureJob, type ForkErasure } from "../kernel/history/erase.js";
import { Origin, forkTopic } from "../kernel/history/origin.js";
import { ONLY } from "../kernel/state/records.js";
import type { JobHandler } from "../store/jobs.js";
import { unlessGone } from "../store/reading/unless-gone.js";
import type { Store } from "../store/store.js";
import type { Committed } from "../store/writing/pending-commit.js";
import { findForks } from "../views/forks.js";
import { takePage } from "../views/page.js";
import type { Caller } from "./caller.js";
import { commit } from "./commits.js";

const FORKS_PER_STEP = 20;

type Erased = z.infer<typeof erase.result>;

export interface ErasedField extends Erased {
  readonly forks: string[];
  readonly surviving: string[];
}

/** Commits, then carries each of the commit's erases to the forks and adds those to its result. */
export async function commitAndErase(caller: Caller, request: CommitRequest): Promise<Committed> {
  const committed = await commit(caller, request);
  if (request.dryRun || request.ops[0]?.op !== erase.name) return committed;
  // An erase shares its commit only with other erases.
  const results: ErasedField[] = [];
  for (const result of committed.results)
    results.push(await followErase(caller, committed.seq, result as Erased));
  return { ...committed, results };
}

async function followErase(
  { store, actor, reader }: Caller,
  seq: number,
  { path, moved }: Erased,
): Promise<ErasedField> {
  const of = await store.readPinned(reader, ({ access }) => access.workflow);
  const erasures = [{ path, beforeSeq: seq }, ...(moved ?? [])].map(({ path, beforeSeq = seq }) => ({
    of,
    seq: beforeSeq,
    path,
    agent: actor.agent,
  }));
  for (const erasure of erasures) await store.jobs.runNow(actor.project, forkErasureJob(erasure));
  const [forks, surviving] = [new Set<string>(), new Set<string>()];
  for (const erasure of erasures)
    for await (const { item } of forksWithCopy(store, actor.project, erasure))
      (item.erased ? forks : surviving).add(item.id);
  return { path, moved, forks: [...forks].filter((id) => !surviving.has(id)), surviving: [...surviving] };
}

export function eraseInForks(store: Store): JobHandler<ForkErasure> {
  return async (project, erasure) => {
    const actor = { project, agent: erasure.agent, admin: true };
    const { items, next } = await takePage(forksWithCopy(store, project, erasure), FORKS_PER_STEP);
    const left = items.filter(({ erased }) => !erased);
    for (const { id } of left) await eraseInFork(store, actor, id, erasure.path);
    // Look again: one of them may have been forked and purged meanwhile.
    if (left.length > 0) return erasure;
    return next === null ? undefined : { ...erasure, cursor: next };
  };
}

/** Erases a field of a fork, if it is still there. That starts a job too, for a fork being made of this one. */
async function eraseInFork(store: Store, actor: Actor, workflow: string, path: string): Promise<void> {
  const ops = [{ op: erase.name, path }];
  await unlessGone(store.pipeline.commit({ workflow, actor, request: { ops } }));
}

function forksWithCopy(store: Store, project: string, { of, seq, path, cursor }: ForkErasure) {
  return findForks(store, systemActor(project), { of, cursor }, async ({ head, state }) => {
    const ancestors = (await state.get(Origin, ONLY))?.meta.ancestors ?? [];
    const forkedAt = ancestors.find((ancestor) => forkTopic(ancestor) === forkTopic(of))?.seq ?? 0;
    // What was forked after the erase can hold only a newer value, which a late job must leave alone.
    if (forkedAt >= seq || !(await everHeld(state.at(FORK_SEQ), path))) return undefined;
    return { id: head.id, erased: await wasErased(state, path, FORK_SEQ) };
  });
}
