import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { selectLink, seqParam } from "../app/route.js";
import { limits } from "../limits.js";
import { useRun } from "../run/run.js";
import { Agent } from "../ui/labels.js";
import { Await } from "../ui/states.js";
import { HIDDEN_LANE, type Mark, markKinds, refusalMarks } from "./marks.js";
import { useWindow } from "./use-window.js";

const LEAST_SLOTS = 24;
const TICK_EVERY = 10;
const LAST_LANES = ["system", HIDDEN_LANE];
const ARROWS: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  Home: -Infinity,
  End: Infinity,
};

export function Timeline() {
  const { loaded, first, last, endAt } = useWindow();
  const { head, refusals } = useRun();
  const moves = [
    { label: "Earlier", end: first - 1, possible: first > 1 },
    { label: "Later", end: last + limits.timelineCommits, possible: last < head },
    { label: "Latest", end: head, possible: last < head },
  ];
  const [pointedAt, setPointedAt] = useState<Mark>();
  return (
    <div class="timeline">
      <div class="row timeline-head">
        <h2>Timeline</h2>
        <div class="row legend grow" aria-hidden="true">
          {pointedAt ? (
            <span class="clip">{pointedAt.label}</span>
          ) : (
            markKinds.map((kind) => (
              <span class="row">
                <i class={`shape ${kind}`} /> {kind}
              </span>
            ))
          )}
        </div>
        <span class="muted">{`#${loaded.data?.[0]?.seq ?? first} – #${loaded.data?.at(-1)?.seq ?? last}`}</span>
        <div class="switch">
          {moves.map(({ label, end, possible }) => (
            <button disabled={!possible} onClick={() => endAt(end)}>
              {label}
            </button>
          ))}
        </div>
      </div>
      <Await loaded={loaded}>{(commits) => <Lanes commits={commits} onPoint={setPointedAt} />}</Await>
      {refusals.error && <p class="notice warn">Refusals could not be read, so some may be missing here.</p>}
    </div>
  );
}

type LanesProps = { commits: readonly Mark[]; onPoint: (mark: Mark | undefined) => void };

function Lanes({ commits, onPoint }: LanesProps) {
  const { refusals, at } = useRun();
  const shown = new Set(commits.map(({ seq }) => seq));
  const refused = refusals.data?.filter(({ seq }) => shown.has(seq)) ?? [];
  const marks = [...commits, ...refusalMarks(refused)].sort((a, b) => a.seq - b.seq);
  const rank = (lane: string): number => LAST_LANES.indexOf(lane);
  const lanes = [...new Set(marks.map(({ lane }) => lane))].sort(
    (a, b) => rank(a) - rank(b) || a.localeCompare(b),
  );
  const isSelected = ({ selection }: Mark): boolean =>
    selection.commit === seqParam("commit") && selection.refusal === seqParam("refusal");
  const tabStop = marks.find(isSelected) ?? marks.at(-1);
  const column = (mark: Mark): number => marks.indexOf(mark) + 2;
  const cursor = commits.find(({ seq }) => seq === at);
  const box = useRef<HTMLDivElement>(null);
  const wanted = marks.find(isSelected) ?? cursor ?? tabStop;
  // In a narrow window the lanes scroll sideways, and the newest mark must not be the one out of sight.
  useLayoutEffect(() => {
    const share = wanted ? (marks.indexOf(wanted) + 1) / Math.max(marks.length, LEAST_SLOTS) : 1;
    if (box.current) box.current.scrollLeft = share * (box.current.scrollWidth - box.current.clientWidth);
  }, [wanted?.id]);
  const pointAt = (mark?: Mark) => () => onPoint(mark);
  const slots = `repeat(${Math.max(marks.length, LEAST_SLOTS)}, minmax(12px, 1fr))`;

  return (
    <div
      class="lanes"
      ref={box}
      style={{ gridTemplateColumns: `max-content ${slots}` }}
      onKeyDown={moveFocus}
    >
      {lanes.map((lane, index) => (
        <>
          <div class="lane-name" style={{ gridRow: index + 1 }}>
            {lane === HIDDEN_LANE ? <em class="muted">hidden from you</em> : <Agent name={lane} />}
          </div>
          <div class="lane-line" style={{ gridRow: index + 1 }} />
        </>
      ))}
      {cursor && (
        <div class="cursor" style={{ gridColumn: column(cursor), gridRow: `1 / ${lanes.length + 1}` }} />
      )}
      {marks.map((mark) => (
        <a
          key={mark.id}
          class={at !== undefined && mark.seq > at ? "mark future" : "mark"}
          href={selectLink(mark.selection)}
          aria-label={mark.label}
          aria-current={isSelected(mark)}
          tabIndex={mark === tabStop ? 0 : -1}
          style={{ gridColumn: column(mark), gridRow: lanes.indexOf(mark.lane) + 1 }}
          onMouseEnter={pointAt(mark)}
          onFocus={pointAt(mark)}
          onMouseLeave={pointAt()}
          onBlur={pointAt()}
        >
          <i class={`shape ${mark.kind}`} />
        </a>
      ))}
      {commits
        .filter(({ seq }) => seq === 1 || seq % TICK_EVERY === 0)
        .map((mark) => (
          <span
            class="tick"
            aria-hidden="true"
            style={{ gridColumn: column(mark), gridRow: lanes.length + 1 }}
          >
            {mark.seq}
          </span>
        ))}
    </div>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const step = ARROWS[event.key];
  if (step === undefined || event.altKey || event.metaKey) return;
  const marks = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(".mark")];
  const index = marks.indexOf(event.target as HTMLElement) + step;
  marks[Math.max(0, Math.min(marks.length - 1, index))]?.focus();
  event.preventDefault();
}
