import { visibleOperation } from "../../kernel/fields/stored-operations.js";
import { Field } from "../../kernel/fields/records.js";
import { stringifyJson } from "../../kernel/json/index.js";
import { contextLimits } from "../../kernel/limits.js";
import { unreadIds } from "../../kernel/messages/inbox.js";
import { Message } from "../../kernel/messages/records.js";
import { Proposal, fieldOperationsOf, proposalTopic } from "../../kernel/fields/proposal-record.js";
import { canSee } from "../../kernel/proposals/rights.js";
import { selectionsOf } from "./candidates.js";
import { type Entry, word } from "./entry.js";
import type { Layout } from "./layout.js";
import type { Subject } from "./request.js";

/** Oldest first, as the inbox has them. */
export async function offerMessages({ state, access, request }: Subject, layout: Layout): Promise<void> {
  const ids = await unreadIds(state, access, "", contextLimits.openMessages + 1);
  await layout.offerEach(ids.entries(), async ([index, name]) => {
    const message = await state.get(Message, name);
    if (!message) return true;
    const { value } = message;
    const { from: updatedBy, type, task, seq: version } = message.meta;
    const note = task === undefined ? word(type) : `${word(type)}, task ${word(task)}`;
    const entry: Entry = { section: "messages", kind: "message", name, version, updatedBy, note, value };
    if (index === contextLimits.openMessages) layout.miss({ ...entry, value: undefined });
    else if (version > (request.since ?? 0)) return layout.offer(entry);
    return true;
  });
}

export async function* pendingProposals({ state, access, request }: Subject): AsyncIterable<Entry> {
  const selections = selectionsOf(Field, request);
  for await (const { key: name } of state.links(proposalTopic("pending"))) {
    const proposal = await state.get(Proposal, name);
    if (!proposal || !(await canSee(access, proposal.meta))) continue;
    const asked = fieldOperationsOf(proposal.meta.ops).filter(({ path }) =>
      selections.some((selection) => selection.matches(path)),
    );
    const ops = (await Promise.all(asked.map((op) => visibleOperation(state, access, op)))).filter(
      (op) => op !== undefined,
    );
    const { seq: version, agent: updatedBy } = proposal.meta.created;
    if (ops.length === 0) continue;
    const value = stringifyJson(ops);
    yield { section: "proposals", kind: "proposal", name, version, updatedBy, note: "PROPOSED", value };
  }
}

/** Best first. Memories take no `seq`, so a view of changes has none unless it has a `query`. */
export async function relevantMemories({ request, findMemories }: Subject, topic: string): Promise<Entry[]> {
  const query =
    request.query ?? (request.since === undefined ? topic.slice(0, contextLimits.queryCharacters) : "");
  if (query.trim() === "") return [];
  return (await findMemories(query)).map(
    ({ id: name, scope, version, updatedBy, text, occurredAt, updatedAt }, rank) => ({
      section: "memories",
      kind: "memory",
      name,
      version,
      updatedBy,
      note: `${word(scope)}, ${(occurredAt ?? updatedAt).slice(0, 10)}`,
      value: JSON.stringify(text),
      order: [rank],
    }),
  );
}
