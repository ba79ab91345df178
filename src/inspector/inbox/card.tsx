import type { ComponentChildren } from "preact";
import { NO_SELECTION, type Query, link, page, runLink, viewedAs } from "../app/route.js";
import { canActAs, useSession } from "../app/session.js";
import { selectorWords } from "../ui/format.js";
import { Actor, Agent, Badge, Quote, Status, Time, type Tone } from "../ui/labels.js";
import { Changed } from "../ui/states.js";
import { ChangesSince } from "./field-change.js";
import { useOpened } from "./item.js";
import { type Row, rowOf } from "./rows.js";

const TONES: Partial<Record<string, Tone>> = {
  Question: "busy",
  Effect: "bad",
  Conflict: "warn",
  Handoff: "plain",
};

export function KindBadge({ row: { label } }: { row: Row }) {
  return <Badge tone={TONES[label] ?? "open"}>{label}</Badge>;
}

export function Card({ children }: { children: ComponentChildren }) {
  const { api, shown, latest, review } = useOpened();
  const row = rowOf(api.id, shown);
  return (
    <article class="card padded stack" aria-label={`${row.label}: ${row.title}`}>
      <header class="stack tight">
        <div class="row muted">
          <KindBadge row={row} /> {row.outcome && <Status of={row.outcome} />}
          <Agent name={row.from} />
          {page() !== "run" && (
            <span>
              in <a href={runLink(api.id)}>{api.id}</a>
            </span>
          )}
          <Time at={row.since} />
        </div>
        <h2>{row.title}</h2>
      </header>
      {children}
      {/* Below the buttons, so that they stay where they are. */}
      {shown !== latest && (
        <Changed onReview={review}>
          <ChangesSince read={shown} latest={latest} />
        </Changed>
      )}
    </article>
  );
}

/** A link to a part of the item's run, from the run or from outside it. */
export function RunLink({ to, children }: { to: Query; children: ComponentChildren }) {
  const { api } = useOpened();
  return <a href={page() === "run" ? link({ ...NO_SELECTION, ...to }) : runLink(api.id, to)}>{children}</a>;
}

interface DecisionProps {
  readonly agent: string;
  readonly actedBy?: string | undefined;
  readonly verb: string;
  readonly at?: string | undefined;
  readonly seq?: number | undefined;
  readonly reason?: string | null | undefined;
}

export function Decision({ agent, actedBy, verb, at, seq, reason }: DecisionProps) {
  return (
    <div class="stack tight decided">
      <p>
        <Actor agent={agent} actedBy={actedBy} /> {verb}{" "}
        <span class="muted">
          {at && <Time at={at} />} {seq && <RunLink to={{ commit: seq }}>in commit #{seq}</RunLink>}
        </span>
      </p>
      <Quote text={reason} />
    </div>
  );
}

/** Until when it can be decided. */
export function Expiry({ at }: { at: string | undefined }) {
  if (!at) return <span>Never</span>;
  return (
    <>
      <Time at={at} />
      <span class="muted">
        {new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
      </span>
    </>
  );
}

/** For a viewer who may not decide the item. */
export function WaitsFor({ selectors }: { selectors: readonly string[] }) {
  const { identity } = useSession();
  const { api, shown } = useOpened();
  const named = selectors.filter(
    (name) => !/^role:|\*$/.test(name) && name !== (viewedAs() ?? identity.agent) && canActAs(identity, name),
  );
  const item = { tab: "inbox", kind: shown.kind, item: shown.record.id };
  return (
    <div class="row muted">
      <span class="grow">It waits for {selectorWords(selectors)}.</span>
      {named.map((name) => (
        <a class="button" href={runLink(api.id, { ...item, as: name })}>
          View as {name} to decide
        </a>
      ))}
    </div>
  );
}
