import { useRef } from "preact/hooks";
import type { Schemas } from "../../client/index.js";
import { withoutAdviceForPrograms } from "../api/explain.js";
import { useGet, useTick } from "../api/use-load.js";
import { link, navigate, pageLink, param, runLink } from "../app/route.js";
import { useSession } from "../app/session.js";
import { Action } from "../ui/dialog.js";
import { counted, selectorWords } from "../ui/format.js";
import { Form } from "../ui/forms.js";
import { Badge, Section, Time } from "../ui/labels.js";
import { Await } from "../ui/states.js";
import { Table } from "../ui/table.js";

type Job = Schemas["MigrationJob"];
type Start = (dryRun: boolean) => Promise<void>;

const LISTS = {
  newMembers: "New members",
  staleTasks: "Tasks that go stale",
  staleApprovals: "Approvals that go stale",
  expiredProposals: "Proposals that expire",
  keptEdits: "Edits to the spec that are kept",
  replacedEdits: "Edits to the spec that are replaced",
} as const;

/** Migrating is offered only beside the result of its dry run. */
export function Migration({ name, version }: { name: string; version: number }) {
  const { api } = useSession();
  const job = param("job");
  const start: Start = async (dryRun) => {
    const body = { templateVersion: version, dryRun };
    const started = await api.call("POST /v1/templates/{name}/migrate", { params: { name }, body });
    navigate(pageLink("templates", { name, version, job: started.job }));
  };
  return (
    <Section title={`Migrating open workflows to version ${version}`}>
      {job && <Result id={job} {...{ name, version, start }} />}
      <Form onSubmit={() => start(true)}>
        <div class="row">
          <button>Dry run</button> <small>Checks each workflow, and changes none.</small>
        </div>
      </Form>
    </Section>
  );
}

function Result({ id, name, version, start }: { id: string; name: string; version: number; start: Start }) {
  const tick = useTick(1000);
  const isDone = useRef(false);
  const request = { params: { job: id }, after: param("after") };
  const loaded = useGet(useSession().api, "GET /v1/jobs/{job}", request, isDone.current ? "done" : tick);
  isDone.current = loaded.data?.status === "done";
  return (
    <Await loaded={loaded}>
      {(job) => (
        <>
          <div class={`notice ${job.status === "running" ? "busy" : job.refusedCount > 0 ? "warn" : "good"}`}>
            <span class="grow" role="status">
              {summaryOf(job)}
            </span>
            <Time at={job.finishedAt ?? job.createdAt} />
            <Action
              label="Migrate"
              title={`Migrate ${name} to version ${version}`}
              danger
              offered={
                job.dryRun &&
                isDone.current &&
                job.migrated > 0 &&
                job.template === name &&
                job.templateVersion === version
              }
              perform={async () => {
                await start(false);
                return "The migration has started.";
              }}
            >
              <p>{summaryOf(job)}</p>
              <p>
                Each workflow is checked again, also those that started since. A migration cannot be undone.
              </p>
            </Action>
          </div>
          <Findings job={job} />
          {job.next && <a href={link({ after: job.next })}>Next page</a>}
        </>
      )}
    </Await>
  );
}

function summaryOf({ status, dryRun, migrated, refusedCount, template, templateVersion }: Job): string {
  const [verb, refused] = dryRun ? ["would move", "would be refused"] : ["moved", "refused"];
  const lead = status === "running" ? "So far, " : dryRun ? "Dry run: " : "";
  return `${lead}${counted(migrated, "workflow")} ${verb} to version ${templateVersion} of ${template}, and ${refusedCount} ${refused}.`;
}

function Findings({ job: { refused, affected } }: { job: Job }) {
  if (refused.length + affected.length === 0) return null;
  const row = (workflow: string, isRefused: boolean, lines: readonly string[]) => (
    <tr key={workflow}>
      <th scope="row">
        <a href={runLink(workflow)}>{workflow}</a>
      </th>
      <td>{isRefused ? <Badge tone="bad">refused</Badge> : <Badge tone="warn">affected</Badge>}</td>
      <td class="fill">
        {lines.map((line) => (
          <div>{line}</div>
        ))}
      </td>
    </tr>
  );
  return (
    <Table label="Findings" columns={["Workflow", "Outcome", "Why"]}>
      {refused.map(({ workflow, detail, paths }) =>
        row(workflow, true, [
          paths ? `Would not fit: ${paths.join(", ")}` : withoutAdviceForPrograms(detail),
        ]),
      )}
      {affected.map((each) => row(each.workflow, false, consequencesOf(each)))}
    </Table>
  );
}

function consequencesOf(affected: Job["affected"][number]): string[] {
  const widenings = (affected.widens ?? []).map(
    ({ path, movedTo, agents }) =>
      `More readers for ${path}${movedTo ? `, at ${movedTo}` : ""}: ${selectorWords(agents)}`,
  );
  const lists = Object.entries(LISTS).flatMap(([member, title]) => {
    const names = affected[member as keyof typeof LISTS] ?? [];
    return names.length > 0 ? `${title}: ${names.join(", ")}` : [];
  });
  return [...widenings, ...(affected.mayWidenMore ? ["Further values may get more readers"] : []), ...lists];
}
