import type { Schemas } from "../../client/index.js";
import { type Query, link, pageLink, param, seqParam } from "../app/route.js";
import { amount } from "../ui/format.js";
import { toneOf } from "../ui/labels.js";

export const STATUSES = ["completed", "failed", "cancelled", "archived", "paused", "running"] as const;

const timeWords = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const WORDS = {
  template: (name: string) => `Template ${name}`,
  templateVersion: (version: string) => `Version ${version}`,
  label: (label: string) => `Label ${label}`,
  since: (time: string) => `Started from ${timeWords(time)}`,
  until: (time: string) => `Started before ${timeWords(time)}`,
};

/** What the link says about which workflows to show. The list and the statistics take the same. */
export function runFilters() {
  const [template, label, since, until] = ["template", "label", "since", "until"].map(param);
  return { template, templateVersion: seqParam("templateVersion"), label, since, until };
}

export function RunFilters() {
  const given = Object.entries(WORDS).filter(([name]) => param(name));
  if (given.length === 0) return null;
  return (
    <div class="row" role="group" aria-label="Filters">
      {given.map(([name, wordsFor]) => (
        <a
          class="badge plain"
          title="Remove this filter"
          href={link({ [name]: undefined, ...(name === "template" && { templateVersion: undefined }) })}
        >
          {wordsFor(param(name) ?? "")} ×
        </a>
      ))}
    </div>
  );
}

/** A count for each status. With `runs`, the filters that chose them, each leads to its workflows. */
export function Outcomes({ of, runs }: { of: Schemas["Stats"]; runs: Query | undefined }) {
  return (
    <div class="row">
      {STATUSES.filter((status) => of.workflows[status]).map((status) => (
        <a class={`badge ${toneOf(status)}`} href={runs && pageLink("", { ...runs, status })}>
          {amount(of.workflows[status])} {status}
        </a>
      ))}
    </div>
  );
}
