import { workflowNotFound } from "../kernel/access/access.js";
import type { CommitRequest } from "../kernel/commit/draft.js";
import { Refusal } from "../kernel/refusal.js";
import { first } from "../kernel/state/snapshot.js";
import { claimNextTask } from "../kernel/tasks/claim.js";
import { taskTopics } from "../kernel/tasks/records.js";
import type { TemplateRef } from "../kernel/workflow/records.js";
import { type Labels, wantedLabels } from "../kernel/workflow/spec-schema.js";
import { findReply, replay } from "../store/idempotency.js";
import { unlessGone } from "../store/reading/unless-gone.js";
import type { Store } from "../store/store.js";
import type { Committed } from "../store/writing/pending-commit.js";
import {
  type ClaimCandidate,
  type Claimers,
  bestInIndex,
  candidatesToResume,
  candidatesAnywhere,
  candidatesIn,
} from "../views/tasks/work.js";
import type { Caller, LongPoll } from "./caller.js";
import { requireTemplateName } from "./creation.js";
import { actingAs, type Identity } from "./identity.js";

interface ClaimRequest extends TemplateRef, Pick<CommitRequest, "reason" | "correlationId"> {
  readonly workflow?: string | undefined;
  readonly agents?: readonly string[] | undefined;
  readonly labels?: Labels | undefined;
  readonly resume?: boolean | undefined;
  readonly leaseSeconds?: number | undefined;
  readonly waitSeconds?: number | undefined;
}

/** After so many lost races, a claim goes through the candidates by itself. */
const SHARED_SEARCHES = 3;

type Attempt = () => Promise<Committed | undefined>;

/** Claims the best ready task. `wait` repeats an attempt until it succeeds or the time is up. */
export async function claimNext(
  caller: Caller,
  request: ClaimRequest,
  wait: (poll: LongPoll, attempt: Attempt) => ReturnType<Attempt>,
): Promise<Committed | undefined> {
  const { actor } = caller;
  const { agents, waitSeconds, template, templateVersion, workflow = actor.workflow } = request;
  requireTemplateName(request);
  const wanted = { labels: wantedLabels(request.labels), template, templateVersion };
  const actors = agents ? [...new Set(agents)].map((agent) => actingAs(actor, agent)) : [actor];
  const claimers = { actors, wanted };
  const group = JSON.stringify([
    "claim",
    actors.map(({ agent, admin }) => [agent, admin]),
    actor.workflow,
    wanted,
  ]);
  const topic = workflow === undefined ? taskTopics.queues : undefined;
  const claimBest = () =>
    workflow === undefined
      ? claimAnywhere(caller, request, claimers, group)
      : claimBestIn(caller, request, claimers, workflow);
  // A duplicate in flight may take the last task at any time, so the key is looked up after each search.
  const attempt = async () => (await claimBest()) ?? earlierClaim(caller);
  // One agent in one workflow has nothing to choose between, so it need not search before it tries.
  const only = plainClaimer(claimers);
  return (
    (request.resume ? await resumeHeld(caller, request, claimers, workflow) : undefined) ??
    (only && workflow !== undefined ? await claimIn(caller, request, workflow, only) : undefined) ??
    (await wait({ waitSeconds, group, topic, workflow }, attempt)) ??
    (waitSeconds ? await earlierClaim(caller) : undefined)
  );
}

/** The agent of a claim that is for one, and that takes any workflow. */
function plainClaimer({ actors, wanted }: Claimers<Identity>): Identity | undefined {
  return actors.length === 1 && wanted.labels.length === 0 && !wanted.template ? actors[0] : undefined;
}

/** The status of the workflow that a claim was limited to, unless it is running. */
export async function stoppedStatus(
  { store, actor }: Caller,
  { agents, workflow = actor.workflow }: ClaimRequest,
): Promise<string | undefined> {
  if (workflow === undefined) return undefined;
  for (const agent of agents ?? [undefined]) {
    const reader = { actor: agent === undefined ? actor : actingAs(actor, agent), workflow };
    const status = await unlessGone(store.readPinned(reader, ({ access }) => access.workflow.status));
    if (status) return status === "running" ? undefined : status;
  }
  return undefined;
}

/** For the claim that follows a request's own commit. It has a key of its own, so that a retry gets both again. */
export function followingCaller(caller: Caller): Caller {
  const { store, actor, reader, traceparent } = caller;
  const sent = caller.idempotency();
  // No header holds a line break, so no caller's key is this one.
  const idempotency = () => sent && { ...sent, key: `${sent.key}\nnext` };
  return { store, actor, reader, traceparent, lease: undefined, idempotency };
}

