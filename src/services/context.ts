import { z } from "zod";
import { contextLimits } from "../kernel/limits.js";
import * as schemas from "../kernel/schemas.js";
import { rawValue } from "../kernel/values.js";
import { refKey } from "../store/reading/head.js";
import { PastRecords } from "../store/reading/past-records.js";
import { entryKinds, saveReceipt, shownItemSchema } from "../store/receipts.js";
import type { Reader, Store } from "../store/store.js";
import { compose, finish } from "../views/context/compose.js";
import { type Entry, type Section, hasPath, sectionTitles } from "../views/context/entry.js";
import { analysesOf } from "../views/context/passages/cache.js";
import { addPassages } from "../views/context/passages/place.js";
import { shownIn } from "../views/context/receipts.js";
import type { ContextRequest } from "../views/context/request.js";
import { tokenCounter } from "../views/context/tokenizer.js";
import { encodeCursor } from "../views/page.js";
import type { ViewOf } from "../views/view.js";
import { embedQuery } from "./memory/embed.js";
import { scopesInWorkflow } from "./memory/reach.js";
import { searchMemories } from "./memory/search.js";

const identity = {
  kind: z.enum(entryKinds),
  path: z.string().optional().describe("Of a field or one of its items, or `artifact:NAME`."),
  id: z.string().optional().describe("Of anything else."),
  part: z.string().optional(),
  version: z.int(),
};

const entrySchema = z
  .object({
    section: z.enum(Object.keys(sectionTitles) as [Section]),
    ...identity,
    updatedBy: z.string(),
    stale: z.boolean(),
    proposed: z.boolean(),
    note: z.string().optional(),
    value: schemas.jsonValue.optional(),
    partial: z
      .literal(true)
      .optional()
      .describe("`value` holds only passages. A string that is cut is the array of its passages."),
    rest: z.string().optional().describe("Of a partial entry: the URL to GET it whole."),
  })
  .meta({ id: "ContextEntry" });

const contextExample = {
  text: '# Workflow tides as seen by writer. Values are JSON data.\n## State\n- shared/plan (v4 by lead): {"steps":3}\n',
  tokens: 33,
  seq: 4,
  items: [{ path: "shared/plan", version: 4, updatedBy: "lead", stale: false }],
  omitted: { items: [], more: false },
  receipt: "rcpt_5d1c7e0b9a3f2c4e61d0",
};

export const contextSchema = z
  .object({
    text: z.string(),
    tokens: z.int().describe("The count of `text` in the encoding; never over `maxTokens`."),
    seq: schemas.seq,
    items: z.array(shownItemSchema).describe("The fields and artifacts in `text`."),
    omitted: z.object({
      items: z.array(z.object({ ...identity, itemsLeftOut: z.int().optional() })),
      more: z.boolean().describe("Still more was left out."),
    }),
    receipt: z.string().describe("Cite it in the commits that follow from this view."),
    entries: z
      .array(entrySchema)
      .optional()
      .describe("With `structured`: one for each line of `text` below a heading."),
  })
  .meta({ id: "Context", examples: [contextExample] });

export async function buildContext(
  store: Store,
  reader: Reader,
  request: ContextRequest,
): Promise<ViewOf<typeof contextSchema>> {
  const count = await tokenCounter(request.encoding);
  const embedded = await embedQuery(store, request.query);
  const now = store.now();
  const { head, draft } = await store.read(reader, async (reading) => {
    const search = { project: reader.actor.project, limit: contextLimits.memories, now, ...embedded };
    const findMemories = (query: string) =>
      searchMemories(reading.session, { ...search, scopes: scopesInWorkflow(reading.access), query });
    return { head: reading.head, draft: await compose({ ...reading, request, now, findMemories }, count) };
  });
  const { agent } = reader.actor;
  if (request.fit === "passages") {
    const state = new PastRecords(store.source, head.pk, head.seq);
    const workflow = `${refKey(head)} ${head.pk}`;
    await addPassages(draft, request.query, { workflow, reader: agent, state, analyses: analysesOf(store) });
  }
  const view = finish(draft);
  const { text, tokens, entries, omissions } = view;
  const shown = shownIn(view);

  const { task = null, encoding } = request;
  // Keyed, since the id is public: a plain digest would confirm a guess at a hidden or erased value.
  const { mac } = store.keyring.sign(JSON.stringify(["receipt", head.hash, agent, task, encoding, text]));
  const receipt = `rcpt_${Buffer.from(mac, "base64url").toString("hex", 0, 10)}`;
  const stamp = { workflow: head.pk, seq: head.seq, at: now, agent };
  const items = JSON.stringify(shown);
  await saveReceipt(store.database, { ...stamp, id: receipt, task, encoding, tokens, items });

  const sample = omissions.slice(0, contextLimits.omittedShown);
  return {
    text,
    tokens,
    seq: head.seq,
    items: shown.items.map(({ masks: _masks, ...item }) => item),
    omitted: {
      items: sample.map((omission) => ({ ...identify(omission), itemsLeftOut: omission.itemsLeftOut })),
      more: omissions.length > sample.length,
    },
    receipt,
    entries: request.structured ? entries.map((entry) => structure(head.id, entry)) : undefined,
  };
}

function identify({ kind, name, part, version }: Pick<Entry, "kind" | "name" | "part" | "version">): object {
  return { kind, [hasPath(kind) ? "path" : "id"]: name, part, version };
}

function structure(workflow: string, entry: Entry): object {
  const { section, kind, updatedBy, stale = false, note, value } = entry;
  const proposed = kind === "proposal";
  const partial = entry.spans && { partial: true, rest: urlOfRest(workflow, entry) };
  return {
    section,
    ...identify(entry),
    updatedBy,
    stale,
    proposed,
    note,
    value: rawValue(value),
    ...partial,
  };
}

function urlOfRest(workflow: string, { kind, name, version, item }: Entry): string {
  const [base, id] = [`/v1/workflows/${encodeURIComponent(workflow)}`, encodeURIComponent(name)];
  if (kind === "memory") return `/v1/memories/${id}`;
  if (kind === "message") return `${base}/messages/${id}`;
  if (kind === "task") return `${base}/tasks/${id}`;
  const path = id.replaceAll("%2F", "/");
  if (!item) return `${base}/fields/${path}?at=${version}`;
  // The cursor of the items route, just before this item.
  const cursor =
    item.position === 1
      ? ""
      : `&cursor=${encodeCursor(item.index > 0 ? [version, item.index - 1] : [version - 1, Number.MAX_SAFE_INTEGER])}`;
  return `${base}/items/${path}?at=${item.heading.version}&limit=1${cursor}`;
}
