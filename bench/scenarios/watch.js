import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Key, startEtcd } from "../lib/etcd.js";
import { drain, load, summarise } from "../lib/load.js";
import { startPostgres, statementTotals } from "../lib/postgres.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

const IDLE_SECONDS = 2;
const LOST_AFTER_MS = 30_000;

/** Writes one at a time, and times each from its sending to its arrival at each watcher. */
async function fanOut({ watchers, seconds, open, isEvent, write, count = () => 0 }) {
  const [delays, closers, arrivals] = [[], [], new EventEmitter()];
  let [sentAt, awaited] = [0, 0];
  const onLine = (line) => {
    if (!isEvent(line)) return;
    delays.push(performance.now() - sentAt);
    if (--awaited === 0) arrivals.emit("all");
  };
  await drain(32, watchers, async () => closers.push(await open(onLine)));
  // The server's chores ask by the second, which would weigh more on the run that makes fewer commits.
  const idle = await count();
  await sleep(IDLE_SECONDS * 1000);
  const [before, started] = [await count(), performance.now()];
  const choresPerMs = (before - idle) / (IDLE_SECONDS * 1000);
  const { steps } = await load(1, seconds, () => {
    [sentAt, awaited] = [performance.now(), watchers];
    return Promise.all([once(arrivals, "all", { signal: AbortSignal.timeout(LOST_AFTER_MS) }), write()]);
  });
  const chores = choresPerMs * (performance.now() - started);
  const queries = ((await count()) - before - chores) / steps;
  for (const close of closers) close();
  if (delays.length !== steps * watchers) throw new Error("A watcher was sent an event twice");
  // The first fifth is the warm-up.
  return { ...summarise(delays.slice(delays.length / 5), seconds), queries };
}

export default async function watch(lab) {
  const { seconds } = lab;
  const database = await startPostgres(lab, { counting: true });
  const url = await database();
  const board = await startStateboard(lab, url);
  const etcd = await startEtcd(lab);
  const many = lab.size(1000);

  async function onStateboard(watchers) {
    const workflow = await Workflow.create(board);
    return workflow.verified(
      fanOut({
        watchers,
        seconds,
        open: (onLine) => board.stream(`${workflow.url}/watch?after=1`, undefined, onLine),
        isEvent: (line) => line.startsWith("data:"),
        write: () => workflow.write("a"),
        count: async () => (await statementTotals(url)).calls,
      }),
    );
  }

  function onEtcd() {
    const key = new Key(etcd);
    return fanOut({
      watchers: many,
      seconds,
      open: (onLine) => etcd.stream("/v3/watch", { create_request: { key: key.key } }, onLine),
      isEvent: (line) => line.includes('"events"'),
      write: () => key.write(),
    });
  }

  return [
    {
      title: `Commit to watcher, ${many} watchers`,
      target: "at most 1",
      figure: "p99",
      unit: "ms at p99",
      contenders: { Stateboard: () => onStateboard(many), etcd: onEtcd },
    },
    {
      title: "Database queries per watched commit",
      target: "about 1",
      figure: "queries",
      unit: "queries",
      contenders: { [`${many} watchers`]: () => onStateboard(many), "1 watcher": () => onStateboard(1) },
    },
  ];
}
