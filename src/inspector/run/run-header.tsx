import { ViewAs, ViewingAsNotice } from "../agents/view-as.js";
import { pageLink, param, runLink } from "../app/route.js";
import { Budgets, AttentionBadges, Progress } from "../pages/workflow-summary.js";
import { Action } from "../ui/dialog.js";
import { TextField } from "../ui/forms.js";
import { Status, Time, type Tone, toneOf } from "../ui/labels.js";
import { isOpen, useRun } from "./run.js";
import type { Connection } from "./use-live.js";

const CONNECTIONS: Record<Connection, [Tone, string]> = {
  connecting: ["plain", "Connecting…"],
  live: ["good", "Connected"],
  reconnecting: ["warn", "Reconnecting…"],
  ended: ["bad", "Disconnected"],
};

export function RunHeader({ connection }: { connection: Connection }) {
  const { workflow, at } = useRun();
  const [tone, text] = CONNECTIONS[connection];
  return (
    <header class="stack tight">
      <div class="row">
        <h1>{workflow.id}</h1>
        <Status of={workflow.status} />
        {at !== undefined && <small>now</small>}
        <Origins />
        <span class={`connection push ${tone}`} role="status">
          {text}
        </span>
        <ViewAs />
        <PauseOrResume />
      </div>
      <div class="row run-summary">
        <p class="muted clamp grow" title={workflow.goal}>
          {workflow.goal}
        </p>
        {at !== undefined && (workflow.progress.total > 0 || workflow.budgets.length > 0) && (
          <small>Now</small>
        )}
        {workflow.deadline && (
          <span class="muted">
            Deadline <Time at={workflow.deadline} />
          </span>
        )}
        {workflow.progress.total > 0 && <Progress of={workflow} />}
        <Budgets of={workflow} />
      </div>
      {workflow.attention.length > 0 && (
        <div class="row">
          <small>Needs attention</small>
          <AttentionBadges of={workflow} />
        </div>
      )}
      {workflow.status !== "running" && workflow.reason && (
        <p class={`notice ${toneOf(workflow.status)}`}>
          <Status of={workflow.status} /> {workflow.reason}
        </p>
      )}
      <ViewingAsNotice />
    </header>
  );
}

function Origins() {
  const { template, templateVersion, origin } = useRun().workflow;
  return (
    <>
      {template && (
        <span class="muted">
          Template{" "}
          <a href={pageLink("templates", { name: template, version: templateVersion })}>{template}</a>,
          version {templateVersion}
        </span>
      )}
      {origin && (
        <span class="muted">
          Forked from{" "}
          <a href={runLink(origin.workflow, { at: origin.seq, as: param("as") })}>
            {origin.workflow} at #{origin.seq}
          </a>
        </span>
      )}
    </>
  );
}

function PauseOrResume() {
  const { api, workflow, rights } = useRun();
  const [label, status] =
    workflow.status === "paused" ? (["Resume", "running"] as const) : (["Pause", "paused"] as const);
  return (
    <Action
      label={label}
      offered={rights.coordinator && isOpen(workflow)}
      version={workflow.status}
      title={`${label} ${workflow.id}`}
      perform={async ({ reason }) => {
        await api.call("POST W/status", { body: { status, reason: reason || undefined } });
        return `The workflow is ${status}.`;
      }}
    >
      <p>A paused workflow gives out no tasks. Agents that hold one may finish it.</p>
      <TextField label="Reason (optional)" name="reason" />
    </Action>
  );
}
