import type { Approval, AttentionItem, ListedTask, Proposal } from "../api/types.js";
import { usePages } from "../api/use-load.js";
import { param } from "../app/route.js";
import { useRun } from "../run/run.js";
import { Switch } from "../ui/forms.js";
import { Empty, Listing } from "../ui/states.js";
import { ApprovalCard } from "./approval-card.js";
import { HandoffCard } from "./handoff-card.js";
import { ProposalCard } from "./proposal-card.js";

/** `waiting` is what the viewer may decide. Decisions are about the present, wherever the slider is. */
export function InboxTab({ waiting }: { waiting: readonly AttentionItem[] }) {
  const { api, head, at } = useRun();
  const view = param("view") ?? "Pending";
  const status = view === "All" ? undefined : "pending";
  const approvals = usePages<Approval>(api, "/approvals", { status }, head);
  const proposals = usePages<Proposal>(api, "/proposals", { status }, head);
  const running = usePages<ListedTask>(api, "/tasks", { status: "running" }, head);
  const handoffs = running.data?.filter(({ handoff }) => handoff?.status === "pending");
  const isMine = (kind: string, id: string): boolean =>
    waiting.some((item) => item.kind === kind && item.id === id);
  const place = { api };
  return (
    <>
      <div class="row">
        <span class="muted grow">
          Approvals, proposals, conflicts and handoffs{at !== undefined && ", as they are now"}.
        </span>
        <Switch name="view" chosen={view} options={["Pending", "All"]} />
      </div>
      {[approvals.data, proposals.data, handoffs].every((items) => items?.length === 0) && (
        <Empty title="Nothing waits for a decision" />
      )}
      <Listing paged={approvals} empty={null}>
        {(items) =>
          items.map((approval) => (
            <ApprovalCard
              key={approval.id}
              place={place}
              approval={approval}
              mine={isMine("approval", approval.id)}
            />
          ))
        }
      </Listing>
      <Listing paged={proposals} empty={null}>
        {(items) =>
          items.map((proposal) => <ProposalCard key={proposal.id} place={place} proposal={proposal} />)
        }
      </Listing>
      {handoffs?.map((task) => (
        <HandoffCard key={task.id} place={place} task={task} mine={isMine("handoff", task.id)} />
      ))}
    </>
  );
}
