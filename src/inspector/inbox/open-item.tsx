import { useMemo, useRef, useState } from "preact/hooks";
import type { Stateboard } from "../../client/index.js";
import { useLoad, useTick } from "../api/use-load.js";
import { limits } from "../limits.js";
import { Await } from "../ui/states.js";
import { ApprovalCard } from "./approval-card.js";
import { EffectCard } from "./effect-card.js";
import { HandoffCard } from "./handoff-card.js";
import { type Item, type ItemName, OpenedContext, isWaiting, keyOf, loadItem, versionOf } from "./item.js";
import { ProposalCard } from "./proposal-card.js";
import { QuestionCard } from "./question-card.js";

interface OpenItemProps {
  readonly board: Stateboard;
  readonly name: ItemName;
  /** Whether the list already says that it waits for the viewer. */
  readonly listedAsMine: boolean;
}

/** Give it the item's `key`: nothing that was read or typed may pass to another item. */
export function OpenItem({ board, name, listedAsMine }: OpenItemProps) {
  const api = useMemo(() => board.workflow(name.workflow), []);
  const loaded = useLoad(keyOf(name), `${useTick()} ${String(listedAsMine)}`, async () => {
    const item = await loadItem(api, name);
    return { item, mine: isWaiting(item) && (listedAsMine || (await waitsForViewer(board, name))) };
  });
  const { shown, review } = useAsRead(loaded.data?.item);
  return (
    <Await loaded={loaded}>
      {({ item: latest, mine }) => (
        <OpenedContext.Provider value={{ api, shown: shown ?? latest, latest, mine, review }}>
          <ItemCard item={shown ?? latest} />
        </OpenedContext.Provider>
      )}
    </Await>
  );
}

/** Follows the item, but never to another version that waits: a click could then decide what nobody has read. */
function useAsRead(latest: Item | undefined) {
  const read = useRef<Item | undefined>(undefined);
  const [, redraw] = useState<object>();
  const staysAsRead = (old: Item, fresh: Item): boolean =>
    isWaiting(old) && isWaiting(fresh) && versionOf(old) !== versionOf(fresh);
  if (latest && !(read.current && staysAsRead(read.current, latest))) read.current = latest;
  const review = (): void => {
    read.current = latest;
    redraw({});
  };
  return { shown: read.current, review };
}

async function waitsForViewer(board: Stateboard, { workflow, kind, id }: ItemName): Promise<boolean> {
  const query = { workflow, kind, limit: limits.inboxItems };
  for await (const item of board.list("GET /v1/attention", { query })) if (item.id === id) return true;
  return false;
}

function ItemCard({ item: { kind, record } }: { item: Item }) {
  switch (kind) {
    case "approval":
      return <ApprovalCard approval={record} />;
    case "proposal":
      return <ProposalCard proposal={record} />;
    case "question":
      return <QuestionCard question={record} />;
    case "effect":
      return <EffectCard effect={record} />;
    case "handoff":
      return <HandoffCard task={record} />;
  }
}
