import type { Schemas } from "../../client/index.js";
import { type Query, param, runLink } from "../app/route.js";
import { amount, words } from "../ui/format.js";
import { type Tone, toneOf } from "../ui/labels.js";

const FINISHED = ["completed", "failed", "cancelled"] as const;
const UNFINISHED = ["running", "ready", "blocked"] as const;
const NEARLY_SPENT = 0.9;
const INBOX = { tab: "inbox" };
/** The view that shows each concern, if not the inbox. */
const ATTENTION_VIEWS: Partial<Record<Schemas["Workflow"]["attention"][number], [Tone, Query]>> = {
  guardRail: ["bad", {}],
  failedTasks: ["bad", { tab: "tasks", status: "failed" }],
  stuckTasks: ["bad", { tab: "tasks", status: "blocked" }],
  escalatedTasks: ["warn", { tab: "tasks", status: "escalated" }],
  staleTasks: ["warn", { tab: "tasks", status: "stale" }],
};

interface MeterProps {
  readonly label: string;
  readonly text: string;
  readonly parts: readonly (readonly [tone: Tone, share: number])[];
  readonly title?: string;
}

function Meter({ label, text, parts, title }: MeterProps) {
  return (
    <div class="meter" title={title}>
      <div class="row">
        <span class="muted clip">{label}</span> <span class="push">{text}</span>
      </div>
      <div class="bar">
        {parts.map(([tone, share]) => (
          <span class={tone} style={{ width: `${Math.min(share, 1) * 100}%` }} />
        ))}
      </div>
    </div>
  );
}

export function Progress({ of: { progress } }: { of: Schemas["Workflow"] }) {
  if (progress.total === 0) return <span class="muted">No tasks</span>;
  return (
    <Meter
      label="tasks"
      text={`${progress.completed} / ${progress.total}`}
      title={[...FINISHED, ...UNFINISHED].map((status) => `${progress[status]} ${status}`).join(", ")}
      parts={FINISHED.map((status) => [toneOf(status), progress[status] / progress.total])}
    />
  );
}

export function Budgets({ of: { budgets, steps, maxSteps } }: { of: Schemas["Workflow"] }) {
  const stepBudget =
    maxSteps === undefined ? [] : [{ name: "steps", spent: steps, reserved: 0, limit: maxSteps }];
  return (
    <>
      {[...budgets, ...stepBudget].map(({ name, spent, reserved, limit }) => {
        const share = (part: unknown): number => Number(part) / Number(limit) || 0;
        return (
          <Meter
            label={name}
            text={limit === undefined ? amount(spent) : `${amount(spent)} / ${amount(limit)}`}
            title={`${amount(reserved)} reserved`}
            parts={[
              [share(spent) >= NEARLY_SPENT ? "bad" : "busy", share(spent)],
              ["warn", share(reserved)],
            ]}
          />
        );
      })}
    </>
  );
}

export function AttentionBadges({ of }: { of: Schemas["Workflow"] }) {
  const linkTo = (view: Query): string => runLink(of.id, { as: param("as"), ...view });
  return (
    <>
      {of.attention.map((concern) => {
        const [tone, view] = ATTENTION_VIEWS[concern] ?? ["warn", INBOX];
        return (
          <a class={`badge ${tone}`} href={linkTo(view)}>
            {words(concern)}
          </a>
        );
      })}
    </>
  );
}
