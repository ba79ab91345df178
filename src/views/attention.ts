import { z } from "zod";
import type { Actor } from "../kernel/access/actor.js";
import type { Loosely } from "../kernel/commit/operation.js";
import { digest } from "../kernel/digest.js";
import { stringifyJson } from "../kernel/json/index.js";
import * as schemas from "../kernel/schemas.js";
import { ATTENTION_TOPIC, waitingTopic } from "../kernel/state/attention.js";
import { first } from "../kernel/state/snapshot.js";
import { isClosed } from "../kernel/workflow/records.js";
import { dropWaiting, selectorsAnywhere } from "../store/queries/attention.js";
import { type LinkSearch, findLinks } from "../store/queries/find-links.js";
import { conditionsFor } from "../store/queries/workflows.js";
import type { ProjectLink } from "../store/reading/project-links.js";
import { unlessGone } from "../store/reading/unless-gone.js";
import type { Reading, Store } from "../store/store.js";
import { attentionKinds } from "./attention-source.js";
import { attentionSources } from "./attention-sources.js";
import {
  type Listed,
  type Page,
  type PageRequest,
  cursorNumber,
  cursorText,
  decodeCursor,
  pageSchema,
  takePage,
} from "./page.js";

export const attentionKind = z.enum(attentionKinds);

export const attentionSchema = z
  .looseObject({
    kind: attentionKind,
    workflow: z.string(),
    id: z.string().describe("Its own id; for a handoff, the task's."),
    from: z.string().describe("The agent that asks."),
    title: z.string().optional(),
    since: schemas.replyTime,
    to: z.array(z.string()).optional().describe("Whom an approval, a question or a handoff names."),
    forYou: z.boolean().optional().describe("With `all`: whether it is also in the list without."),
  })
  .meta({
    id: "AttentionItem",
    description: "Something that waits for this agent's decision. Its other members depend on `kind`.",
    examples: [
      {
        kind: "approval",
        workflow: "wf-001",
        id: "publish",
        from: "writer",
        title: "Publish the report",
        since: "2030-01-31T12:00:00.000Z",
      },
    ],
  });

type AttentionItem = Loosely<z.infer<typeof attentionSchema>>;

export const attentionPageSchema = pageSchema("AttentionPage", attentionSchema, {
  digest: z
    .string()
    .optional()
    .describe("With `waitSeconds`. It changes when this page does, or the newest item beyond it."),
});

export type AttentionPage = Page<AttentionItem> & { readonly digest?: string };

export interface AttentionListing extends PageRequest {
  readonly workflow?: string | undefined;
  readonly kind?: z.infer<typeof attentionKind> | undefined;
  readonly all?: boolean | undefined;
}

const endingWithWorkflow = attentionSources.flatMap(({ kind, outlastsWorkflow }) =>
  outlastsWorkflow ? [] : kind.name,
);

/** What waits for the actor in all its open workflows, oldest first. */
export function listAttention(store: Store, actor: Actor, listing: AttentionListing): Promise<AttentionPage> {
  const { cursor, limit } = listing;
  const after = decodeCursor(cursor, z.tuple([cursorText, cursorNumber]));
  return takePage(findWaiting(store, actor, listing, { after, firstPageSize: limit + 1 }), limit);
}

/** Made of what the actor can list anyway, so it reveals nothing more. */
export async function digestOf(
  store: Store,
  actor: Actor,
  listing: AttentionListing,
  { items, next }: AttentionPage,
): Promise<string> {
  const fromNewest = { descending: true, firstPageSize: 1 };
  const newest = next === null ? undefined : await first(findWaiting(store, actor, listing, fromNewest));
  return digest(stringifyJson([items, newest?.item ?? null]));
}

async function* findWaiting(
  store: Store,
  actor: Actor,
  { workflow: only = actor.workflow, kind, all = false }: AttentionListing,
  paging: Pick<LinkSearch, "after" | "descending" | "firstPageSize">,
): AsyncIterable<Listed<AttentionItem>> {
  const { database } = store;
  const selectors = all || only !== undefined ? undefined : await selectorsAnywhere(database, actor);
  const topics = attentionSources
    .filter(({ name }) => (kind ?? name) === name)
    .flatMap((source) =>
      ((source.addressees && selectors) ?? [undefined]).map((to) => waitingTopic(source.kind.name, to)),
    );
  const conditions = only === undefined ? conditionsFor(actor) : [];
  for await (const links of findLinks(database, {
    project: actor.project,
    workflow: only,
    topics,
    conditions,
    ...paging,
  })) {
    const closed = new Set<number>();
    const described = links.map((link) => {
      const reader = { actor, workflow: link.workflow };
      const work = (reading: Reading) => {
        if (!isClosed(reading.access.workflow.status) || !endingWithWorkflow.includes(link.kind))
          return describe(reading, link, all);
        closed.add(reading.head.pk);
        return undefined;
      };
      // Who asks about one workflow waits for it, and hears of its failure.
      return only === undefined
        ? store.readAmongOthers(reader, work)
        : unlessGone(store.readPinned(reader, work));
    });
    const found = await Promise.all(described);
    // A closed workflow keeps its proposals and handoffs pending, and never reopens. Only one list pays for them.
    if (closed.size > 0) await dropWaiting(database, [...closed], endingWithWorkflow);
    yield* found.filter((listed) => listed !== undefined);
  }
}

async function describe(
  reading: Reading,
  link: ProjectLink,
  all: boolean,
): Promise<Listed<AttentionItem> | undefined> {
  const source = attentionSources.find(({ kind }) => kind.name === link.kind);
  const record = source && (await reading.state.get(source.kind, link.key));
  // The link was read before the workflow was opened, so the wait may be over.
  if (!record || !source.kind.links?.(record).some(({ topic }) => topic === ATTENTION_TOPIC))
    return undefined;
  const forYou = await source.waitsFor(reading.access, record);
  if (!forYou && !all) return undefined;
  const item = {
    kind: source.name,
    id: link.key,
    ...(await source.describe(record, reading)),
    workflow: link.workflow,
    since: schemas.formatTime(Number(link.sort)),
    to: source.addressees?.(record.meta),
    forYou: all ? forYou : undefined,
  };
  return { item, position: [link.entry, link.pk], bytes: record.value?.length };
}
