import type { Actor } from "../../kernel/access/actor.js";
import { nextToResume } from "../../kernel/access/lease.js";
import type { TemplateRef } from "../../kernel/workflow/records.js";
import { selects } from "../../kernel/workflow/selectors.js";
import { splitKey } from "../../kernel/state/records.js";
import { compareKeys } from "../../kernel/state/snapshot.js";
import { queuesFor } from "../../kernel/tasks/queues.js";
import { queuesOf, rankOf, taskTopics } from "../../kernel/tasks/records.js";
import { firstQueues } from "../../store/reading/first-queues.js";
import type { Head } from "../../store/reading/head.js";
import { workflowsHeldIn } from "../../store/reading/holders.js";
import { prefixEnd } from "../../store/reading/pages.js";
import { type ProjectLink, projectLinks } from "../../store/reading/project-links.js";
import type { Reading, Store } from "../../store/store.js";
import { unlessGone } from "../../store/reading/unless-gone.js";

/** The best queue usually has work for the agent. */
const OPENED_FIRST = 2;
const OPENED_TOGETHER = 16;

/** Where an agent had a ready task a moment ago. Which task it gets is decided in the commit. */
export interface ClaimCandidate<Worker extends Actor> {
  readonly workflow: Pick<Head, "pk" | "project" | "id">;
  readonly actor: Worker;
  readonly rank: string;
}

const byRank = (a: { rank: string }, b: { rank: string }): number => compareKeys(a.rank, b.rank);

interface WantedWorkflows extends TemplateRef {
  readonly labels: readonly string[];
}

/** The agents that a claim is for, and what a workflow must have for them. */
export interface Claimers<Worker extends Actor> {
  readonly actors: readonly Worker[];
  readonly wanted: WantedWorkflows;
}

function matches({ access: { workflow } }: Reading, wanted: WantedWorkflows): boolean {
  return (
    wanted.labels.every((label) => workflow.labels.includes(label)) &&
    (wanted.template ?? workflow.template) === workflow.template &&
    (wanted.templateVersion ?? workflow.templateVersion) === workflow.templateVersion
  );
}

async function bestQueue<Worker extends Actor>(
  reading: Reading,
  actor: Worker,
  wanted: WantedWorkflows,
): Promise<ClaimCandidate<Worker>[]> {
  const { head, state, access } = reading;
  const isWanted = access.workflow.status === "running" && matches(reading, wanted);
  const queues = isWanted ? await queuesFor(state, access) : [];
  const ranked = queues.map(({ meta }) => ({
    workflow: head,
    actor,
    rank: rankOf(meta.priority, meta.since),
  }));
  return ranked.sort(byRank).slice(0, 1);
}

export async function candidatesIn<Worker extends Actor>(
  store: Store,
  workflow: string,
  { actors, wanted }: Claimers<Worker>,
): Promise<ClaimCandidate<Worker>[] | undefined> {
  const found = await Promise.all(
    actors.map((actor) =>
      unlessGone(store.readPinned({ actor, workflow }, (reading) => bestQueue(reading, actor, wanted))),
    ),
  );
  const ofMembers = found.filter((candidates) => candidates !== undefined);
  return ofMembers.length === 0 ? undefined : ofMembers.flat().sort(byRank);
}

/** Where these agents hold tasks, in the order in which they get them back. */
export async function candidatesToResume<Worker extends Actor>(
  store: Store,
  only: string | undefined,
  { actors, wanted }: Claimers<Worker>,
): Promise<ClaimCandidate<Worker>[]> {
  const found: ClaimCandidate<Worker>[] = [];
  for (const actor of actors) {
    const { project, agent } = actor;
    for (const workflow of only === undefined
      ? await workflowsHeldIn(store.database, project, agent)
      : [only])
      await unlessGone(
        store.read({ actor, workflow }, async (reading) => {
          const held = matches(reading, wanted) && (await nextToResume(reading.state, agent));
          if (held) found.push({ workflow: reading.head, actor, rank: held.rank });
        }),
      );
  }
  return found.sort(byRank);
}

