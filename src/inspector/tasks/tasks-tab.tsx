import { useState } from "preact/hooks";
import type { Paged } from "../api/use-load.js";
import { param, selectLink } from "../app/route.js";
import { limits } from "../limits.js";
import { asOf, useRun } from "../run/run.js";
import { countOf } from "../ui/format.js";
import { Choice, Search, Switch } from "../ui/forms.js";
import { Graph } from "../ui/graph.js";
import { Badge, toneOf } from "../ui/labels.js";
import { Empty, Failure, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { HolderOrBlocker, TaskLink, TaskStatus } from "./task-line.js";
import { type ListedTask, TASK_FILTERS, useBlockers, useLeases, useTasks } from "./use-tasks.js";

export function TasksTab() {
  const { at, workflow } = useRun();
  const filter = TASK_FILTERS.find((name) => name === param("status"));
  const search = param("search")?.trim() || undefined;
  const [firstView] = useState(workflow.progress.total > limits.graphTasksByDefault ? "List" : "Graph");
  const view = param("view") ?? firstView;
  const tasks = useTasks(filter, search);
  const empty = search ? (
    <Empty title={`No ${filter ?? ""} task matches “${search}”${asOf(at)}`} />
  ) : (
    <Empty title={`No ${filter ?? ""} tasks${asOf(at)}`}>
      Tasks appear here with their dependencies, holders and leases.
    </Empty>
  );
  return (
    <>
      <div class="row">
        <Search name="search" label="Find a task" />
        <Choice name="status" label="Status" none="Any status" options={TASK_FILTERS} />
        <span class="muted push" aria-live="polite">
          {countOf(tasks, "task")}
        </span>
        <Switch name="view" chosen={view} options={["Graph", "List"]} />
      </div>
      {view === "Graph" && search && tasks.data?.length !== 0 ? (
        <SearchedGraph filter={filter} hits={tasks} />
      ) : (
        <Listing paged={tasks} empty={empty}>
          {(items) => <Tasks tasks={items} asList={view === "List"} />}
        </Listing>
      )}
    </>
  );
}

/** The hits among the other tasks, also those that lie beyond the loaded pages. */
function SearchedGraph({ filter, hits }: { filter: string | undefined; hits: Paged<ListedTask> }) {
  const others = useTasks(filter, undefined);
  return (
    <>
      {hits.error && <Failure error={hits.error} />}
      <Listing paged={{ ...others, more: hits.more ?? others.more }} empty={null}>
        {(items) => {
          const tasks = new Map([...items, ...(hits.data ?? [])].map((task) => [task.id, task]));
          return <Tasks tasks={[...tasks.values()]} hits={hits.data?.map(({ id }) => id)} />;
        }}
      </Listing>
    </>
  );
}

interface TasksProps {
  readonly tasks: readonly ListedTask[];
  readonly asList?: boolean;
  readonly hits?: readonly string[] | undefined;
}

function Tasks({ tasks, asList, hits }: TasksProps) {
  const withLease = useLeases();
  const { data: blockers = [], error } = useBlockers(tasks);
  const unfinished = [...tasks, ...blockers].filter(({ status }) => status !== "completed");
  const byId = new Map(unfinished.map((task) => [task.id, task]));
  const shown = [...(param("status") === "blocked" ? blockers : []), ...tasks].map((task) => ({
    task: withLease(task),
    isBlocker: blockers.includes(task),
    blockers: task.dependsOn.flatMap((id) => byId.get(id) ?? []),
  }));
  return (
    <>
      {error && <Failure error={error}>What blocks these tasks may be missing.</Failure>}
      {asList ? <TaskList rows={shown} /> : <TaskGraph rows={shown} hits={hits} />}
    </>
  );
}

interface TaskRow {
  readonly task: ListedTask;
  /** It does not pass the filter, and is shown since it holds up a task that does. */
  readonly isBlocker: boolean;
  readonly blockers: readonly ListedTask[];
}

function RowStatus({ task, isBlocker }: TaskRow) {
  return (
    <span class="row single">
      {isBlocker && <Badge tone="warn">blocker</Badge>} <TaskStatus task={task} />
    </span>
  );
}

function TaskList({ rows }: { rows: readonly TaskRow[] }) {
  return (
    <Table label="Tasks" columns={["Task", "Title", "Status", "Holder or cause", "Attempt"]}>
      {rows.map((row) => {
        const { id, title, attempt, maxAttempts } = row.task;
        return (
          <tr key={id} aria-current={id === param("task")}>
            <td>
              <TaskLink id={id} />
            </td>
            <td class="fill">
              <div class="clip">{title}</div>
            </td>
            <td>
              <RowStatus {...row} />
            </td>
            <td>
              <div class="row single muted narrow">
                <HolderOrBlocker {...row} />
              </div>
            </td>
            <td class="muted nowrap">
              {attempt} of {maxAttempts}
            </td>
          </tr>
        );
      })}
    </Table>
  );
}

function TaskGraph({ rows, hits }: { rows: readonly TaskRow[]; hits: TasksProps["hits"] }) {
  const edges = rows.flatMap(({ task }) =>
    task.dependsOn.map((dependency) => [dependency, task.id] as const),
  );
  if (edges.length > limits.graphEdges)
    return <Empty title="Too many dependencies to draw">Choose a status, or switch to the list.</Empty>;
  const found = hits && new Set(hits);
  const nodes = rows.map((row) => {
    const { id, title, status } = row.task;
    return {
      id,
      href: selectLink({ task: id }),
      tone: toneOf(status),
      dimmed: found?.has(id) === false,
      content: (
        <>
          <strong class="clip" title={title}>
            {title ?? id}
          </strong>
          <RowStatus {...row} />
          <span class="row single muted">
            <HolderOrBlocker {...row} />
          </span>
        </>
      ),
    };
  });
  return <Graph label="Task graph" nodes={nodes} edges={edges} selected={param("task")} found={hits?.[0]} />;
}
