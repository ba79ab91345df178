import { useEffect, useMemo, useState } from "preact/hooks";
import { Stateboard } from "../../client/index.js";
import { useLoad, useTick } from "../api/use-load.js";
import { link, pageLink, param, seqParam } from "../app/route.js";
import { useSession } from "../app/session.js";
import { TimeSlider } from "../timeline/time-slider.js";
import { Timeline } from "../timeline/timeline.js";
import { Await } from "../ui/states.js";
import { RunHeader } from "./run-header.js";
import { type Run, RunContext } from "./run.js";
import { SidePanel } from "./side-panel.js";
import { Tabs } from "./tabs.js";
import { type Connection, useLive, useRefusals } from "./use-live.js";

/** A connection can die without a word, as when a laptop sleeps, so the head is also polled. */
const SILENT_STREAM_MILLISECONDS = 15_000;

export function RunPage({ id }: { id: string }) {
  const session = useSession();
  const viewedAs = param("as");
  const transport = useMemo(() => session.connectAs(viewedAs), []);
  const board = useMemo(() => new Stateboard(transport), []);
  const api = useMemo(() => board.workflow(id), []);
  // A purged run may be created again under its id, and is then another run.
  const [createdAt, setCreatedAt] = useState<string>();
  const { seq, epoch, connection } = useLive(transport, id, createdAt);
  const tick = useTick(createdAt === undefined ? undefined : SILENT_STREAM_MILLISECONDS);
  const loaded = useLoad(id, [seq, epoch, connection, tick].join(), async () => ({
    workflow: await api.call("GET W"),
    rights: await api.call("GET W/rights"),
  }));
  const { data } = loaded;
  useEffect(() => setCreatedAt(data?.workflow.createdAt), [data?.workflow.createdAt]);

  if (!data) {
    return (
      <main class="page stack">
        <Await loaded={loaded}>{() => null}</Await>
        {loaded.error &&
          (viewedAs ? (
            <a href={link({ as: undefined })}>Stop viewing as {viewedAs}</a>
          ) : (
            <a href={pageLink("")}>See all workflows</a>
          ))}
      </main>
    );
  }
  return <OpenRun key={data.workflow.createdAt} {...data} {...{ api, board, epoch, connection }} />;
}

type OpenRunProps = Pick<Run, "api" | "workflow" | "rights" | "epoch"> & {
  board: Stateboard;
  connection: Connection;
};

function OpenRun({ board, connection, ...run }: OpenRunProps) {
  const { api, workflow, rights, epoch } = run;
  const refusals = useRefusals(api, rights.coordinator, epoch);
  const head = workflow.seq;
  const wanted = seqParam("at");
  const at = wanted && Math.min(wanted, head);
  return (
    <RunContext.Provider value={{ ...run, head, at, revision: `${at ?? head} ${epoch}`, refusals }}>
      <div class="run">
        <main class="stack">
          <RunHeader connection={connection} />
          <section class="card" aria-label="Timeline">
            <Timeline />
            <TimeSlider />
          </section>
          <Tabs board={board} />
        </main>
        <SidePanel />
      </div>
    </RunContext.Provider>
  );
}
