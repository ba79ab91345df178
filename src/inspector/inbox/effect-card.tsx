import type { Schemas } from "../../client/index.js";
import { type FormValues, Options, TextField, typedJson } from "../ui/forms.js";
import { Facts, Section } from "../ui/labels.js";
import { Value, whyNoValue } from "../ui/value.js";
import { Card, Decision, RunLink } from "./card.js";
import { DecisionForm } from "./decision-form.js";
import { isWaiting, useOpened } from "./item.js";

const OUTCOMES = [
  { value: "succeeded", label: "It happened", hint: "It will not be done again." },
  { value: "failed", label: "It did not happen", hint: "An agent may then try it again." },
];

export function EffectCard({ effect }: { effect: Schemas["Effect"] }) {
  const { api, shown, mine } = useOpened();
  const { id, task, attempt, reports = [] } = effect;
  async function resolve({ status, reason = "", result }: FormValues): Promise<string> {
    await api.call("POST W/effects/{effect}/resolve", {
      params: { effect: id },
      body: {
        ...{ reason, attempt, ifUpdatedAt: effect.updatedAt },
        status: status as "succeeded" | "failed",
        result: result?.trim() ? typedJson(result, "The result") : undefined,
      },
    });
    return "Resolved.";
  }
  return (
    <Card>
      {isWaiting(shown) && <p class="notice warn">{doubtAbout(effect)}</p>}
      <Facts
        of={{
          Effect: <code>{id}</code>,
          Task: task && <RunLink to={{ task }}>{task}</RunLink>,
          Attempt: attempt,
          "Key for the service": <code>{effect.idempotencyKey}</code>,
        }}
      />
      <Section title="What was to be done">
        <Value of={effect.request} absent={whyNoValue(effect, "It has no details")} />
      </Section>
      {reports.map(({ resolution, status, result, error, ...report }) => (
        <>
          <Decision
            {...report}
            verb={`${resolution ? "found" : "reported"} that it ${status === "succeeded" ? "happened" : "did not happen"}`}
          />
          {(result ?? error) !== undefined && <Value of={result ?? error} />}
        </>
      ))}
      {mine && (
        <DecisionForm action="Resolve" decide={resolve}>
          <Options label="What did you find?" name="status" options={OUTCOMES} required />
          <TextField label="What you checked" name="reason" required />
          <TextField
            label="Result (optional)"
            name="result"
            hint="JSON. The agent gets it in place of the service's answer."
          />
        </DecisionForm>
      )}
      {isWaiting(shown) && !mine && !effect.idempotent && (
        <p class="muted">It waits for someone who may resolve it.</p>
      )}
    </Card>
  );
}

function doubtAbout({ contested, idempotent }: Schemas["Effect"]): string {
  if (contested)
    return "The reports about this contradict each other. Check in the outside service which is right.";
  return `Nobody knows whether this happened. ${idempotent ? "It is safe to repeat, so an agent may try it again." : "Check in the outside service."}`;
}
