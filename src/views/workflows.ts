import { z } from "zod";
import type { Actor } from "../kernel/access/actor.js";
import { ATTENTION_TOPIC } from "../kernel/state/attention.js";
import type { Loosely } from "../kernel/commit/operation.js";
import { limits } from "../kernel/limits.js";
import { Origin, describeOrigin, originSchema } from "../kernel/history/origin.js";
import * as schemas from "../kernel/schemas.js";
import { ONLY } from "../kernel/state/records.js";
import { type Snapshot, collect } from "../kernel/state/snapshot.js";
import { decodeValue } from "../kernel/values.js";
import { StatusNote } from "../kernel/workflow/records.js";
import { labelsSchema } from "../kernel/workflow/spec-schema.js";
import { GuardPause } from "../kernel/lifecycle/pause.js";
import { workflowStatus } from "../kernel/lifecycle/status.js";
import type { LinkSearch } from "../store/queries/find-links.js";
import { type WorkflowQuery, hasTraits, workflowLinks } from "../store/queries/workflows.js";
import { linkLoader } from "../store/reading/project-links.js";
import type { Reading, Store } from "../store/store.js";
import {
  type Listed,
  type Page,
  type PageRequest,
  cursorNumber,
  cursorText,
  decodeCursor,
  takePage,
} from "./page.js";
import {
  type Undecided,
  blockedTasksSchema,
  describeProgress,
  listBlockedTasks,
  progressExample,
  progressShape,
} from "./tasks/progress.js";

export const workflowSchema = z
  .object({
    id: z.string(),
    seq: schemas.seq,
    status: workflowStatus,
    goal: z.string().optional(),
    labels: labelsSchema,
    creator: z.string(),
    createdAt: schemas.replyTime,
    updatedAt: schemas.replyTime,
    closedAt: schemas.replyTime.optional(),
    specVersion: schemas.version,
    template: z.string().optional(),
    templateVersion: z.int().optional().describe("It stays on this version until it is migrated."),
    origin: originSchema.optional(),
    purgeAt: schemas.replyTime.optional().describe("When its retention ends."),
    outcome: schemas.jsonValue.optional(),
    reason: z.string().optional().describe("Why the status last changed."),
    ...progressShape,
    blockers: blockedTasksSchema
      .optional()
      .describe("Up to 20 blocked tasks, the stuck ones first. Not in listings."),
  })
  .meta({
    id: "Workflow",
    examples: [
      {
        id: "wf-001",
        seq: 4,
        status: "running",
        goal: "Explain the tides",
        labels: ["demo"],
        creator: "lead",
        createdAt: "2030-01-31T12:00:00.000Z",
        updatedAt: "2030-01-31T12:00:05.000Z",
        specVersion: 1,
        ...progressExample,
      },
    ],
  });

export type WorkflowView = Loosely<z.infer<typeof workflowSchema>>;

async function describeWorkflow(reading: Reading, undecided: Undecided): Promise<WorkflowView> {
  const { head, state, access } = reading;
  const { id, status, creator, createdAt, closedAt, specVersion, template, templateVersion } =
    access.workflow;
  const { goal, labels = [] } = access.spec.source;
  const [stored, origin, progress] = await Promise.all([
    state.get(StatusNote, ONLY),
    state.get(Origin, ONLY),
    describeProgress(reading, undecided),
  ]);
  const note = decodeValue(stored?.value) as Pick<WorkflowView, "outcome" | "reason"> | undefined;
  const { retentionSeconds } = access.spec.source;
  return {
    id,
    seq: head.seq,
    status,
    goal,
    labels,
    creator,
    createdAt: schemas.formatTime(createdAt),
    updatedAt: schemas.formatTime(head.at),
    closedAt: closedAt && schemas.formatTime(closedAt),
    specVersion,
    template,
    templateVersion,
    origin: origin && describeOrigin(origin.meta),
    purgeAt:
      closedAt && retentionSeconds && schemas.formatTime(schemas.secondsAfter(closedAt, retentionSeconds)),
    ...note,
    ...progress,
  };
}

export async function summarizeWorkflow(reading: Reading<Snapshot>): Promise<WorkflowView> {
  const undecided = await collect(reading.state.links(ATTENTION_TOPIC), limits.pageItems);
  return { ...(await describeWorkflow(reading, undecided)), blockers: await listBlockedTasks(reading) };
}

export type WorkflowFilter = Omit<WorkflowQuery, "labels" | "open"> & { readonly label?: string | undefined };

export function queryOf({ label, ...filter }: WorkflowFilter): WorkflowQuery {
  return { ...filter, labels: label === undefined ? [] : [label] };
}

/** The index was read before the workflow was opened, and its text is found only roughly. */
async function matches(
  { access: { workflow, spec }, state }: Reading,
  query: WorkflowQuery,
): Promise<boolean> {
  const words = query.search?.toLowerCase();
  const texts = [workflow.id, spec.source.goal ?? "", ...workflow.labels];
  return (
    hasTraits(workflow, query) &&
    (!words || texts.some((text) => text.toLowerCase().includes(words))) &&
    (!query.pausedBy || (await state.get(GuardPause, ONLY))?.meta.rail === query.pausedBy)
  );
}

/** The actor's workflows, newest first, each passed through `describe`. */
export async function* findWorkflows<Item>(
  store: Store,
  actor: Actor,
  filter: WorkflowFilter,
  describe: (reading: Reading) => Promise<Item>,
  paging: Pick<LinkSearch, "after" | "firstPageSize"> = {},
): AsyncIterable<Listed<Item>> {
  const query = queryOf(filter);
  for await (const links of workflowLinks(store.database, actor, query, { ...paging, descending: true })) {
    const described = links.map(({ workflow, entry, pk }) =>
      store.readAmongOthers({ actor, workflow }, async (reading) =>
        (await matches(reading, query))
          ? {
              item: await describe(reading),
              position: [entry, pk],
              bytes: reading.access.spec.source.goal?.length,
            }
          : undefined,
      ),
    );
    for (const listed of await Promise.all(described)) if (listed) yield listed;
  }
}

export async function listWorkflows(
  store: Store,
  actor: Actor,
  listing: WorkflowFilter & PageRequest,
): Promise<Page<WorkflowView>> {
  const attention = linkLoader(store.database, ATTENTION_TOPIC, limits.pageItems);
  const describe = async (reading: Reading) =>
    describeWorkflow(reading, await attention.submit(reading.head.pk));
  const after = decodeCursor(listing.cursor, z.tuple([cursorText, cursorNumber]));
  // One more than a page tells whether there is a next.
  const paging = { after, firstPageSize: listing.limit + 1 };
  return takePage(findWorkflows(store, actor, listing, describe, paging), listing.limit);
}
