import type { Change, Draft } from "../commit/draft.js";
import { Unfinished } from "../commit/fan-out.js";
import { pause, setStatusAsSystem, GuardPause } from "../lifecycle/pause.js";
import { SYSTEM_AGENT } from "../names.js";
import { quote } from "../refusal.js";
import { ONLY, recordId, DUE_TOPIC } from "../state/records.js";
import { first } from "../state/snapshot.js";
import { blockersOf } from "../tasks/blockers.js";
import { metaOf } from "../tasks/lookup.js";
import { type Tally, TaskTally, taskTopics } from "../tasks/records.js";
import { outOfSteps } from "../tasks/steps.js";
import { tallyOf, unfinishedOf, updateTally } from "../tasks/tally.js";
import { Workflow, type WorkflowMeta, isClosed } from "../workflow/records.js";

/**
 * Every blocked task leads, through its open dependencies, to one that has none. So if no task is ready, running
 * or waiting on the outside, those are all stuck, and nothing that is left can run.
 */
function nothingCanRun({ blocked, ready, running, waiting }: Tally): boolean {
  return blocked > 0 && ready + running + waiting === 0;
}

export async function checkGuardRails(draft: Draft): Promise<void> {
  const { workflow, spec } = draft.access;
  if (isClosed(workflow.status)) return;
  // Half of a fan-out can look like a dead end, so the commit that finishes it is the one to judge.
  const fansOut = draft.ledger.state.pendingRecords.has(Unfinished.name);
  if (fansOut && (await first(draft.state.links(DUE_TOPIC)))?.kind === Unfinished.name) return;
  const tally = await tallyOf(draft.state);
  const rail =
    workflow.status === "paused" ? (await draft.state.get(GuardPause, ONLY))?.meta.rail : undefined;
  // A pause that a coordinator chose is theirs to end.
  if (workflow.status === "paused" && !rail) return;
  if (spec.source.autoComplete && unfinishedOf(tally) === 0 && tally.completed + tally.failed > 0)
    return close(draft, tally);
  if (rail === "neverRunnable" && nothingCanRun(tally) && spec.source.onDeadEnd === "fail")
    return stopAtDeadEnd(draft, tally);
  if (rail === "neverRunnable" && !nothingCanRun(tally))
    await setStatusAsSystem(draft, "running", "The tasks that could never run have been replanned.");
  const tallyChanged = draft.ledger.changes.has(recordId(TaskTally.name, ONLY));
  if (draft.access.workflow.status === "running" && (tallyChanged || fansOut))
    await pauseIfNeeded(draft, tally, !fansOut && nothingCanRun(await tallyOf(draft.before)));
}

async function pauseIfNeeded(draft: Draft, tally: Tally, wasDeadEnd: boolean): Promise<void> {
  const { stallAfterSteps = Infinity } = draft.access.spec.source;
  const spent = tally.ready > 0 ? outOfSteps(draft, tally) : undefined;
  if (spent !== undefined) return pause(draft, "maxSteps", spent);
  if (tally.idleSteps >= stallAfterSteps && unfinishedOf(tally) > 0) {
    const reason = `The workflow has stalled: ${tally.idleSteps} steps in a row changed no field (stallAfterSteps is ${stallAfterSteps}). See what its tasks are doing, then set it running.`;
    return pause(draft, "stallAfterSteps", reason);
  }
  // Only the commit that brings it about pauses, so that a coordinator can resume and leave it so.
  if (nothingCanRun(tally) && !wasDeadEnd) await stopAtDeadEnd(draft, tally);
}

async function stopAtDeadEnd(draft: Draft, tally: Tally): Promise<void> {
  const why = await whyNothingCanRun(draft, tally);
  if (draft.access.spec.source.onDeadEnd === "fail") await setStatusAsSystem(draft, "failed", why);
  else await pause(draft, "neverRunnable", `${why} Reopen, replan or cancel, and it resumes.`);
}

async function whyNothingCanRun(draft: Draft, { blocked }: Tally): Promise<string> {
  const { state, access } = draft;
  const id = (await first(state.links(taskTopics.held)))?.key ?? "";
  const meta = await metaOf(draft, id);
  const blocker = (await blockersOf(state, access, id, meta)).find(({ reason }) => reason === meta.blockedOn);
  const example = blocker ? ` Task ${quote(id)} is blocked, since ${blocker.detail}.` : "";
  const count = blocked === 1 ? "its one unfinished task" : `its ${blocked} unfinished tasks`;
  return `The workflow has stalled: ${count} can never run.${example}`;
}

function close(draft: Draft, { total, failed }: Tally): Promise<void> {
  return failed > 0
    ? setStatusAsSystem(draft, "failed", `Every task has finished, and ${failed} of ${total} failed.`)
    : setStatusAsSystem(draft, "completed", "Every task has finished.");
}

/** Lets a search for unfinished tasks pass over nearly every closed workflow. */
export async function noteTasksFinished(draft: Draft, { after }: Change<WorkflowMeta>): Promise<void> {
  if (!after || !isClosed(after.meta.status) || after.meta.tasksFinished) return;
  if (unfinishedOf(await tallyOf(draft.state)) === 0)
    await draft
      .as(after.agent)
      .put(Workflow, ONLY, { meta: { ...draft.access.workflow, tasksFinished: true } });
}

/** Whoever sets the status takes over from the guard rail, and a resumed workflow counts its idle steps afresh. */
export async function followStatus(draft: Draft, { before, after }: Change<WorkflowMeta>): Promise<void> {
  if (before?.meta.status !== "paused" || !after) return;
  const { status } = after.meta;
  const setByAgent =
    after.agent !== SYSTEM_AGENT && draft.ledger.state.pendingRevision(Workflow, ONLY, draft.seq)?.ops.length;
  if ((status !== "paused" || setByAgent) && (await draft.state.get(GuardPause, ONLY)))
    await draft.remove(GuardPause, ONLY);
  if (status === "running") await updateTally(draft, () => ({ idleSteps: 0 }));
}
