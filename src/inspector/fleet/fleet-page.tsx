import type { Schemas } from "../../client/index.js";
import { usePages, useTick } from "../api/use-load.js";
import { type Query, link, pageLink, param } from "../app/route.js";
import { useSession } from "../app/session.js";
import { limits } from "../limits.js";
import { Outcomes, RunFilters, runFilters } from "../pages/run-filters.js";
import { amount, runTime } from "../ui/format.js";
import { Search, Switch } from "../ui/forms.js";
import { Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { PERIOD_NAMES, chosenPeriod } from "./period.js";
import { Trends } from "./trends.js";

type Runs = ReturnType<typeof runFilters>;

export function FleetPage() {
  const { api } = useSession();
  const tick = useTick(limits.statisticsMilliseconds);
  const period = chosenPeriod();
  const runs = { ...runFilters(), since: period.since };
  const series = usePages(api, "GET /v1/stats", { ...runs, interval: period.interval }, tick, Infinity);
  const empty = (
    <Empty title={`No workflow started in the last ${period.name}`}>
      Try a longer period, or fewer filters.
    </Empty>
  );
  return (
    <main class="page stack">
      <div class="row">
        <h1 class="grow">Fleet</h1>
        <Switch name="period" chosen={period.name} options={PERIOD_NAMES} />
      </div>
      <RunFilters />
      <Listing paged={series} empty={empty}>
        {(rows) => (
          <>
            <Trends {...{ rows, period, runs }} />
            <small>
              A workflow counts in the {period.interval} when it started. Click a column or a count for its
              workflows.
            </small>
            <Grouping {...{ runs, tick }} />
          </>
        )}
      </Listing>
    </main>
  );
}

function Grouping({ runs, tick }: { runs: Runs; tick: number }) {
  const by = param("by") === "label" ? "label" : "template";
  const labelKey = by === "label" ? param("key")?.trim() : undefined;
  return (
    <>
      <div class="row">
        <h2>By</h2>
        <Switch name="by" chosen={by} options={["template", "label"]} />
        {by === "label" && <Search name="key" label="Label name" />}
      </div>
      {by === "template" || labelKey ? (
        <Groups {...{ runs, tick, labelKey }} />
      ) : (
        <Empty title="Name a label">For labels such as customer=acme, type “customer”.</Empty>
      )}
    </>
  );
}

function Groups({ runs, tick, labelKey }: { runs: Runs; tick: number; labelKey: string | undefined }) {
  const by = labelKey ? `label:${labelKey}` : "template";
  const groups = usePages(useSession().api, "GET /v1/stats", { ...runs, by }, tick);
  const name = labelKey ?? "template";
  const filterFor = (key: string): Query => (labelKey ? { label: `${labelKey}=${key}` } : { template: key });
  return (
    <Listing paged={groups} empty={null}>
      {(rows) => (
        <Table
          label={`By ${name}`}
          columns={[labelKey ?? "Template", "Outcomes", "Spent", "Median", "95th percentile", "Over time"]}
        >
          {rows.map((row) => (
            <Group
              key={row.key}
              {...{ row, runs, name }}
              filter={row.key === null ? undefined : filterFor(row.key)}
            />
          ))}
        </Table>
      )}
    </Listing>
  );
}

interface GroupProps {
  readonly row: Schemas["Stats"];
  readonly runs: Runs;
  readonly name: string;
  /** No filter chooses the workflows that lack a template or a label. */
  readonly filter: Query | undefined;
}

function Group({ row, runs, name, filter }: GroupProps) {
  const own = filter && { ...runs, ...filter };
  const { p50, p95 } = row.durationSeconds;
  return (
    <tr>
      <th scope="row">
        {own ? (
          <a class="strong" href={pageLink("", own)}>
            {row.key}
          </a>
        ) : (
          <em>no {name}</em>
        )}
      </th>
      <td>
        <Outcomes of={row} runs={own} />
      </td>
      <td class="nowrap">
        {Object.entries(row.spent).map(([budget, spent]) => (
          <div>{`${amount(spent)} ${budget}`}</div>
        ))}
      </td>
      <td class="nowrap">{p50 !== null && runTime(p50)}</td>
      <td class="nowrap">{p95 !== null && runTime(p95)}</td>
      <td>{filter && <a href={link(filter)}>Chart</a>}</td>
    </tr>
  );
}
