import { usePages, useTick } from "../api/use-load.js";
import { param } from "../app/route.js";
import { useSession } from "../app/session.js";
import { limits } from "../limits.js";
import { Choice } from "../ui/forms.js";
import { Empty } from "../ui/states.js";
import { Inbox } from "./inbox.js";
import { KIND_LABELS, type Kind } from "./item.js";
import { rowOfWaiting } from "./rows.js";

export function InboxPage() {
  const { api, identity } = useSession();
  const filter = { kind: param("only") as Kind | undefined };
  const waiting = usePages(api, "GET /v1/attention", { ...filter, limit: limits.inboxItems }, useTick());
  return (
    <main class="page stack">
      <div class="row inbox-heading">
        <h1>Inbox</h1>
        <p class="muted grow">What waits for {identity.agent}, oldest first.</p>
        <Choice name="only" label="Kind" none="Every kind" options={Object.keys(KIND_LABELS)} />
      </div>
      <Inbox
        key={JSON.stringify(filter)}
        board={api}
        rows={{ ...waiting, data: waiting.data?.map(rowOfWaiting) }}
        empty={
          <Empty title="Nothing waits for you">
            Approvals, questions, effects in doubt and conflicts appear here as they come.
          </Empty>
        }
      />
    </main>
  );
}
