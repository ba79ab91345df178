import { navigate, link, param, runLink } from "../app/route.js";
import { isOpen, useRun } from "../run/run.js";
import { Action } from "../ui/dialog.js";
import { counted } from "../ui/format.js";
import { TextField } from "../ui/forms.js";

export function CheckpointAction() {
  const { api, workflow, at } = useRun();
  return (
    <Action
      label="Checkpoint"
      offered={isOpen(workflow) && at === undefined}
      title="Name the present state"
      perform={async ({ name = "" }) => {
        await api.call("POST W/checkpoints", { body: { name: name.trim() } });
        return "The checkpoint is listed under Changes.";
      }}
    >
      <TextField label="Name" name="name" placeholder="before-review" required />
    </Action>
  );
}

export function RestoreAction() {
  const { api, workflow, rights, at, head } = useRun();
  const seq = at ?? head;
  return (
    <Action
      label="Restore"
      offered={isOpen(workflow) && at !== undefined && rights.creator}
      title={`Restore the fields of #${seq}`}
      danger
      perform={async ({ reason }) => {
        const body = { at: seq, reason: reason || undefined };
        const { changed, skipped } = await api.call("POST W/restore", { body });
        navigate(link({ at: undefined }));
        const left =
          skipped.length > 0 ? ` Skipped ${counted(skipped.length, "write-once or erased field")}.` : "";
        return `Restored ${counted(changed, "field")}.${left}`;
      }}
    >
      <p>
        A new commit gives fields the values that they had then. Tasks and budgets stay as they are, and so
        does history.
      </p>
      <TextField label="Reason (optional)" name="reason" />
    </Action>
  );
}

export function ForkAction() {
  const { api, workflow, rights, at, head } = useRun();
  const seq = at ?? head;
  return (
    <Action
      label="Fork"
      offered={rights.creator}
      title={`Fork from #${seq}`}
      perform={async ({ id = "" }) => {
        await api.call("POST W/fork", { body: { id: id.trim(), at: seq } });
        navigate(runLink(id.trim(), { as: param("as") }));
        return `This is the fork of ${workflow.id} at #${seq}.`;
      }}
    >
      <p>A new workflow starts from the state at that commit. This one is not changed.</p>
      <TextField label="New workflow's id" name="id" defaultValue={`${workflow.id}-at-${seq}`} required />
    </Action>
  );
}
