import type { Schemas } from "../../client/index.js";
import { usePages } from "../api/use-load.js";
import { param } from "../app/route.js";
import { BarChart } from "../charts/bar-chart.js";
import { limits } from "../limits.js";
import { asOf, useRun } from "../run/run.js";
import { TaskLink } from "../tasks/task-line.js";
import { amount } from "../ui/format.js";
import { Switch } from "../ui/forms.js";
import { Agent } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";

export function CostsTab() {
  const { api, at, revision } = useRun();
  const budgets = usePages(api, "GET W/budgets", { at }, revision, Infinity);
  const empty = (
    <Empty title={`Nothing was spent${asOf(at)}`}>
      What agents spend on a budget appears here, by task and by agent.
    </Empty>
  );
  return (
    <Listing paged={budgets} empty={empty}>
      {(all) => {
        const used = all.filter(({ spent }) => spent > 0);
        const budget = used.find(({ name }) => name === param("budget")) ?? used[0];
        if (!budget) return empty;
        return (
          <>
            <div class="row">
              <Spending budget={budget} />
              <Switch name="budget" chosen={budget.name} options={used.map(({ name }) => name)} />
            </div>
            <div class="charts">
              <Costs budget={budget.name} by="task" />
              <Costs budget={budget.name} by="agent" />
            </div>
          </>
        );
      }}
    </Listing>
  );
}

function Spending({ budget: { name, spent, limit, reserved } }: { budget: Schemas["Budget"] }) {
  return (
    <p class="grow">
      <strong>
        {amount(spent)} {name}
      </strong>{" "}
      spent{limit !== undefined && ` of ${amount(limit)}`}
      {asOf(useRun().at)}
      {reserved > 0 && `, and ${amount(reserved)} reserved`}
    </p>
  );
}

function Costs({ budget, by }: { budget: string; by: "task" | "agent" }) {
  const { api, at, revision } = useRun();
  const costs = usePages(api, "GET W/costs", { by, at, limit: limits.listedTasks }, revision, Infinity);
  const barOf = ({ task, agent, spent }: Schemas["Cost"]) => {
    const value = Object.hasOwn(spent, budget) ? spent[budget] : undefined;
    const label = task ? <TaskLink id={task} /> : agent ? <Agent name={agent} /> : <em>no {by}</em>;
    return value ? { label, value } : [];
  };
  return (
    <div class="stack">
      <Listing paged={costs} empty={null}>
        {(rows) => (
          <BarChart
            title={`Cost by ${by}`}
            columns={[by === "task" ? "Task" : "Agent", budget]}
            bars={rows.flatMap(barOf)}
          />
        )}
      </Listing>
    </div>
  );
}
