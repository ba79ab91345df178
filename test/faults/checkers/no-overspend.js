/** A budget's balance is the sum of the spends in the log, and is within its limit. */
export function* noOverspend({ log, budgets }) {
  const charged = new Map();
  for (const { call } of log)
    if (call?.kind === "spend") charged.set(call.budget, (charged.get(call.budget) ?? 0) + call.amount);
  for (const { name, limit, spent } of budgets) {
    const sum = charged.get(name) ?? 0;
    if (sum > limit) yield `${name} allows ${limit}, and was charged ${sum}`;
    if (sum !== spent) yield `${name} shows ${spent} spent, and was charged ${sum}`;
  }
}
