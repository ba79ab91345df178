import type { ComponentChildren } from "preact";
import { serverNow } from "../api/clock.js";
import { explain } from "../api/explain.js";
import { type Paged, useTick } from "../api/use-load.js";
import { selectLink } from "../app/route.js";
import { duration, exactTime, words } from "./format.js";

export type Tone = "good" | "busy" | "open" | "warn" | "bad" | "plain";

const TONES = new Map<string, Tone>([
  ...["completed", "approved", "accepted", "valid", "added", "succeeded", "done", "delivered"].map(
    (status) => [status, "good"] as const,
  ),
  ...["running", "changed"].map((status) => [status, "busy"] as const),
  ...["ready"].map((status) => [status, "open"] as const),
  ...["paused", "pending", "stale", "conflict", "escalated", "unknown", "waiting"].map(
    (status) => [status, "warn"] as const,
  ),
  ...["failed", "rejected", "invalid", "removed"].map((status) => [status, "bad"] as const),
]);
const AGENT_HUES = 12;

export function toneOf(status: string): Tone {
  return TONES.get(status) ?? "plain";
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Status({ of }: { of: string }) {
  return <Badge tone={toneOf(of)}>{words(of)}</Badge>;
}

export function Count({ of: { data, error, more } }: { of: Omit<Paged<unknown>, "reload"> }) {
  if (error)
    return (
      <span class="count bad" title={explain(error)}>
        ?
      </span>
    );
  return data?.length ? <span class="count warn">{`${data.length}${more ? "+" : ""}`}</span> : null;
}

/** An agent's name, with the same colour wherever it appears. */
export function Agent({ name }: { name: string }) {
  const hash = Array.from(name).reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 9973, 0);
  return (
    <bdi class="agent" title={name} style={{ "--hue": ((hash * 5) % AGENT_HUES) * (360 / AGENT_HUES) }}>
      {name}
    </bdi>
  );
}

/** Who did something: the agent, and the token's own agent if that acted under its name. */
export function Actor({ agent, actedBy }: { agent: string; actedBy?: string | null | undefined }) {
  if (!actedBy) return <Agent name={agent} />;
  return (
    <span>
      <Agent name={actedBy} /> as <Agent name={agent} />
    </span>
  );
}

export function Time({ at }: { at: string }) {
  useTick(10_000);
  const seconds = (serverNow() - Date.parse(at)) / 1000;
  const relative = seconds < 0 ? `in ${duration(-seconds)}` : `${duration(seconds)} ago`;
  return (
    <time dateTime={at} title={exactTime(at)}>
      {Math.abs(seconds) < 10 ? "just now" : relative}
    </time>
  );
}

/** A link to a commit of the run on screen. */
export function Seq({ of }: { of: number }) {
  return <a class="seq" href={selectLink({ commit: of })}>{`#${of}`}</a>;
}

/** Terms and their values. A term without a value is left out. */
export function Facts({ of }: { of: Readonly<Record<string, ComponentChildren>> }) {
  const given = Object.entries(of).filter(([, value]) => value);
  return (
    <dl class="facts">
      {given.map(([term, value]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="stack tight">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Quote({ text }: { text: string | null | undefined }) {
  return text ? <blockquote>{text}</blockquote> : null;
}
