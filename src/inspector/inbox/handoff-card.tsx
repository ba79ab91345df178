import { url } from "../api/api.js";
import type { ListedTask } from "../api/types.js";
import { Action } from "../ui/dialog.js";
import { TextField } from "../ui/forms.js";
import { Agent, Facts, Quote } from "../ui/labels.js";
import { Card, type Place } from "./card.js";

type Handoff = NonNullable<ListedTask["handoff"]>;

export function HandoffNote({
  handoff: { from, to, summary, openQuestions, references, reason },
}: {
  handoff: Handoff;
}) {
  return (
    <>
      <Quote text={summary} />
      <Facts
        of={{
          From: <Agent name={from} />,
          To: to.join(", "),
          "Open questions": openQuestions?.join("\n"),
          References: references?.join(", "),
          Answer: reason,
        }}
      />
    </>
  );
}

/** Accepting yields a lease that needs heartbeats, so that is left to the agent's own program. */
export function HandoffCard({
  place,
  task: { id, title, handoff },
  mine,
}: {
  place: Place;
  task: ListedTask;
  mine: boolean;
}) {
  if (!handoff) return null;
  return (
    <Card
      place={place}
      kind="Handoff"
      title={title ?? id}
      status={handoff.status}
      from={handoff.from}
      since={handoff.offeredAt}
    >
      <HandoffNote handoff={handoff} />
      <div class="row muted">
        The sender holds the task until a recipient accepts it through the API.
        {mine && (
          <Action
            label="Decline"
            title={`Decline ${id}`}
            perform={async ({ reason }) => {
              await place.api.send("POST", url`/tasks/${id}/handoff/decline`, {
                reason: reason || undefined,
              });
              place.onDecided?.();
              return "Declined.";
            }}
          >
            <TextField label="Reason (optional)" name="reason" />
          </Action>
        )}
      </div>
    </Card>
  );
}
