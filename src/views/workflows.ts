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
import { StatusNote, type WorkflowStatus, workflowTopics } from "../kernel/workflow/records.js";
import { labelsSchema } from "../kernel/workflow/spec-schema.js";
import { workflowStatus } from "../kernel/lifecycle/status.js";
import { linkLoader, projectLinks } from "../store/reading/project-links.js";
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

export interface WorkflowFilter {
  readonly status?: WorkflowStatus | undefined;
  readonly label?: string | undefined;
  readonly since?: string | undefined;
  readonly search?: string | undefined;
}

/** The actor's workflows, newest first, each passed through `describe`. */
async function* findWorkflows<Item>(
  store: Store,
  actor: Actor,
  { status, label, since, search, cursor, limit }: WorkflowFilter & PageRequest,
  describe: (reading: Reading) => Promise<Item> | Item,
): AsyncIterable<Listed<Item>> {
  const after = decodeCursor(cursor, z.tuple([cursorText, cursorNumber]));
  const byStatus = status === undefined ? workflowTopics.all : workflowTopics.status(status);
  const topic = label === undefined ? byStatus : workflowTopics.label(label);
  const earliest = since === undefined ? 0 : Date.parse(since);
  const words = search?.toLowerCase() ?? "";

  const matches = ({ access: { workflow, spec } }: Reading): boolean =>
    (status ?? workflow.status) === workflow.status &&
    [workflow.id, spec.source.goal ?? "", ...workflow.labels].some((text) =>
      text.toLowerCase().includes(words),
    );

  // One more than a page tells whether there is a next.
  const range = {
    after,
    workflow: actor.workflow,
    members: [actor],
    descending: true,
    firstPageSize: limit + 1,
  };
  for await (const links of projectLinks(store.database, actor.project, topic, range)) {
    const recent = links.filter(({ sort }) => Number(sort) >= earliest);
    const described = recent.map(({ workflow, entry, pk }) =>
      store.readAmongOthers({ actor, workflow }, async (reading) =>
        matches(reading)
          ? {
              item: await describe(reading),
              position: [entry, pk],
              bytes: reading.access.spec.source.goal?.length,
            }
          : undefined,
      ),
    );
    for (const listed of await Promise.all(described)) if (listed) yield listed;
    if (recent.length < links.length) return;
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
  return takePage(findWorkflows(store, actor, listing, describe), listing.limit);
}
