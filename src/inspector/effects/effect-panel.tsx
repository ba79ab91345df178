import type { Schemas } from "../../client/index.js";
import { useLoad } from "../api/use-load.js";
import { selectLink } from "../app/route.js";
import { asOf, unlessAbsent, useRun } from "../run/run.js";
import { PathLink } from "../state/path-link.js";
import { TaskLink } from "../tasks/task-line.js";
import { Actor, Agent, Facts, Quote, Section, Seq, Status, Time } from "../ui/labels.js";
import { Await, Empty } from "../ui/states.js";
import { Values } from "../ui/value.js";
import { EffectStatus } from "./effect-line.js";

export function EffectPanel({ id }: { id: string }) {
  const { api, at, revision } = useRun();
  const effect = useLoad(JSON.stringify([id, at]), revision, () =>
    unlessAbsent(api.call("GET W/effects/{effect}", { params: { effect: id }, query: { at } })),
  );
  return (
    <Await loaded={effect}>
      {(effect) => (effect ? <Details effect={effect} /> : <Empty title={`No such effect${asOf(at)}`} />)}
    </Await>
  );
}

function Details({ effect }: { effect: Schemas["Effect"] }) {
  const { title, status, contested, idempotent, expiresAt, reads = {}, reports = [] } = effect;
  const relied = Object.entries(reads);
  return (
    <>
      {title && <p class="strong">{title}</p>}
      <div class="row">
        <EffectStatus effect={effect} />
      </div>
      {(contested ?? status === "unknown") && (
        <p class="notice warn">
          {contested ? "A late report contradicts this outcome." : "Nobody knows whether this happened."}{" "}
          {idempotent && !contested ? (
            "It is safe to repeat, so an agent may try again."
          ) : (
            <a href={selectLink({ tab: "inbox", kind: "effect", item: effect.id, at: undefined })}>
              Settle it in the inbox
            </a>
          )}
        </p>
      )}
      <Facts
        of={{
          Begun: (
            <>
              by <Agent name={effect.agent} /> <Time at={effect.startedAt} />
            </>
          ),
          Attempt: effect.attempt,
          "Times out": expiresAt && <Time at={expiresAt} />,
          Task: effect.task && <TaskLink id={effect.task} />,
          Approval: effect.approval,
          "Relies on":
            relied.length > 0 && relied.map(([path, version]) => <PathLink path={path} version={version} />),
          "Last change": <Seq of={effect.version} />,
          "Key for the service": <code>{effect.idempotencyKey}</code>,
        }}
      />
      {effect.erased && <p class="absent">What it held was erased</p>}
      <Values of={{ Request: effect.request, Result: effect.result, Error: effect.error }} />
      {reports.length > 0 && (
        <Section title="Reports">
          <ol class="trail">
            {reports.map(({ status, attempt, agent, actedBy, at, resolution, contradicts, reason }) => (
              <li>
                <div class="row">
                  <Actor agent={agent} actedBy={actedBy} /> {resolution ? "settled" : "reported"} attempt{" "}
                  {attempt} as <Status of={status} /> {contradicts && "against what was known"}
                  <span class="muted push">
                    <Time at={at} />
                  </span>
                </div>
                <Quote text={reason} />
              </li>
            ))}
          </ol>
        </Section>
      )}
    </>
  );
}