/** A retry must get its task back even when no other is ready. */
async function earlierClaim(caller: Caller): Promise<Committed | undefined> {
  const idempotency = caller.idempotency();
  if (!idempotency) return undefined;
  const { database, keyring } = caller.store;
  const stored = await findReply(database, caller.actor, idempotency.key);
  return stored && (replay(stored, idempotency, keyring) as Committed);
}

async function resumeHeld(
  caller: Caller,
  request: ClaimRequest,
  claimers: Claimers<Identity>,
  only: string | undefined,
): Promise<Committed | undefined> {
  for (const { workflow, actor } of await candidatesToResume(caller.store, only, claimers)) {
    const resumed = await claimIn(caller, request, workflow.id, actor, true);
    if (resumed) return resumed;
  }
  return undefined;
}

async function claimBestIn(
  caller: Caller,
  request: ClaimRequest,
  claimers: Claimers<Identity>,
  workflow: string,
): Promise<Committed | undefined> {
  const candidates = await candidatesIn(caller.store, workflow, claimers);
  if (!candidates) throw workflowNotFound(workflow);
  for (const { actor } of candidates) {
    const claimed = await claimIn(caller, request, workflow, actor);
    if (claimed) return claimed;
  }
  return undefined;
}

/** `group` is equal for claims that have the same candidates. */
async function claimAnywhere(
  caller: Caller,
  request: ClaimRequest,
  claimers: Claimers<Identity>,
  group: string,
): Promise<Committed | undefined> {
  const { store } = caller;
  const { project } = caller.actor;
  const candidates = () => busyLast(store, candidatesAnywhere(store, project, claimers));
  // An expired lease or an ended back-off may be all that stands before a task.
  const search = <Found>(find: () => Promise<Found | undefined>) =>
    store.timers.advanceAndSearch(project, claimers.actors, find);
  const claimAt = ({ workflow, actor: { agent } }: ClaimCandidate<Identity>) => {
    // A shared search names the agent with another request's token.
    const actor = claimers.actors.find((own) => own.agent === agent) ?? caller.actor;
    return claimIn(caller, request, workflow.id, actor).catch((error: unknown) => {
      // Other refusals are about the request, such as a key that it used before.
      if (error instanceof Refusal && !["rate_limited", "too_large"].includes(error.code)) throw error;
      store.failures.note("claim", workflow, error);
    });
  };
  const claimAtAny = async (): Promise<Committed | undefined> => {
    for await (const candidate of candidates()) {
      const claimed = await claimAt(candidate);
      if (claimed) return claimed;
    }
    return undefined;
  };

  const findBest = async () => {
    const only = plainClaimer(claimers);
    const indexed = only && (await bestInIndex(store, only));
    return indexed ? indexed[0] : search(() => first(candidates()));
  };

  for (const tried = new Set<number>(); tried.size < SHARED_SEARCHES;) {
    const best = await store.searches.run(`${project}/${group}`, findBest);
    if (!best) return undefined;
    if (tried.has(best.workflow.pk)) break;
    tried.add(best.workflow.pk);
    const claimed = await claimAt(best);
    if (claimed) return claimed;
  }
  return search(claimAtAny);
}

/** A workflow that is in the middle of a long commit is waited for only if no other has a task. */
async function* busyLast(
  { pipeline }: Store,
  candidates: AsyncIterable<ClaimCandidate<Identity>>,
): AsyncIterable<ClaimCandidate<Identity>> {
  const busy: ClaimCandidate<Identity>[] = [];
  for await (const candidate of candidates) {
    if (pipeline.isBusy(candidate.workflow)) busy.push(candidate);
    else yield candidate;
  }
  yield* busy;
}

/** Undefined if others took the tasks first, or the workflow has stopped since. */
async function claimIn(
  caller: Caller,
  request: ClaimRequest,
  workflow: string,
  actor: Identity,
  resume?: true,
): Promise<Committed | undefined> {
  const { leaseSeconds, reason, correlationId, templateVersion: onlyOnVersion } = request;
  const ops = [{ op: claimNextTask.name, leaseSeconds, resume }];
  try {
    return await caller.store.pipeline.commit({
      workflow,
      actor,
      request: { ops, reason, correlationId, onlyOnVersion, traceparent: caller.traceparent },
      idempotency: caller.idempotency(),
      keyOwner: caller.actor,
      expectsRefusal: true,
    });
  } catch (error) {
    if (error instanceof Refusal && ["not_found", "workflow_paused", "workflow_closed"].includes(error.code))
      return undefined;
    throw error;
  }
}
