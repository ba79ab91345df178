import type { Schemas } from "../../client/index.js";
import { useGet, useLoad, usePages, useTick } from "../api/use-load.js";
import { navigate, pageLink, param, seqParam } from "../app/route.js";
import { useSession } from "../app/session.js";
import { limits } from "../limits.js";
import { Outcomes } from "../pages/run-filters.js";
import { Agent, Section, Time } from "../ui/labels.js";
import { Await, Empty, Listing } from "../ui/states.js";
import { Comparison, Value, Values } from "../ui/value.js";
import { Migration } from "./migration.js";

export function TemplatesPage() {
  const templates = usePages(useSession().api, "GET /v1/templates", {}, useTick());
  const name = param("name") ?? templates.data?.[0]?.name;
  const empty = (
    <Empty title="No templates yet">
      A template is a versioned spec that workflows start from. Add one with{" "}
      <code>stateboard templates push FILE</code>.
    </Empty>
  );
  return (
    <main class="page stack">
      <h1>Templates</h1>
      <Listing paged={templates} empty={empty}>
        {(items) => (
          <div class="split">
            <nav class="card choices" aria-label="Templates">
              {items.map((item) => (
                <a href={pageLink("templates", { name: item.name })} aria-current={item.name === name}>
                  <strong>{item.name}</strong>
                  <small>
                    Version {item.version}, <Time at={item.createdAt} />
                  </small>
                </a>
              ))}
            </nav>
            {name && <Template key={name} name={name} />}
          </div>
        )}
      </Listing>
    </main>
  );
}

function Template({ name }: { name: string }) {
  const latest = useGet(useSession().api, "GET /v1/templates/{name}", { params: { name } }, useTick());
  return <Await loaded={latest}>{({ version }) => <Versions name={name} latest={version} />}</Await>;
}

function Versions({ name, latest }: { name: string; latest: number }) {
  const { api, identity } = useSession();
  const version = seqParam("version") ?? latest;
  const read = (version: number) =>
    api.send("GET /v1/templates/{name}", { params: { name }, query: { version } });
  const versions = useLoad(JSON.stringify([name, version]), 0, async () => {
    const [chosen, before] = await Promise.all([read(version), version > 1 ? read(version - 1) : undefined]);
    return { chosen, before } as { chosen: Schemas["Template"]; before: Schemas["Template"] | undefined };
  });
  return (
    <div class="stack">
      <div class="row">
        <h2 class="grow">{name}</h2>
        <select
          aria-label="Version"
          value={version}
          onChange={({ currentTarget }) =>
            navigate(pageLink("templates", { name, version: currentTarget.value }))
          }
        >
          {Array.from({ length: latest }, (_, index) => latest - index).map((number) => (
            <option
              key={number}
              value={number}
            >{`Version ${number}${number === latest ? " (latest)" : ""}`}</option>
          ))}
        </select>
      </div>
      <Await loaded={versions}>
        {({ chosen, before }) => (
          <>
            <p class="muted">
              Pushed by <Agent name={chosen.createdBy} /> <Time at={chosen.createdAt} />
            </p>
            <Runs template={name} templateVersion={version} />
            {before && identity.admin && <Migration key={param("job")} name={name} version={version} />}
            <Values
              of={{ "Steps from the version before": chosen.migration.length > 0 ? chosen.migration : null }}
            />
            <Section title="Spec">
              {before ? (
                <Comparison
                  before={{ title: `Version ${before.version}`, value: before.spec }}
                  after={{ title: `Version ${version}`, value: chosen.spec }}
                />
              ) : (
                <Value of={chosen.spec} />
              )}
            </Section>
          </>
        )}
      </Await>
    </div>
  );
}

function Runs(runs: { template: string; templateVersion: number }) {
  const { template, templateVersion } = runs;
  const tick = useTick(limits.statisticsMilliseconds);
  const stats = usePages(useSession().api, "GET /v1/stats", { template, templateVersion }, tick);
  return (
    <Section title="Workflows on this version">
      <Listing paged={stats} empty={<p class="muted">None</p>}>
        {(rows) => rows.map((row) => <Outcomes of={row} runs={{ template, templateVersion }} />)}
      </Listing>
    </Section>
  );
}
