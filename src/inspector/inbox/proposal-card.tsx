import type { Schemas, Workflow } from "../../client/index.js";
import { stringifyJson } from "../../kernel/json/stringify.js";
import { tickNow } from "../api/use-load.js";
import { Action } from "../ui/dialog.js";
import { indentedJson } from "../ui/format.js";
import { type FormValues, TextField, typedJson } from "../ui/forms.js";
import { Facts, Quote } from "../ui/labels.js";
import { Card, Decision, Expiry } from "./card.js";
import { YesOrNo } from "./decision-form.js";
import { FieldChanges, fieldAt, type Operation } from "./field-change.js";
import { useOpened, versionOf } from "./item.js";

type Proposal = Schemas["Proposal"];

const MASK = '"[redacted]"';

/** `moved` holds the versions on screen, so a field that has changed once more is refused, not overwritten unseen. */
async function accept(
  api: Workflow,
  { id, moved }: Proposal,
  reason: string | undefined,
  ops?: object[],
): Promise<string> {
  await api.send("POST W/proposals/{proposal}/accept", {
    params: { proposal: id },
    body: { reason, ifVersions: moved, ops },
  });
  return ops ? "Merged." : "Accepted.";
}

export function ProposalCard({ proposal }: { proposal: Proposal }) {
  const { api } = useOpened();
  const { id, ops, lost, moved = {}, status, decision, validation, canDecide, expiresAt } = proposal;
  const isPending = status === "pending";
  async function decide(agreed: boolean, reason: string | undefined): Promise<string> {
    if (agreed) return accept(api, proposal, reason);
    await api.call("POST W/proposals/{proposal}/reject", { params: { proposal: id }, body: { reason } });
    return "Rejected.";
  }
  const changed = Object.keys(moved).join(", ");
  const canAccept = !ops.some((operation) => changesUnseen(operation, proposal));
  return (
    <Card>
      <Quote text={proposal.reason} />
      {lost ? (
        <p class="muted">This write was held back. {lost.detail}</p>
      ) : (
        changed && <p class="notice warn">Changed since it was proposed: {changed}</p>
      )}
      {isPending && expiresAt && <Facts of={{ Expires: <Expiry at={expiresAt} /> }} />}
      <FieldChanges ops={ops} current={isPending ? proposal.current : undefined} />
      {canDecide && ops.some(isWithheld) && (
        <p class="notice warn">
          {canAccept
            ? "Parts of this can be hidden from you, so you cannot merge it."
            : "This changes something that is hidden from you. Only someone who sees all of it can accept it."}
        </p>
      )}
      {validation && (
        <Decision {...validation} verb={validation.valid ? "found it valid" : "found it invalid"} />
      )}
      {status === "expired" ? (
        <p class="notice plain">It expired before it was decided.</p>
      ) : (
        decision && (
          <Decision
            {...decision}
            verb={decision.merged ? "merged it" : status === "withdrawn" ? "withdrew it" : `${status} it`}
          />
        )
      )}
      {isPending && !canDecide && <p class="muted">It waits for an agent who may make this change.</p>}
      <div class="decision-row">
        {canDecide && <YesOrNo yes={canAccept ? "Accept" : undefined} no="Reject" decide={decide} />}
        <Merge />
      </div>
    </Card>
  );
}

/** The dialog shows the fields itself, so it starts from the latest. */
function Merge() {
  const { api, latest } = useOpened();
  const proposal = latest.record as Proposal;
  const { ops, current, canDecide } = proposal;
  return (
    <Action
      label="Merge"
      title="Merge the two by hand"
      offered={canDecide && ops.some(isEditable) && !ops.some(isWithheld)}
      version={versionOf(latest)}
      reload={tickNow}
      perform={(values) => accept(api, proposal, values.reason || undefined, mergedOperations(ops, values))}
    >
      <FieldChanges ops={ops} current={current} />
      {ops.map(
        (operation, index) =>
          isEditable(operation) && (
            <TextField
              label={labelOf(operation)}
              name={`merged ${index}`}
              rows={8}
              defaultValue={indentedJson(operation[memberOf(operation)])}
              hint="JSON. It is applied in place of the proposed one."
            />
          ),
      )}
      <TextField label="Reason (optional)" name="reason" />
    </Action>
  );
}

const memberOf = ({ op }: Operation) => (op === "patch" ? "patch" : "value");
const labelOf = (operation: Operation): string => `Merged ${memberOf(operation)} for ${operation.path ?? ""}`;
const isEditable = (operation: Operation): boolean => operation[memberOf(operation)] !== undefined;
/** A merge would store the mask in place of what it hides. */
const isWithheld = ({ hidden, redacted }: Operation): boolean => Boolean(hidden ?? redacted);

/** The server refuses to patch a field that can be masked for the viewer, and to replace or remove a masked part. */
function changesUnseen(operation: Operation, { current }: Proposal): boolean {
  const { op, path, redacted, ttlSeconds } = operation;
  if (op === "patch") return isWithheld(operation);
  const { value, reducer } = fieldAt(current, path) ?? {};
  if (!redacted || value === undefined) return false;
  const removes = op === "delete" || ttlSeconds !== undefined;
  if (reducer === "append" || reducer === "union") return removes;
  return (removes || !reducer || reducer === "merge") && stringifyJson(value).includes(MASK);
}

function mergedOperations(ops: readonly Operation[], values: FormValues): object[] {
  // The author's `ifVersion` is out of date; `ifVersions` takes its place.
  return ops.map(({ ifVersion, ...operation }, index) => {
    const text = values[`merged ${index}`];
    return text === undefined
      ? operation
      : { ...operation, [memberOf(operation)]: typedJson(text, labelOf(operation)) };
  });
}
