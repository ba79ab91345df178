import type { Schemas } from "../../client/index.js";
import { type FormValues, TextField } from "../ui/forms.js";
import { Agent, Facts, Quote } from "../ui/labels.js";
import { Empty } from "../ui/states.js";
import { Card, Decision } from "./card.js";
import { DecisionForm } from "./decision-form.js";
import { useOpened } from "./item.js";

export function HandoffNote({ handoff }: { handoff: Schemas["Handoff"] }) {
  const { from, to, summary, openQuestions, references, reason } = handoff;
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
export function HandoffCard({ task: { id, handoff } }: { task: Schemas["Task"] }) {
  const { api, mine } = useOpened();
  if (!handoff) return <Empty title="This task is not on offer" />;
  const { status, decidedBy, actedBy, offeredAt } = handoff;
  async function decline({ reason }: FormValues): Promise<string> {
    const body = { reason: reason || undefined, ifOfferedAt: offeredAt };
    await api.call("POST W/tasks/{task}/handoff/decline", { params: { task: id }, body });
    return "Declined.";
  }
  return (
    <Card>
      <HandoffNote handoff={handoff} />
      {decidedBy && (
        <Decision
          agent={decidedBy}
          actedBy={actedBy}
          verb={status === "withdrawn" ? "withdrew it" : `${status} it`}
        />
      )}
      {status === "pending" && (
        <p class="muted">The sender holds the task until a recipient’s program accepts it.</p>
      )}
      {mine && (
        <DecisionForm action="Decline" decide={decline}>
          <TextField label="Reason (optional)" name="reason" />
        </DecisionForm>
      )}
    </Card>
  );
}
