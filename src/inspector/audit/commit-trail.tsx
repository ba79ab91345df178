import type { Schemas } from "../../client/index.js";
import { Actor, Quote, Seq, Time } from "../ui/labels.js";
import { summarize } from "./summary.js";

type Commit = Pick<Schemas["AuditEntry"], "seq" | "agent" | "actedBy" | "at" | "reason" | "ops">;

export function CommitTrail({ commits }: { commits: readonly Commit[] }) {
  return (
    <ol class="trail">
      {commits.map(({ seq, agent, actedBy, at, reason, ops = [] }) => (
        <li key={seq}>
          <div class="row">
            <Seq of={seq} /> {agent && <Actor agent={agent} actedBy={actedBy} />}
            <span class="muted push">{at && <Time at={at} />}</span>
          </div>
          <p class="muted">{summarize(ops)}</p>
          <Quote text={reason} />
        </li>
      ))}
    </ol>
  );
}
