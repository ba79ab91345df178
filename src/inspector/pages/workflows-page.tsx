import type { Schemas } from "../../client/index.js";
import { usePages, useTick } from "../api/use-load.js";
import { param, runLink } from "../app/route.js";
import { useSession } from "../app/session.js";
import { counted } from "../ui/format.js";
import { Choice, Search } from "../ui/forms.js";
import { Badge, Status, Time } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { RunFilters, STATUSES, runFilters } from "./run-filters.js";
import { Budgets, AttentionBadges, Progress } from "./workflow-summary.js";

export function WorkflowsPage() {
  const { api } = useSession();

  const status = param("status") as Schemas["WorkflowStatus"] | undefined;
  const filter = { ...runFilters(), search: param("search")?.trim() || undefined, status };
  const workflows = usePages(api, "GET /v1/workflows", filter, useTick());

  const empty = Object.values(filter).some(Boolean) ? (
    <Empty title="No workflow matches">Try other words, or fewer filters.</Empty>
  ) : (
    <Empty title="No workflows yet">
      One appears here as soon as it is created with <code>POST /v1/workflows</code>. See the{" "}
      <a href="docs">API reference</a>.
    </Empty>
  );
  return (
    <main class="page stack workflows">
      <div class="row">
        <h1>Workflows</h1>
        <span class="push" />
        <Search name="search" label="Search workflows" />
        <Choice name="status" label="Status" none="Any status" options={STATUSES} />
      </div>
      <RunFilters />
      <Listing paged={workflows} empty={empty}>
        {(items) => (
          <Table
            wraps
            label="Workflows"
            columns={["Workflow", "Status", "Progress", "Budgets", "Needs attention", "Last commit"]}
          >
            {items.map((workflow) => (
              <Row key={workflow.id} workflow={workflow} />
            ))}
          </Table>
        )}
      </Listing>
    </main>
  );
}

function Row({ workflow }: { workflow: Schemas["Workflow"] }) {
  const { id, goal, labels = [], status, updatedAt, seq } = workflow;
  const shownLabels = Array.isArray(labels) ? labels : Object.entries(labels).map((pair) => pair.join("="));
  return (
    <tr>
      <td class="wide">
        <div class="row">
          <a class="strong" href={runLink(id)}>
            {id}
          </a>
          {shownLabels.map((label) => (
            <Badge>{label}</Badge>
          ))}
        </div>
        <div class="muted clamp">{goal}</div>
      </td>
      <td>
        <Status of={status} />
      </td>
      <td>
        <Progress of={workflow} />
      </td>
      <td>
        <div class="stack tight">
          <Budgets of={workflow} />
        </div>
      </td>
      <td>
        <div class="row">
          <AttentionBadges of={workflow} />
        </div>
      </td>
      <td class="nowrap last-commit">
        <Time at={updatedAt} />
        <div class="muted">{counted(seq, "commit")}</div>
      </td>
    </tr>
  );
}