/** The agent's best candidate, or none, where the index alone tells. Undefined if workflows must be opened. */
export async function bestInIndex<Worker extends Actor>(
  store: Store,
  actor: Worker,
): Promise<ClaimCandidate<Worker>[] | undefined> {
  const { project, agent } = actor;
  const links = await firstQueues(store.database, actor, store.now());
  const ranked = links?.map((link) => ({ link, rank: splitKey(link.sort).at(-1) ?? "" })).sort(byRank);
  if (!ranked?.[0]) return ranked && [];
  const { link, rank } = ranked[0];
  const workflow = { pk: link.pk, project, id: link.workflow };
  const isOurs = selects(link.key, { agent, roles: new Set() });
  const isUsable = !store.pipeline.isBusy(workflow) && !store.failures.isBackedOff("claim", link.pk);
  return isOurs && isUsable ? [{ workflow, actor, rank }] : undefined;
}

/** The project's candidates for these agents, best first: by priority, then by how long the work has waited. */
export async function* candidatesAnywhere<Worker extends Actor>(
  store: Store,
  project: string,
  { actors, wanted }: Claimers<Worker>,
): AsyncIterable<ClaimCandidate<Worker>> {
  // Roles differ by workflow, so only opening it tells whether a role's queue is for one of these agents.
  const mayBeOurs = ({ key }: ProjectLink): boolean =>
    key.startsWith("role:") || actors.some(({ agent }) => selects(key, { agent, roles: new Set() }));
  const queuePages = (prefix: string, members: readonly Actor[], firstPageSize: number) =>
    projectLinks(store.database, project, taskTopics.queues, {
      after: [prefix, 0],
      until: prefixEnd(prefix) ?? undefined,
      members,
      pageSize: OPENED_TOGETHER,
      firstPageSize,
    });
  const named = actors.map((actor) => queuePages(queuesOf(actor.agent), [actor], OPENED_TOGETHER));
  const shared = queuePages(queuesOf(), actors, OPENED_FIRST);
  const tried = new Set<string>();
  let waiting: ClaimCandidate<Worker>[] = [];
  const open = async (links: readonly ProjectLink[]): Promise<void> => {
    const workflows = [...new Set(links.map(({ workflow }) => workflow))].filter(
      (workflow) => !tried.has(workflow),
    );
    for (const workflow of workflows) tried.add(workflow);
    // A claim would wait for the whole of a backlog, so such a workflow has nothing to give yet.
    const candidatesOf = (actor: Worker, workflow: string) =>
      store.readAmongOthers({ actor, workflow }, (reading, isBehind) =>
        isBehind ? [] : bestQueue(reading, actor, wanted),
      );
    const found = await Promise.all(
      workflows.flatMap((workflow) => actors.map((actor) => candidatesOf(actor, workflow))),
    );
    waiting = [...waiting, ...found.flatMap((candidates) => candidates ?? [])].sort(byRank);
  };

  const [firstShared, ...firstNamed] = await Promise.all([
    shared.next(),
    ...named.map((pages) => pages.next()),
  ]);
  await open(firstNamed.flatMap((page) => page.value ?? []));
  for (let links = firstShared.value; links; links = (await shared.next()).value) {
    await open(links.filter(mayBeOurs));
    // Later pages rank no better than the last link of this one.
    const reached = links.at(-1)?.sort.slice(queuesOf().length) ?? "";
    yield* waiting.splice(0, waiting.findLastIndex(({ rank }) => rank <= reached) + 1);
  }
  yield* waiting.splice(0);
  // Reached only if no workflow so far gave a task.
  for (const pages of named) {
    for await (const links of pages) {
      await open(links);
      yield* waiting.splice(0);
    }
  }
}
