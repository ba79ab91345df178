import { type Balance, balanceOf, balanceSchema, loadAccount } from "../kernel/budgets/accounts.js";
import type { Records } from "../kernel/state/snapshot.js";
import type { CompiledSpec } from "../kernel/workflow/spec.js";

export const budgetSchema = balanceSchema.meta({
  id: "Budget",
  examples: [{ name: "usd", limit: 5, spent: 1.25, reserved: 0.5, remaining: 3.25 }],
});

/** The workflow's own budgets, in the spec's order: one query, or none if it has no budget. */
export async function summarizeBudgets(state: Records, spec: CompiledSpec): Promise<Balance[]> {
  const names = Object.keys(spec.source.budgets ?? {});
  return (await Promise.all(names.map((name) => loadAccount(state, spec, name)))).map(balanceOf);
}
