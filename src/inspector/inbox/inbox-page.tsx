import { usePages, useTick } from "../api/use-load.js";
import { param } from "../app/route.js";
import { useSession } from "../app/session.js";
import { limits } from "../limits.js";
import { Choice, Switch } from "../ui/forms.js";
import { Empty } from "../ui/states.js";
import { Inbox } from "./inbox.js";
import { KIND_LABELS, type Kind } from "./item.js";
import { rowOfWaiting } from "./rows.js";
import { useArrivals } from "./use-arrivals.js";

export function InboxPage() {
  const { api, identity } = useSession();
  const all = (identity.admin && param("view") === "Anyone") || undefined;
  const filter = { kind: param("only") as Kind | undefined, all };
  useArrivals(api, all);
  const waiting = usePages(api, "GET /v1/attention", { ...filter, limit: limits.inboxItems }, useTick());
  return (
    <main class="page stack">
      <div class="row inbox-heading">
        <h1>Inbox</h1>
        <p class="muted grow">What waits for {all ? "anyone" : identity.agent}, oldest first.</p>
        {identity.admin && <Switch name="view" chosen={all ? "Anyone" : "You"} options={["You", "Anyone"]} />}
        <Choice name="only" label="Kind" none="Every kind" options={Object.keys(KIND_LABELS)} />
      </div>
      <Inbox
        key={JSON.stringify(filter)}
        board={api}
        rows={{ ...waiting, data: waiting.data?.map(rowOfWaiting) }}
        empty={
          <Empty title={all ? "Nothing waits" : "Nothing waits for you"}>
            Approvals, questions, effects in doubt and conflicts appear here as they come.
          </Empty>
        }
      />
    </main>
  );
}
