import { z } from "zod";
import { amountSchema, type Amount, toNumber, plus, ZERO, exceeds, minus } from "../kernel/amounts.js";
import { CostTotal, Budget, budgetKey, Charge } from "../kernel/budgets/records.js";
import { spendBudget, settleBudget } from "../kernel/spending/operations.js";
import { joinKey, splitKey } from "../kernel/state/records.js";
import { collect, compareKeys, type Records } from "../kernel/state/snapshot.js";
import type { Reading } from "../store/store.js";
import { type Page, decodeCursor, cursorText, takePage } from "./page.js";
import { type Listing, stateAt } from "./view.js";

export const costSchema = z
  .object({
    task: z.string().nullable().optional().describe("With `by=task`. Null is what was spent on no task."),
    agent: z
      .string()
      .nullable()
      .optional()
      .describe("With `by=agent`. Null is what a fork brought from release 0.1.0."),
    spent: z.record(z.string(), amountSchema).describe("By budget. A task's leaves out its subtasks'."),
  })
  .meta({ id: "Cost", examples: [{ task: "research", spent: { usd: 1.25, tokens: 48_000 } }] });

export type CostsBy = "task" | "agent";
/** By task or agent, then by budget. */
export type Totals = Map<string, Map<string, Amount>>;

/** The rows add up to what each budget shows as spent. */
export async function listCosts(
  reading: Reading,
  { by, at, cursor, limit }: Listing<object> & { by: CostsBy },
): Promise<Page<object>> {
  const state = reading.state.at(stateAt(reading, at).seq);
  const after = decodeCursor(cursor, cursorText);
  const totals = await costTotals(state, by, after, limit + 1);
  const rows = [...totals]
    .filter(([name]) => after === undefined || compareKeys(name, after) > 0)
    .sort(([a], [b]) => compareKeys(a, b))
    .map(([name, spent]) => ({
      item: {
        [by]: name || null,
        spent: Object.fromEntries([...spent].map(([budget, sum]) => [budget, toNumber(sum)])),
      },
      position: name,
    }));
  return takePage(rows, limit);
}

/** Whole for the first `most` names that follow `after`. */
export async function costTotals(
  state: Records,
  by: CostsBy,
  after?: string,
  most?: number,
): Promise<Totals> {
  const prefix = joinKey(by, "");
  const totals = await untotalledCosts(state, by);
  const stored = state.scan(CostTotal, { prefix, after: after === undefined ? undefined : prefix + after });
  for (const { key, meta } of await collect(stored, most))
    for (const [budget, amount] of meta.spent) add(totals, key.slice(prefix.length), budget, amount);
  return totals;
}

function add(totals: Totals, name: string, budget: string, amount: Amount): void {
  const spent = totals.get(name) ?? new Map<string, Amount>();
  totals.set(name, spent.set(budget, plus(spent.get(budget) ?? ZERO, amount)));
}

/** Release 0.1.0 kept no totals, so what it charged is added up from history. */
async function untotalledCosts(past: Records, by: CostsBy): Promise<Totals> {
  const totals: Totals = new Map();
  const missing = new Map<string, Amount>();
  for await (const { key, meta } of past.scan(Budget, { prefix: budgetKey(undefined, "") })) {
    const { spent, totalled = ZERO } = meta;
    if (exceeds(spent, totalled)) missing.set(splitKey(key)[1] ?? "", minus(spent, totalled));
  }
  if (missing.size === 0) return totals;
  for await (const { key } of past.scan(Charge)) {
    for await (const { meta, ops, agent } of past.revisions(Charge, key, { from: 0, to: past.seq })) {
      const isSpent = ops.includes(spendBudget.name) || ops.includes(settleBudget.name);
      if (!meta || !isSpent || meta.incurred !== undefined) continue;
      add(totals, by === "agent" ? agent : (meta.task ?? ""), meta.budget, meta.amount);
      missing.set(meta.budget, minus(missing.get(meta.budget) ?? ZERO, meta.amount));
    }
  }
  for (const [budget, amount] of missing) if (exceeds(amount, ZERO)) add(totals, "", budget, amount);
  return totals;
}
