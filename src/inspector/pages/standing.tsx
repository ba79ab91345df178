import type { Workflow } from "../api/types.js";
import { counted, words } from "../ui/format.js";
import { Badge, type Tone, toneOf } from "../ui/labels.js";

const STATUSES = ["completed", "running", "ready", "failed", "cancelled"] as const;
const NEARLY_SPENT = 0.9;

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

export function Progress({ of: { progress } }: { of: Workflow }) {
  if (progress.total === 0) return <span class="muted">No tasks</span>;
  return (
    <Meter
      label="tasks"
      text={`${progress.completed} / ${progress.total}`}
      title={[...STATUSES, "blocked" as const].map((status) => `${progress[status]} ${status}`).join(", ")}
      parts={STATUSES.map((status) => [toneOf(status), progress[status] / progress.total])}
    />
  );
}

/** An amount that a JS number cannot hold keeps its own digits. */
function amount(value: unknown): string {
  return typeof value === "number"
    ? value.toLocaleString("en", { maximumFractionDigits: 20 })
    : String(value);
}

export function Budgets({ of: { budgets, steps, maxSteps } }: { of: Workflow }) {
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

/** The server's concerns, and how many proposals wait for the viewer. */
export function Concerns({ of, proposals = 0 }: { of: Workflow; proposals?: number }) {
  return (
    <>
      {proposals > 0 && <Badge tone="warn">{counted(proposals, "proposal")}</Badge>}
      {of.attention.map((concern) => (
        <Badge tone={["failedTasks", "stuckTasks", "guardRail"].includes(concern) ? "bad" : "warn"}>
          {words(concern)}
        </Badge>
      ))}
    </>
  );
}
