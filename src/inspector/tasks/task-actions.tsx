import { useState } from "preact/hooks";
import type { Schemas, Workflow } from "../../client/index.js";
import { useLoad } from "../api/use-load.js";
import { isOpen, useRun } from "../run/run.js";
import { Action } from "../ui/dialog.js";
import { counted } from "../ui/format.js";
import { TextField } from "../ui/forms.js";
import { Agent, Section } from "../ui/labels.js";
import { Await, Changed } from "../ui/states.js";

export interface TaskActionProps {
  readonly task: Schemas["Task"];
  readonly reload: () => void;
}

type Affected = Schemas["AffectedTasks"];

const UNAFFECTED: Affected = { items: [], more: false };
const CONSEQUENCES = {
  cancelled: "Also cancelled",
  failed: "Failed by this",
  blocked: "Blocked until someone replans",
  ready: "Free to start without it",
};

function useMayManage(): boolean {
  const { at, rights, workflow } = useRun();
  return at === undefined && rights.taskManager && isOpen(workflow);
}

export function ReopenAction({ task: { id, version, finishedAt }, reload }: TaskActionProps) {
  const { api } = useRun();
  return (
    <Action
      label="Reopen task"
      title={`Reopen ${id}`}
      offered={useMayManage() && finishedAt !== undefined}
      version={version}
      reload={reload}
      perform={async ({ feedback }) => {
        const body = { ifVersion: version, feedback: feedback || undefined };
        await api.call("POST W/tasks/{task}/reopen", { params: { task: id }, body });
        return "The task is open again.";
      }}
    >
      <p>It gets fresh attempts. Work that was built on its result turns stale.</p>
      <TextField label="Feedback for the next attempt (optional)" name="feedback" />
    </Action>
  );
}

async function affectedByCancelling(api: Workflow, task: string): Promise<Affected> {
  const reply = await api.call("POST W/tasks/{task}/cancel", { params: { task }, body: { dryRun: true } });
  return reply.affected ?? UNAFFECTED;
}

export function CancelAction({ task: { id, version, finishedAt, holder }, reload }: TaskActionProps) {
  const { api } = useRun();
  return (
    <Action
      label="Cancel task"
      title={`Cancel ${id}`}
      danger
      offered={useMayManage() && finishedAt === undefined}
      version={version}
      reload={reload}
      perform={async ({ reason, shown = JSON.stringify(UNAFFECTED) }) => {
        // A new subtask or dependant leaves the task's own version as it was.
        if (JSON.stringify(await affectedByCancelling(api, id)) !== shown)
          throw new Error(
            "Nothing was cancelled, because it would now affect other tasks than you were shown.",
          );
        const body = { ifVersion: version, reason: reason || undefined };
        await api.call("POST W/tasks/{task}/cancel", { params: { task: id }, body });
        return "The task is cancelled.";
      }}
    >
      {holder && (
        <p>
          <Agent name={holder} /> is working on it, and loses it.
        </p>
      )}
      <Consequences id={id} />
      <TextField label="Reason (optional)" name="reason" />
    </Action>
  );
}

/** From the server's dry run, so that it follows the real rules. */
function Consequences({ id }: { id: string }) {
  const { api, head } = useRun();
  const affected = useLoad(id, head, () => affectedByCancelling(api, id));
  return <Await loaded={affected}>{(now) => <AffectedTasks now={now} />}</Await>;
}

function AffectedTasks({ now }: { now: Affected }) {
  const [shown, setShown] = useState(now);
  return (
    <>
      <input type="hidden" name="shown" value={JSON.stringify(shown)} />
      {shown.items.length === 0 && <p>No other task ends or changes with it.</p>}
      {Object.entries(CONSEQUENCES).map(([status, heading]) => {
        const ids = shown.items.flatMap((item) => (item.status === status ? item.task : []));
        if (ids.length === 0) return null;
        return (
          <Section title={`${heading}: ${counted(ids.length, "task")}`}>
            <code>{ids.join(", ")}</code>
          </Section>
        );
      })}
      {shown.more && <p class="notice warn">It affects more tasks than can be listed here.</p>}
      {JSON.stringify(now) !== JSON.stringify(shown) && <Changed onReview={() => setShown(now)} />}
    </>
  );
}
