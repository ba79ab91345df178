import { z } from "zod";
import type { Access } from "../kernel/access/access.js";
import { visibleOperation } from "../kernel/fields/stored-operations.js";
import { explainLoss } from "../kernel/fields/lost-writes.js";
import {
  type Act,
  Proposal,
  type ProposalMeta,
  type ProposalStatus,
  type RemarkSubject,
  lossCauses,
  pathsOf,
  proposalTopic,
  remarkKey,
} from "../kernel/fields/proposal-record.js";
import { Remark } from "../kernel/fields/remarks.js";
import { stringifyJson } from "../kernel/json/index.js";
import { requireProposal } from "../kernel/proposals/decisions.js";
import { proposalStatus } from "../kernel/proposals/propose.js";
import { canDecide, canReadAll, canSee } from "../kernel/proposals/rights.js";
import { movedReads } from "../kernel/references/moved-reads.js";
import { canReadReference } from "../kernel/references/references.js";
import * as schemas from "../kernel/schemas.js";
import type { StateRecord } from "../kernel/state/records.js";
import type { Records, Snapshot } from "../kernel/state/snapshot.js";
import { rawValue } from "../kernel/values.js";
import type { Reading } from "../store/store.js";
import type { AttentionSource } from "./attention-source.js";
import { currentValues, currentValuesSchema } from "./current-values.js";
import { type Page, takePage, afterKey } from "./page.js";
import { stateAt, type AsOf, type Listing, type ViewOf } from "./view.js";

const actShape = {
  agent: z.string(),
  actedBy: z.string().optional().describe("The token's own agent, when it acted as `agent`."),
  seq: schemas.seq,
  at: schemas.replyTime,
  reason: z.string().nullable(),
};

const proposalExample = {
  id: "prop_Zk3pQ1x9LmA2bC4d",
  status: "pending",
  version: 5,
  agent: "researcher_a",
  seq: 5,
  at: "2030-01-31T12:00:00.000Z",
  reason: "One step is missing",
  priority: 0,
  ops: [{ op: "write", path: "plan", value: { steps: 4 } }],
  current: { plan: { version: 4, updatedBy: "lead", value: { steps: 3 } } },
  base: { plan: 4 },
  moved: {},
  canDecide: true,
};

export const proposalSchema = z
  .object({
    id: z.string(),
    status: proposalStatus,
    version: schemas.version,
    ...actShape,
    priority: z.int(),
    expiresAt: schemas.replyTime.optional(),
    ops: z
      .array(
        z.looseObject({ op: z.string(), path: z.string().optional(), value: schemas.jsonValue.optional() }),
      )
      .describe(
        "One on a path that you may not read has `hidden` in place of its value. One on a path whose values can be masked for you has `redacted`.",
      ),
    current: currentValuesSchema.describe("What each of its fields holds now."),
    base: z.record(z.string(), schemas.version).describe("The versions that the author built on."),
    moved: z
      .record(z.string(), schemas.version)
      .optional()
      .describe(
        "While pending: the present version of each of those that has changed. Accept with it as `ifVersions`.",
      ),
    canDecide: z.boolean(),
    lost: z
      .object({
        cause: z.enum(lossCauses),
        detail: z.string(),
        path: z.string(),
        version: schemas.version,
        updatedBy: z.string().optional(),
        priority: z.int().optional(),
      })
      .optional()
      .describe("For a write that lost a conflict: why, and the version that won."),
    validation: z.object({ ...actShape, valid: z.boolean(), code: z.string().optional() }).optional(),
    decision: z.object({ ...actShape, merged: z.literal(true).optional() }).optional(),
  })
  .meta({ id: "Proposal", examples: [proposalExample] });

type ProposalView = ViewOf<typeof proposalSchema>;

export async function readProposal(
  reading: Reading,
  request: AsOf & { proposal: string },
): Promise<ProposalView> {
  const { access } = reading;
  const state = stateAt(reading, request.at);
  return describeProposal(state, access, await requireProposal(state, access, request.proposal));
}

