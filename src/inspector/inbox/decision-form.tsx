import type { ComponentChildren } from "preact";
import { tickNow } from "../api/use-load.js";
import { viewedAs } from "../app/route.js";
import { useSession } from "../app/session.js";
import { Form, type FormValues } from "../ui/forms.js";
import { Actor } from "../ui/labels.js";
import { showToast } from "../ui/toasts.js";
import { useOpened, versionOf } from "./item.js";

interface DecisionProps {
  readonly action?: string;
  /** Decides, and returns what to tell the viewer. */
  readonly decide: (values: FormValues) => Promise<string>;
  readonly children: ComponentChildren;
}

export function DecisionForm({ action, decide, children }: DecisionProps) {
  const { identity } = useSession();
  const { shown } = useOpened();
  const agent = viewedAs() ?? identity.agent;
  // After a refusal too, since the item then shows why.
  const submit = (values: FormValues) => decide(values).then(showToast).finally(tickNow);
  return (
    <div class="decision">
      <Form action={action} version={versionOf(shown)} onSubmit={submit}>
        {children}
        {agent !== identity.agent && (
          <small>
            This is recorded as done by <Actor agent={agent} actedBy={identity.agent} />.
          </small>
        )}
      </Form>
    </div>
  );
}

/** Enter in the reason must not pick one of the answers. */
function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === "Enter") event.preventDefault();
}

interface YesOrNoProps {
  /** Left out where agreeing would be refused. */
  readonly yes: string | undefined;
  readonly no: string;
  readonly decide: (agreed: boolean, reason: string | undefined) => Promise<string>;
}

export function YesOrNo({ yes, no, decide }: YesOrNoProps) {
  return (
    <DecisionForm decide={({ choice, reason }) => decide(choice === "yes", reason || undefined)}>
      <div class="row yes-or-no">
        <input
          class="grow"
          name="reason"
          aria-label="Reason"
          placeholder="Reason (optional)"
          autocomplete="off"
          onKeyDown={ignoreEnter}
        />
        <button name="choice" value="no">
          {no}
        </button>
        {yes && (
          <button name="choice" value="yes" class="primary">
            {yes}
          </button>
        )}
      </div>
    </DecisionForm>
  );
}
