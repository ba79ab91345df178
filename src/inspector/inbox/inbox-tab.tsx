import { useState } from "preact/hooks";
import type { Stateboard, Workflow } from "../../client/index.js";
import { useLoad, useTick } from "../api/use-load.js";
import { param } from "../app/route.js";
import { limits } from "../limits.js";
import { useRun } from "../run/run.js";
import { Switch } from "../ui/forms.js";
import { Empty } from "../ui/states.js";
import { Inbox } from "./inbox.js";
import { type Item, keyOf } from "./item.js";
import { type Row, rowOf, rowOfWaiting } from "./rows.js";

/** Decisions are about the present, wherever the slider is. */
export function InboxTab({ board }: { board: Stateboard }) {
  const { api, at } = useRun();
  const view = param("view") === "All" ? "All" : "Pending";
  const [most, setMost] = useState<number>(limits.inboxItems);
  const loaded = useLoad(view, `${useTick()} ${most}`, async () => {
    const query = { workflow: api.id, limit: limits.inboxItems };
    const [mine, lists] = await Promise.all([
      take(board.list("GET /v1/attention", { query }), Infinity, rowOfWaiting),
      Promise.all(listsOf(api, view === "Pending", most)),
    ]);
    const known = new Set(mine.map(keyOf));
    const others = lists.flat().filter((row) => !known.has(keyOf(row)) && (view === "All" || !row.outcome));
    return { rows: [...mine, ...others.sort(byNeed)], isCut: lists.some(({ length }) => length === most) };
  });
  const more = loaded.data?.isCut ? () => setMost(most + limits.inboxItems) : undefined;
  return (
    <>
      <div class="row inbox-heading">
        <span class="muted grow">
          Approvals, questions, effects, conflicts and handoffs{at !== undefined && ", as they are now"}.
        </span>
        <Switch name="view" chosen={view} options={["Pending", "All"]} />
      </div>
      <Inbox
        board={board}
        workflow={api.id}
        rows={{ ...loaded, data: loaded.data?.rows, more }}
        empty={<Empty title="Nothing waits for a decision" />}
      />
    </>
  );
}

/** What waits comes first, oldest first. Then comes the past, newest first. */
function byNeed(a: Row, b: Row): number {
  const byAge = a.since.localeCompare(b.since);
  return Number(Boolean(a.outcome)) - Number(Boolean(b.outcome)) || (a.outcome ? -byAge : byAge);
}

function listsOf(api: Workflow, onlyPending: boolean, most: number): Promise<Row[]>[] {
  const only = <const Status,>(status: Status) => ({
    query: { status: onlyPending ? status : undefined, limit: limits.inboxItems },
  });
  const rows = (kind: Item["kind"], records: AsyncIterable<object>) =>
    take(records, most, (record) =>
      kind !== "handoff" || "handoff" in record ? rowOf(api.id, { kind, record } as Item) : undefined,
    );
  return [
    rows("approval", api.list("GET W/approvals", only("pending"))),
    rows("question", api.list("GET W/questions", only("pending"))),
    rows("effect", api.list("GET W/effects", only("unknown"))),
    rows("proposal", api.list("GET W/proposals", only("pending"))),
    rows("handoff", api.list("GET W/tasks", { query: { status: "running", limit: limits.inboxItems } })),
  ];
}

async function take<Each>(
  list: AsyncIterable<Each>,
  most: number,
  toRow: (each: Each) => Row | undefined,
): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const each of list) {
    const row = toRow(each);
    if (row && rows.push(row) === most) break;
  }
  return rows;
}
