import { type Command, Option } from "commander";
import type { Schemas } from "../client/index.js";
import { stringifyJson } from "../kernel/json/stringify.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { printJson, printLines, printTable } from "./output.js";
import { type Row, rowLines } from "./rows.js";

export function costCommand(): Command {
  return clientCommand("cost", "show what a workflow has spent, and on what")
    .argument("<workflow>")
    .addOption(new Option("--by <what>", "a row for each").choices(["task", "agent"]).default("task"))
    .action(async (id: string, flags: ClientFlags & { by: "task" | "agent" }) => {
      const { by } = flags;
      const workflow = connect(flags).workflow(id);
      const { seq, budgets } = await workflow.call("GET W");
      // At the same commit, so that the rows add up to the totals.
      const costs = await workflow.costs({ by, at: seq }).all();
      if (flags.json) return printJson({ budgets, costs });
      await printTable(
        costs,
        {
          [by.toUpperCase()]: (cost) => cost[by],
          SPENT: ({ spent }) => amountsText(spent),
        },
        "No cost has been recorded.",
      );
      await printLines(rowLines(budgets.map(budgetRow)));
    });
}

export function amountsText(amounts: Readonly<Record<string, unknown>>): string | undefined {
  const parts = Object.entries(amounts).map(([name, amount]) => `${stringifyJson(amount)} ${name}`);
  return parts.join(", ") || undefined;
}

export function budgetRow({ name, spent, limit, reserved, remaining }: Schemas["Budget"]): Row {
  const parts = [
    `${stringifyJson(spent)} ${name}`,
    reserved !== 0 && `${stringifyJson(reserved)} reserved`,
    limit !== undefined && `${stringifyJson(remaining)} left of ${stringifyJson(limit)}`,
  ];
  return ["Spent", parts.filter(Boolean).join(", ")];
}
