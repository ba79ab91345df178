import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Stateboard } from "../../client/index.js";
import type { Paged } from "../api/use-load.js";
import { link, param } from "../app/route.js";
import { Agent, Status, Time } from "../ui/labels.js";
import { Listing } from "../ui/states.js";
import { KindBadge } from "./card.js";
import { type ItemName, type Kind, isKind, keyOf } from "./item.js";
import { OpenItem } from "./open-item.js";
import type { Row } from "./rows.js";

interface InboxProps {
  readonly board: Stateboard;
  readonly rows: Paged<Row>;
  /** Given on a run's page. */
  readonly workflow?: string;
  readonly empty: ComponentChildren;
}

/** A live list, and one open item. Only the viewer's click opens another, so the list may move as it likes. */
export function Inbox({ board, rows, workflow, empty }: InboxProps) {
  const linked = linkedItem(workflow);
  const first = useRef<ItemName | undefined>(undefined);
  first.current = linked ? undefined : (first.current ?? rows.data?.[0]);
  const opened = linked ?? first.current;
  const isOpened = (row: Row): boolean => opened !== undefined && keyOf(row) === keyOf(opened);
  const linkTo = (row?: Row): string =>
    link({ workflow: workflow ? undefined : row?.workflow, kind: row?.kind, item: row?.id });
  // They are drawn only on a narrow screen, where the item takes the place of a list that may have been scrolled.
  const steps = useRef<HTMLDivElement>(null);
  useEffect(() => {
    steps.current?.scrollIntoView({ block: "nearest" });
  }, [linked && keyOf(linked)]);
  const next = rows.data?.find((row) => row.mine && !isOpened(row));
  return (
    <div class={linked ? "inbox linked" : "inbox"}>
      <div class="stack inbox-list">
        <Listing paged={rows} empty={empty}>
          {(items) => (
            <nav class="card choices" aria-label="Items">
              {items.map((row) => (
                <a key={keyOf(row)} href={linkTo(row)} aria-current={isOpened(row)}>
                  <RowText row={row} namesWorkflow={!workflow} />
                </a>
              ))}
            </nav>
          )}
        </Listing>
      </div>
      {opened && (
        <div class="stack inbox-item" key={keyOf(opened)}>
          <div class="row inbox-steps" ref={steps}>
            <a href={linkTo()}>← All items</a>
            {next && (
              <a class="push" href={linkTo(next)}>
                Next →
              </a>
            )}
          </div>
          <OpenItem
            board={board}
            name={opened}
            listedAsMine={rows.data?.some((row) => row.mine && isOpened(row)) ?? false}
          />
        </div>
      )}
    </div>
  );
}

function linkedItem(workflow = param("workflow")): ItemName | undefined {
  const [kind, id] = [param("kind"), param("item")];
  return workflow && id && isKind(kind) ? { workflow, kind: kind as Kind, id } : undefined;
}

function RowText({ row, namesWorkflow }: { row: Row; namesWorkflow: boolean }) {
  return (
    <>
      <span class="row single">
        <KindBadge row={row} />
        {row.outcome ? <Status of={row.outcome} /> : !row.mine && <small>for others</small>}
        <small class="push">
          <Time at={row.since} />
        </small>
      </span>
      <strong class="clamp">{row.title}</strong>
      <small class="row single">
        <Agent name={row.from} /> {namesWorkflow && <span class="clip">in {row.workflow}</span>}
      </small>
    </>
  );
}
