import { type Amount, ZERO, exceeds, minus } from "../../kernel/amounts.js";
import { Budget, budgetKey } from "../../kernel/budgets/records.js";
import { FORK_SEQ } from "../../kernel/forks/fork-rules.js";
import { Origin } from "../../kernel/history/origin.js";
import { ONLY, splitKey } from "../../kernel/state/records.js";
import { type Records, collect } from "../../kernel/state/snapshot.js";
import { Task, type TaskStatus, taskStatuses } from "../../kernel/tasks/records.js";
import { tallyOf } from "../../kernel/tasks/tally.js";
import type { WorkflowMeta } from "../../kernel/workflow/records.js";
import type { Reading } from "../../store/store.js";
import { type CostsBy, type Totals, costTotals } from "../costs.js";

/** What one workflow adds to the row of one key. */
export interface Share {
  readonly tasks: [status: TaskStatus, count: number][];
  readonly spent: [budget: string, amount: Amount][];
  readonly durations: number[];
}

const LABEL = "label:";

/** By key, where the empty one stands for none. `state` is the reading's own, with cheaper scans. */
export async function sharesOf(reading: Reading, state: Records, by = ""): Promise<Map<string, Share>> {
  if (by === "task" || by === "agent") return sharesOfTasks(reading, state, by);
  const { workflow } = reading.access;
  const [tally, spent] = await Promise.all([tallyOf(state), ownCosts(reading, state, workflowCosts)]);
  const share: Share = {
    tasks: taskStatuses.map((status) => [status, tally[status]]),
    spent: [...(spent.get("") ?? [])],
    durations: workflow.closedAt === undefined ? [] : [workflow.closedAt - workflow.createdAt],
  };
  return new Map(keysOf(workflow, by).map((key) => [key, share]));
}

function keysOf({ template = "", labels }: WorkflowMeta, by: string): string[] {
  if (!by.startsWith(LABEL)) return [by === "template" ? template : ""];
  const prefix = `${by.slice(LABEL.length)}=`;
  const values = labels
    .filter((label) => label.startsWith(prefix))
    .map((label) => label.slice(prefix.length));
  return values.length > 0 ? values : [""];
}

async function sharesOfTasks(reading: Reading, state: Records, by: CostsBy): Promise<Map<string, Share>> {
  const shares = new Map<string, Share>();
  const shareOf = (key: string): Share => {
    const share = shares.get(key) ?? { tasks: [], spent: [], durations: [] };
    shares.set(key, share);
    return share;
  };
  for await (const { key: id, meta } of state.scan(Task)) {
    const { status, holder, finishedBy, startedAt, finishedAt } = meta;
    const share = shareOf(by === "task" ? id : (holder ?? finishedBy ?? ""));
    share.tasks.push([status, 1]);
    if (startedAt !== undefined && finishedAt !== undefined && status !== "cancelled")
      share.durations.push(finishedAt - startedAt);
  }
  for (const [key, spent] of await ownCosts(reading, state, (records) => costTotals(records, by)))
    if (spent.size > 0) shareOf(key).spent.push(...spent);
  return shares;
}

async function workflowCosts(state: Records): Promise<Totals> {
  const budgets = await collect(state.scan(Budget, { prefix: budgetKey(undefined, "") }));
  const used = budgets.filter(({ meta }) => exceeds(meta.spent, ZERO));
  return new Map([["", new Map(used.map(({ key, meta }) => [splitKey(key)[1] ?? "", meta.spent]))]]);
}

/** A fork starts with what its origin had spent, and that money went only once. */
async function ownCosts(
  reading: Reading,
  state: Records,
  read: (state: Records) => Promise<Totals>,
): Promise<Totals> {
  const [totals, origin] = await Promise.all([read(state), state.get(Origin, ONLY)]);
  for (const [key, inherited] of origin ? await read(reading.state.at(FORK_SEQ)) : []) {
    const spent = totals.get(key);
    for (const [budget, amount] of inherited) {
      const own = minus(spent?.get(budget) ?? ZERO, amount);
      if (exceeds(own, ZERO)) spent?.set(budget, own);
      else spent?.delete(budget);
    }
  }
  return totals;
}
