// Linux only. It needs more than 8,000 open files (`ulimit -Hn`).
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../lib/http.js";
import { VALUE, drain, summarise, timed } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { measured } from "../lib/report.js";
import { Workflow, startStateboard, versionedWrites } from "../lib/stateboard.js";

const TIMES_THE_LOAD = 10;
const MOST_WRITES = 500_000;
const PATIENCE_MS = 120_000;
const TICK_MS = 10;
const BODY = JSON.stringify({ value: VALUE });
/** Ordinary clients send one request at a time on a connection. Only pipelining can offer the whole load. */
const FLOODS = [
  { name: "one request a connection", connections: 8000, depth: 1 },
  { name: "pipelined", connections: 100, depth: Infinity },
];

/** Counts the statuses of its replies. A body is JSON, so it holds no status line. */
async function openConnection(lab, port, tally) {
  const socket = connect({ host: "127.0.0.1", port, noDelay: true }).setEncoding("latin1");
  const connection = { socket, unanswered: 0 };
  lab.defer(() => socket.destroy());
  await once(socket, "connect");
  let tail = "";
  socket.on("error", () => undefined);
  socket.on("data", (text) => {
    for (const [, status] of (tail + text).matchAll(/HTTP\/1\.1 (\d{3})/g)) {
      connection.unanswered--;
      tally[status < 300 ? "2xx" : status in tally ? status : "other"]++;
    }
    tail = (tail + text).slice(-"HTTP/1.1 20".length);
  });
  return connection;
}

/** An open loop: writes fall due at `rate` whatever the replies do. One that finds no connection free is not sent. */
async function flood(connections, { board, url }, { rate, seconds, depth }) {
  const request = (field) =>
    `PUT ${url}/fields/shared/${field} ${board.head}content-length: ${BODY.length}\r\n\r\n${BODY}`;
  const total = Math.min(Math.round(rate * seconds), MOST_WRITES);
  const started = performance.now();
  let [due, sent, next] = [0, 0, 0];
  while (due < total) {
    await sleep(TICK_MS);
    let waiting = Math.min(total, Math.round((rate * (performance.now() - started)) / 1000)) - due;
    due += waiting;
    const each = Math.min(depth, Math.ceil(waiting / connections.length));
    for (let tried = 0; waiting > 0 && tried < connections.length; tried++) {
      const connection = connections[next++ % connections.length];
      const count = Math.min(each, waiting, depth - connection.unanswered);
      if (count === 0) continue;
      connection.socket.write(request(next % connections.length).repeat(count));
      connection.unanswered += count;
      [waiting, sent] = [waiting - count, sent + count];
    }
  }
  const sending = (performance.now() - started) / 1000;
  const isBusy = ({ socket, unanswered }) => unanswered > 0 && !socket.destroyed;
  while (connections.some(isBusy) && performance.now() - started < sending * 1000 + PATIENCE_MS)
    await sleep(TICK_MS);
  return { sent, sending, lasted: (performance.now() - started) / 1000 };
}

/** One write at a time, for as long as `work` lasts. A refusal fails the scenario. */
async function writeDuring(workflow, work) {
  let isOver = false;
  const delays = [];
  const lasted = timed(() => work).finally(() => (isOver = true));
  while (!isOver) {
    delays.push(await timed(() => workflow.write("probe")));
    await sleep(TICK_MS);
  }
  return summarise(delays, (await lasted) / 1000);
}

async function bystander(board, rights) {
  const { token } = await board.admin.send("POST", "/v1/tokens", { agent: "bystander", ...rights });
  return Workflow.create(new Client(board.port, token));
}

function peakMegabytes(pid) {
  return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) * 1024) / 1e6;
}

async function measure(lab, database, { name, connections: count, depth }) {
  const board = await startStateboard(lab, await database());
  const others = [await bystander(board), await bystander(board, { project: "second" })];
  const sustainable = await versionedWrites([board], { workers: 32, groups: 1, seconds: lab.seconds });
  const quiet = await writeDuring(others[0], sleep(1000));
  const before = peakMegabytes(board.pid);

  const workflow = await Workflow.create(board);
  const tally = { "2xx": 0, 429: 0, 503: 0, other: 0 };
  const connections = [];
  await drain(100, lab.size(count), async () =>
    connections.push(await openConnection(lab, board.port, tally)),
  );
  const flooding = flood(connections, workflow, {
    rate: sustainable.rate * TIMES_THE_LOAD,
    seconds: lab.seconds,
    depth,
  });
  const [{ sent, sending, lasted }, token, project] = await Promise.all([
    flooding,
    ...others.map((other) => writeDuring(other, flooding)),
  ]);
  const peak = peakMegabytes(board.pid);
  for (const { socket } of connections) socket.destroy();

  const unanswered = sent - Object.values(tally).reduce((sum, replies) => sum + replies);
  workflow.commits += tally["2xx"];
  for (const each of unanswered === 0 ? [workflow, ...others] : others) await each.verify();
  const outcomes = {
    sent,
    "got 2xx": tally["2xx"],
    "got 429": tally[429],
    "got 503": tally[503],
    "got another": tally.other,
    unanswered,
  };
  const shares = Object.entries(outcomes).flatMap(([outcome, writes]) =>
    writes > 0 ? [[outcome, (100 * writes) / sent]] : [],
  );
  return [
    measured(`Overload, ${name}: writes`, `${TIMES_THE_LOAD} × offered`, "/s", {
      offered: sent / sending,
      sustainable: sustainable.rate,
      applied: tally["2xx"] / lasted,
    }),
    measured(`Overload, ${name}: replies`, "only 2xx, 429 and 503", "%", Object.fromEntries(shares)),
    measured(`Overload, ${name}: peak resident memory`, "bounded", "MB", {
      overloaded: peak,
      sustainable: before,
    }),
    measured(`Overload, ${name}: another's write`, "never refused", "ms", {
      "second token": token,
      "second project": project,
      "idle server": quiet,
    }),
  ];
}

export default async function overload(lab) {
  const database = await startPostgres(lab);
  const comparisons = [];
  for (const kind of FLOODS) comparisons.push(...(await measure(lab, database, kind)));
  return comparisons;
}
