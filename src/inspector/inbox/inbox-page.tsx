import { url } from "../api/api.js";
import type { Approval, AttentionItem, Proposal, Task } from "../api/types.js";
import { useGet, usePages, usePulse } from "../api/use-load.js";
import { useSession } from "../app/session.js";
import { Await, Empty, Listing } from "../ui/states.js";
import { ApprovalCard } from "./approval-card.js";
import { HandoffCard } from "./handoff-card.js";
import { ProposalCard } from "./proposal-card.js";

const CARDS_PER_PAGE = 20;
const COLLECTIONS = { approval: "approvals", proposal: "proposals", handoff: "tasks" } as const;

export function InboxPage() {
  const { api, identity } = useSession();
  const pulse = usePulse();
  const waiting = usePages<AttentionItem>(api, "/attention", { limit: CARDS_PER_PAGE }, pulse);
  return (
    <main class="page stack">
      <h1>Inbox</h1>
      <p class="muted">What waits for {identity.agent} in every open workflow, oldest first.</p>
      <Listing
        paged={waiting}
        empty={
          <Empty title="Nothing waits for you">
            Approvals that name you, and proposals and conflicts that you may decide, appear here.
          </Empty>
        }
      >
        {(items) =>
          items.map((item) => (
            <Item
              key={JSON.stringify([item.workflow, item.kind, item.id])}
              item={item}
              pulse={pulse}
              onDecided={waiting.reload}
            />
          ))
        }
      </Listing>
    </main>
  );
}

function Item({
  item: { workflow, kind, id },
  pulse,
  onDecided,
}: {
  item: AttentionItem;
  pulse: number;
  onDecided: () => void;
}) {
  const place = { api: useSession().api.in(workflow), workflow, onDecided };
  const loaded = useGet<Approval | Proposal | Task>(place.api, url`/${COLLECTIONS[kind]}/${id}`, {}, pulse);
  return (
    <Await loaded={loaded}>
      {(subject) => {
        if ("approvers" in subject) return <ApprovalCard place={place} approval={subject} mine />;
        if ("canDecide" in subject) return <ProposalCard place={place} proposal={subject} />;
        return <HandoffCard place={place} task={subject} mine />;
      }}
    </Await>
  );
}