async function describeProposal(
  state: Records,
  access: Access,
  { key: id, version, meta }: StateRecord<ProposalMeta>,
): Promise<ProposalView> {
  const { status, created, priority, expiresAt, lost, validation, decision } = meta;
  const paths = new Set(pathsOf(meta));
  const readsAll = await canReadAll(access, meta);
  const describeAct = async (act: Act, subject: RemarkSubject) => {
    // Prose may quote the values, so others need read access. A decision's reason is addressed to the author.
    const mayRead = readsAll || (created.agent === access.agent && subject !== "validation");
    const remark = mayRead ? await state.get(Remark, remarkKey(id, subject)) : undefined;
    const reason = remark?.version === act.seq ? rawValue(remark.value) : undefined;
    return { ...act, at: schemas.formatTime(act.at), reason: reason ?? null };
  };
  const describeOperation = async (input: ProposalMeta["ops"][number]) => {
    if (input.op === "grant") return input;
    const visible = await visibleOperation(state, access, input);
    if (!visible) return { op: input.op, path: input.path, hidden: true };
    return (await access.canReadWhole(input.path)) ? visible : { ...visible, redacted: true };
  };
  const known: (readonly [string, number])[] = [];
  for (const read of meta.base)
    if (paths.has(read[0]) || (await canReadReference(access, read[0]))) known.push(read);
  const base = Object.fromEntries(known);
  const moved = status === "pending" ? await movedReads(state, base) : undefined;
  return {
    id,
    status,
    version,
    ...(await describeAct(created, "reason")),
    priority,
    expiresAt: expiresAt && schemas.formatTime(expiresAt),
    ops: await Promise.all(meta.ops.map(describeOperation)),
    current: await currentValues(state, access, paths),
    base,
    moved: moved && Object.fromEntries(moved.map((read) => [read.path, read.version])),
    canDecide: status === "pending" && (await canDecide(access, meta)),
    lost: lost && { ...lost, detail: explainLoss(lost) },
    validation: validation && (await describeAct(validation, "validation")),
    decision: decision && (await describeAct(decision, "decision")),
  };
}

export function listProposals(
  reading: Reading<Snapshot>,
  {
    status,
    agent,
    path,
    at,
    cursor,
    limit,
  }: Listing<{ status: ProposalStatus; agent: string; path: string }>,
): Promise<Page<ProposalView>> {
  const { access } = reading;
  const state = stateAt(reading, at);
  // Links index the present, but no proposal is ever removed, so the topic of all of them serves the past too.
  const topic = proposalTopic(at === undefined ? status : undefined);
  const links = reading.state.links(topic, { after: afterKey(cursor) });
  const matches = (meta: ProposalMeta): boolean =>
    (status ?? meta.status) === meta.status &&
    (agent ?? meta.created.agent) === meta.created.agent &&
    (path === undefined || pathsOf(meta).includes(path));

  async function* visible() {
    for await (const { key, entry } of links) {
      const proposal = await state.get(Proposal, key);
      if (!proposal) return;
      if (!matches(proposal.meta) || !(await canSee(access, proposal.meta))) continue;
      const item = await describeProposal(state, access, proposal);
      yield { item, position: entry, bytes: stringifyJson(item).length };
    }
  }
  return takePage(visible(), limit);
}

export const waitingProposals: AttentionSource<ProposalMeta> = {
  name: "proposal",
  kind: Proposal,
  waitsFor: (access, { meta }) => canDecide(access, meta),
  async describe({ key: id, meta }, { access, state }) {
    const remark = (await canReadAll(access, meta))
      ? await state.get(Remark, remarkKey(id, "reason"))
      : undefined;
    const title = rawValue(remark?.value);
    return { from: meta.created.agent, title, paths: pathsOf(meta), conflict: meta.lost && true };
  },
};
