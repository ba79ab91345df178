import { z } from "zod";
import type { Access } from "../../kernel/access/access.js";
import { hasEffectRight } from "../../kernel/access/effect-rights.js";
import { Proposal } from "../../kernel/fields/proposal-record.js";
import { Message, canSeeMessage } from "../../kernel/messages/records.js";
import { canSee } from "../../kernel/proposals/rights.js";
import { canReadReference } from "../../kernel/references/references.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import { type Shown, findReceipt, shownItemSchema, shownOtherSchema } from "../../store/receipts.js";
import type { Reading } from "../../store/store.js";
import type { Composed } from "./compose.js";
import { type Entry, hasPath } from "./entry.js";

const receiptExample = {
  id: "rcpt_5d1c7e0b9a3f2c4e61d0",
  agent: "writer",
  task: null,
  seq: 4,
  at: "2030-01-31T12:00:00.000Z",
  encoding: "o200k_base",
  items: [{ path: "shared/plan", version: 4, updatedBy: "lead", stale: false }],
  others: [],
};

export const receiptSchema = z
  .object({
    id: z.string(),
    agent: z.string(),
    task: z.string().nullable(),
    seq: schemas.seq,
    at: schemas.replyTime,
    encoding: z.string(),
    tokens: z
      .int()
      .optional()
      .describe("Only for the agent itself and admins: it tells the size of what is hidden."),
    items: z.array(shownItemSchema),
    others: z.array(shownOtherSchema),
  })
  .meta({ id: "Receipt", examples: [receiptExample] });

export type Receipt = z.infer<typeof receiptSchema>;

/** What a view's receipt stores: versions and offsets, and no values. */
export function shownIn({ entries, lists }: Composed): Shown {
  const shown: Shown = { items: [], others: [] };
  const spansOf = ({ spans = [] }: Entry): number[][] => spans.map((span) => [...span]);
  const byHeading = new Map(
    lists.map(({ source, leftOut }) => [source.heading, { leftOut, items: [] as Entry[] }]),
  );
  for (const entry of entries) if (entry.item) byHeading.get(entry.item.heading)?.items.push(entry);
  for (const entry of entries) {
    const { kind, name, part, version, updatedBy, stale = false } = entry;
    if (!hasPath(kind)) {
      const cut = entry.spans && { partial: true as const, spans: spansOf(entry) };
      shown.others.push({ kind, id: name, part, version, updatedBy, ...cut });
    } else if (kind !== "item") {
      const { leftOut = 0, items = [] } = byHeading.get(entry) ?? {};
      const passages = [entry, ...items]
        .filter(({ spans }) => spans)
        .map((cut) => ({
          item: cut.item?.position,
          version: cut.version,
          updatedBy: cut.updatedBy,
          spans: spansOf(cut),
        }));
      const listsItems = leftOut > 0 || items.some(({ spans }) => spans);
      shown.items.push({
        path: name,
        version,
        updatedBy,
        stale,
        itemsLeftOut: leftOut || undefined,
        ...(passages.length > 0 && { partial: true, passages }),
        ...(listsItems && {
          wholeItems: items.flatMap(({ item, spans }) => (item && !spans ? item.position : [])),
        }),
        ...((passages.length > 0 || listsItems) && { masks: entry.masks?.map((pointer) => [...pointer]) }),
      });
    }
  }
  return shown;
}

/** The receipt without whatever this reader may not see itself, and its items with their masks. */
export async function readReceipt(
  { session, head, state, access }: Reading,
  id: string,
): Promise<{ receipt: Receipt; items: Shown["items"] } | undefined> {
  const row = await findReceipt(session, head.pk, id);
  if (!row) return undefined;
  const { agent, task, seq, encoding } = row;
  const isOwn = access.actor.admin || access.agent === agent;
  const shown = JSON.parse(row.items) as Shown;

  async function maySee({ kind, id: key }: Shown["others"][number]): Promise<boolean> {
    if (kind === "message") {
      const message = await state.get(Message, key);
      return message !== undefined && canSeeMessage(access, message.meta);
    }
    if (kind === "proposal") {
      const proposal = await state.get(Proposal, key);
      return proposal !== undefined && canSee(access, proposal.meta);
    }
    if (kind === "effect") return hasEffectRight(access, "read", key);
    return kind !== "memory" || isOwn;
  }
  const at = schemas.formatTime(row.at);
  const tokens = isOwn ? row.tokens : undefined;
  const readable = await keep(shown.items, ({ path }) => canReadReference(access, path));
  const items = await Promise.all(readable.map((item) => withinSight(access, item)));
  // Parts of a task or a handoff are hidden from some who may see that it exists.
  const others = (await keep(shown.others, maySee)).map((other) =>
    isOwn ? other : { ...other, spans: undefined },
  );
  const listed = items.map(({ masks: _masks, ...item }) => item);
  return { receipt: { id, agent, task, seq, encoding, at, tokens, items: listed, others }, items };
}

/** Which passages were chosen tells of the text, so it is only for a reader that sees all that the agent saw of it. */
async function withinSight(access: Access, item: Shown["items"][number]): Promise<Shown["items"][number]> {
  if (!item.passages && !item.wholeItems) return item;
  const agents = new Set(item.masks?.map((pointer) => JSON.stringify(pointer)));
  const seesAll = (await access.redactions(item.path)).every((pointer) =>
    agents.has(JSON.stringify(pointer)),
  );
  return seesAll ? item : { ...item, passages: undefined, wholeItems: undefined };
}

export async function requireReceipt(
  reading: Reading,
  { receipt: id }: { receipt: string },
): Promise<Receipt> {
  const found = await readReceipt(reading, id);
  if (found) return found.receipt;
  throw new Refusal("not_found", `This workflow has no receipt ${quote(id)}. POST …/context gives one.`);
}

async function keep<Item>(
  items: readonly Item[],
  allowed: (item: Item) => Promise<boolean>,
): Promise<Item[]> {
  const verdicts = await Promise.all(items.map(allowed));
  return items.filter((_item, index) => verdicts[index]);
}
