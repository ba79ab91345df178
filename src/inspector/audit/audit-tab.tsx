import { useState } from "preact/hooks";
import { useGet, usePages } from "../api/use-load.js";
import { param, seqParam } from "../app/route.js";
import { useRun } from "../run/run.js";
import { exactTime } from "../ui/format.js";
import { Search, Switch } from "../ui/forms.js";
import { Actor, Seq } from "../ui/labels.js";
import { Await, Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { showToast } from "../ui/toasts.js";
import { Refusals } from "./refusals.js";
import { summarize } from "./summary.js";

export function AuditTab() {
  const view = param("view") ?? "Commits";
  const agent = param("agent")?.trim() || undefined;
  return (
    <>
      <Verification />
      <div class="row">
        <Search name="agent" label="Only this agent" />
        <span class="push" />
        <Switch name="view" chosen={view} options={["Commits", "Refusals"]} />
      </div>
      {view === "Refusals" ? (
        <Refusals only={(refusal) => !agent || refusal.agent === agent || refusal.actedBy === agent} />
      ) : (
        <Commits agent={agent} />
      )}
    </>
  );
}

/** The server reads the whole log for this, so it runs once, and again on request. */
function Verification() {
  const [artifacts, setArtifacts] = useState(false);
  const verdict = useGet(useRun().api, "GET W/audit/verify", { artifacts }, 0);
  const again = (): void => {
    verdict.reload();
    showToast("Verifying the log again.");
  };
  return (
    <Await loaded={verdict}>
      {({ ok, seq = 0, hash, brokenAt = 0, problem }) => (
        <div class={ok ? "notice good" : "notice bad"} role="status">
          <strong>{ok ? `Verified through #${seq}.` : `The log is broken at #${brokenAt}.`}</strong>
          {ok ? (
            <span class="grow verdict">
              The chain, its signatures{artifacts && ", the artifacts' bytes"} and the present state agree.{" "}
              Its last hash is <code>{hash}</code>
            </span>
          ) : (
            <span class="grow verdict">{problem}</span>
          )}
          <button onClick={again}>Verify again</button>
          {!artifacts && (
            <button
              onClick={() => {
                setArtifacts(true);
              }}
            >
              Verify artifacts too
            </button>
          )}
        </div>
      )}
    </Await>
  );
}

function Commits({ agent }: { agent: string | undefined }) {
  const { api, at, revision } = useRun();
  const commits = usePages(api, "GET W/audit", { agent, order: "desc", before: at && at + 1 }, revision);
  return (
    <Listing paged={commits} empty={<Empty title="No commits by that agent">Type its whole name.</Empty>}>
      {(entries) => (
        <Table wraps label="Commits" columns={["Commit", "Agent", "What and why", "When"]}>
          {entries.map(({ seq, agent, actedBy, ops, reason, at }) => (
            <tr key={seq} aria-current={seq === seqParam("commit")}>
              <td>
                <Seq of={seq} />
              </td>
              <td class="nowrap">{agent && <Actor agent={agent} actedBy={actedBy} />}</td>
              <td class="prose">
                <div>{ops ? summarize(ops) : <em class="muted">hidden from you</em>}</div>
                <div class="clamp muted">{reason}</div>
              </td>
              <td class="muted nowrap">{at && <time dateTime={at}>{exactTime(at)}</time>}</td>
            </tr>
          ))}
        </Table>
      )}
    </Listing>
  );
}
