import type { Schemas } from "../../client/index.js";
import { type Query, pageLink, param } from "../app/route.js";
import { type Column, ColumnChart } from "../charts/column-chart.js";
import { STATUSES } from "../pages/run-filters.js";
import { amount, counted, runTime } from "../ui/format.js";
import { Switch } from "../ui/forms.js";
import { toneOf } from "../ui/labels.js";
import type { Period } from "./period.js";

type Stats = Schemas["Stats"];

const NOTHING = { text: "", parts: [] };
/** For a sum of floats, whose last digits are noise. */
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

/** `rows` has one for each interval in which a workflow started. */
export function Trends({ rows, period, runs }: { rows: readonly Stats[]; period: Period; runs: Query }) {
  const columns = (describe: (row: Stats) => Pick<Column, "text" | "parts">): Column[] =>
    period.steps.map(({ label, since, until }) => {
      const row = rows.find(({ start }) => start === since);
      return { label, href: pageLink("", { ...runs, since, until }), ...(row ? describe(row) : NOTHING) };
    });
  const statuses = STATUSES.filter((status) => rows.some(({ workflows }) => workflows[status]));
  const budgets = [...new Set(rows.flatMap(({ spent }) => Object.keys(spent)))].sort();
  const budget = budgets.find((name) => name === param("budget")) ?? budgets[0] ?? "";
  return (
    <div class="charts over-time">
      <ColumnChart
        title="Outcomes"
        legend={statuses.map((status) => [toneOf(status), status])}
        format={(count) => counted(count, "workflow")}
        columns={columns(({ workflows }) => {
          const present = statuses.filter((status) => workflows[status]);
          return {
            text: present.map((status) => `${amount(workflows[status])} ${status}`).join(", "),
            parts: present.map((status) => [toneOf(status), workflows[status] ?? 0]),
          };
        })}
      />
      <ColumnChart
        title="Spend"
        legend={budget ? [["open", budget]] : []}
        format={(size) => `${rounded.format(size)} ${budget}`}
        columns={columns(({ spent }) => {
          const value: unknown = Object.hasOwn(spent, budget) ? spent[budget] : 0;
          return { text: `${amount(value)} ${budget}`, parts: [["open", Number(value)]] };
        })}
      >
        {budgets.length > 1 && <Switch name="budget" chosen={budget} options={budgets} />}
      </ColumnChart>
      <ColumnChart
        title="Duration"
        legend={[
          ["busy", "median"],
          ["plain", "95th percentile"],
        ]}
        format={runTime}
        columns={columns(({ durationSeconds: { p50, p95 } }) =>
          p50 === null || p95 === null
            ? NOTHING
            : {
                text: `median ${runTime(p50)}, 95th percentile ${runTime(p95)}`,
                parts: [
                  ["busy", p50],
                  ["plain", p95 - p50],
                ],
              },
        )}
      />
    </div>
  );
}
