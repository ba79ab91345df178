import type { Schemas } from "../../client/index.js";
import { serverNow } from "../api/clock.js";
import { useTick } from "../api/use-load.js";
import { selectLink } from "../app/route.js";
import { duration, selectorWords } from "../ui/format.js";
import { Agent, Badge, Status } from "../ui/labels.js";

const SOON_SECONDS = 15;
const BLOCKED_ON: Record<NonNullable<Schemas["ListedTask"]["blockedOn"]>, string> = {
  dependency: "waits for other tasks",
  approval: "waits for an approval",
  condition: "waits for a field",
  retry: "waits to retry",
  question: "waits for an answer",
  effect: "waits for an effect's outcome",
  failedDependency: "a dependency failed",
  refusedApproval: "approval refused",
};

export function TaskLink({ id }: { id: string }) {
  return (
    <a class="path" href={selectLink({ task: id })}>
      {id}
    </a>
  );
}

function LeaseClock({ expiresAt }: { expiresAt: string }) {
  useTick(1000);
  const seconds = Math.floor((Date.parse(expiresAt) - serverNow()) / 1000);
  const left =
    seconds >= 3600
      ? duration(seconds)
      : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return (
    <span class={`lease ${seconds < SOON_SECONDS ? "bad" : "busy"}`} title="Time left on the lease">
      {seconds < 0 ? "lease over" : `${left} left`}
    </span>
  );
}

export function TaskStatus({ task }: { task: Schemas["ListedTask"] }) {
  return (
    <>
      <Status of={task.status} />
      {task.stale && <Status of="stale" />}
      {task.escalated && <Status of="escalated" />}
      {task.handoff?.status === "pending" && <Badge tone="warn">handoff</Badge>}
    </>
  );
}

export function Holder({
  name,
  leaseExpiresAt,
}: {
  name: string;
  leaseExpiresAt: string | null | undefined;
}) {
  return (
    <>
      <Agent name={name} /> {leaseExpiresAt && <LeaseClock expiresAt={leaseExpiresAt} />}
    </>
  );
}

type HolderOrBlockerProps = { task: Schemas["ListedTask"]; blockers: readonly Schemas["ListedTask"][] };

/** Who has the task, or what it waits for. `blockers` are its dependencies that have not completed. */
export function HolderOrBlocker({ task, blockers }: HolderOrBlockerProps) {
  const { holder, leaseExpiresAt, blockedOn, finishedBy, status, assignee, errorCount } = task;
  if (holder) return <Holder name={holder} leaseExpiresAt={leaseExpiresAt} />;
  const dead = blockers.find(({ status }) => status === "failed" || status === "cancelled");
  const open = blockers.filter(({ finishedAt }) => finishedAt === undefined).map(({ id }) => id);
  if (blockedOn === "failedDependency" && dead)
    return <span class="clip">{`${dead.id} ${dead.status === "failed" ? "failed" : "was cancelled"}`}</span>;
  if (blockedOn === "dependency" && open.length > 0)
    return <span class="clip">waits for {open.join(", ")}</span>;
  if (blockedOn) return <span class="clip">{BLOCKED_ON[blockedOn]}</span>;
  if (status === "ready")
    return (
      <span class="clip">
        {errorCount > 0 && "retry "}for {selectorWords(assignee)}
      </span>
    );
  return finishedBy ? <Agent name={finishedBy} /> : null;
}
