import { z } from "zod";
import { Approval } from "../../kernel/approvals/records.js";
import { beginEffect } from "../../kernel/effects/begin.js";
import { canReadReference, referencedRecord } from "../../kernel/references/references.js";
import * as schemas from "../../kernel/schemas.js";
import type { StateRecord } from "../../kernel/state/records.js";
import { Task, TaskPins, TaskPlan } from "../../kernel/tasks/records.js";
import { awaitedVersions } from "../../kernel/tasks/waits.js";
import { decodeValue } from "../../kernel/values.js";
import { type Shown, shownItemSchema } from "../../store/receipts.js";
import type { Reading } from "../../store/store.js";
import type { AuditEntryView } from "../audit-entry.js";
import { type Receipt, readReceipt } from "../context/receipts.js";
import type { ViewOf } from "../view.js";

const sources = ["receipt", "reads", "input"] as const;

export const seenSchema = z
  .object({
    path: z.string(),
    version: schemas.version,
    updatedBy: z.string().nullable().describe("Null if the agent saw that it was absent."),
    via: z
      .array(z.enum(sources))
      .describe("The cited receipt, the commit's `reads`, or the task's pinned inputs."),
    currentVersion: schemas.version,
    changedSince: z.boolean(),
    itemsLeftOut: z.int().optional().describe("The view lacked this many of the list's items."),
    wholeItems: shownItemSchema.shape.wholeItems,
    partial: z
      .literal(true)
      .optional()
      .describe("The view showed the value, or some of the items, as passages."),
  })
  .meta({ id: "Seen" });

export const attemptSchema = z
  .object({ id: z.string(), title: z.string().optional(), attempt: z.int(), dependsOn: z.array(z.string()) })
  .meta({ id: "Attempt", description: "The task that the commit belonged to, as it was then." });

export type Seen = z.infer<typeof seenSchema>;
type InPart = Pick<Seen, "itemsLeftOut" | "wholeItems" | "partial">;

/** What a visible commit rested on, as far as this reader may know. */
export interface Evidence {
  readonly task: ViewOf<typeof attemptSchema> | undefined;
  readonly receipt: Receipt | undefined;
  readonly saw: { seen: Seen; record: StateRecord | undefined; cut: Shown["items"][number] | undefined }[];
  /** The commits that wrote what it saw, settled what its task waited for, or approved its effect. */
  readonly causes: number[];
}

export async function evidenceOf(reading: Reading, commit: AuditEntryView): Promise<Evidence> {
  const { state, access } = reading;
  const [{ receipt, items = [] } = {}, work] = await Promise.all([
    typeof commit.receipt === "string" ? readReceipt(reading, commit.receipt) : undefined,
    typeof commit.task === "string" ? workOn(reading, commit, commit.task) : undefined,
  ]);
  const cited = new Map<string, Pick<Seen, "path" | "version" | "via"> & InPart>();
  const cite = (via: Seen["via"][number], path: string, version: number, inPart?: InPart): void => {
    const earlier = cited.get(`${version} ${path}`);
    if (earlier) earlier.via.push(via);
    else cited.set(`${version} ${path}`, { path, version, via: [via], ...inPart });
  };
  for (const { path, version, itemsLeftOut, wholeItems, partial } of items)
    cite("receipt", path, version, { itemsLeftOut, wholeItems, partial });
  const cut = new Map(
    items.filter(({ passages }) => passages).map((item) => [`${item.version} ${item.path}`, item]),
  );
  const begun = commit.ops?.filter(({ op }) => op === beginEffect.name) ?? [];
  const reads = Object.assign({}, commit.reads, ...begun.map((effect) => effect.reads)) as Record<
    string,
    number
  >;
  for (const [path, version] of Object.entries(reads)) cite("reads", path, version);
  for (const [path, version] of work?.pins ?? [])
    if (await canReadReference(access, path)) cite("input", path, version);

  const saw = await Promise.all(
    [...cited.values()].map(async (citation) => {
      const { kind, key } = referencedRecord(citation.path);
      const then = state.at(citation.version);
      const [record, current] = await Promise.all([then.get(kind, key), state.get(kind, key)]);
      const currentVersion = current?.version ?? 0;
      const changedSince = currentVersion !== (record?.version ?? 0);
      const updatedBy = record?.agent ?? null;
      return {
        seen: { ...citation, updatedBy, currentVersion, changedSince },
        record,
        cut: cut.get(`${citation.version} ${citation.path}`),
      };
    }),
  );
  const told =
    receipt?.others.filter(({ kind }) => ["message", "proposal", "effect", "question"].includes(kind)) ?? [];
  const approvals = await Promise.all(
    begun.flatMap(({ approval }) => (typeof approval === "string" ? state.get(Approval, approval) : [])),
  );
  const causes = [
    ...[...saw.map(({ seen }) => seen), ...told].map(({ version }) => version),
    ...(work?.finished ?? []),
    ...approvals.flatMap((approval) => approval?.meta.votes.map(({ seq }) => seq) ?? []),
  ];
  return {
    task: work?.task,
    receipt,
    saw,
    causes: [...new Set(causes)].filter((seq) => seq > 0 && seq < commit.seq),
  };
}

/** Pins and dependencies are evidence only for the holder's own commits, not for one that edits or cancels the task. */
async function workOn({ state, access }: Reading, { seq, agent }: AuditEntryView, id: string) {
  const [before, after] = [state.at(seq - 1), state.at(seq)];
  const [earlier, later, plan] = await Promise.all([
    before.get(Task, id),
    after.get(Task, id),
    after.get(TaskPlan, id),
  ]);
  const holding = earlier?.meta.holder === agent ? before : later?.meta.holder === agent ? after : undefined;
  const record = holding === before ? earlier : later;
  if (!record) return undefined;
  const dependsOn = plan?.meta.dependsOn ?? [];
  const dependencies = holding
    ? await Promise.all(dependsOn.map((dependency) => holding.get(Task, dependency)))
    : [];
  const awaited = holding ? await awaitedVersions(holding, access, id) : [];
  return {
    task: { id, title: decodeValue(plan?.value), attempt: record.meta.attempt, dependsOn },
    pins: (await holding?.get(TaskPins, id))?.meta.pins,
    finished: [...dependencies.flatMap((dependency) => dependency?.meta.finishedSeq ?? []), ...awaited],
  };
}
