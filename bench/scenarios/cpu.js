import { join } from "node:path";
import { MemorySaver } from "@langchain/langgraph";
import { WORKERS, WORKFLOWS, drainWorkflows, startGraphile } from "../lib/claims.js";
import { Key, startEtcd } from "../lib/etcd.js";
import { graphSteps, saverFor } from "../lib/graph-steps.js";
import { Client } from "../lib/http.js";
import { freePort } from "../lib/lab.js";
import { openCheckpointer } from "../lib/langgraph.js";
import { VALUE, load, percentile, range } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { familyMs, threadMs } from "../lib/probe.js";
import { startPythonGraphs } from "../lib/python.js";
import { format } from "../lib/report.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

const WARM_UP_ROUNDS = 2;
const COLUMNS = ["Time", "Server", "Its main thread", "Postgres", "Client"];

/** Where the two cores go: microseconds for each operation, by process. */
export default async function cpu(lab) {
  const database = await startPostgres(lab);
  const board = await startStateboard(lab, await database());
  const [etcd, empty] = [await startEtcd(lab), await startEmptyServer(lab)];
  const count = WORKFLOWS * lab.size(150);
  const graphile = await startGraphile(lab, await database(), count);
  const [saver, peerSaver] = [await saverFor(board), await openCheckpointer(lab, await database())];
  const python = startPythonGraphs(lab, board, await database());

  const watching =
    (server, clientMs = () => threadMs(process.pid)) =>
    async (run) => {
      const clocks = () => [
        performance.now(),
        server ? familyMs(server.pid) : 0,
        server && server !== etcd ? threadMs(server.pid) : 0,
        familyMs(database.pid),
        clientMs(),
      ];
      const before = clocks();
      const { steps } = await run();
      return clocks().map((ms, column) => ((ms - before[column]) * 1000) / steps);
    };
  const repeat = (server, workers, step) => watching(server)(() => load(workers, lab.seconds, step));
  const writes = (workers, groups) => async () => {
    const workflows = await Promise.all(range(groups).map(() => Workflow.create(board)));
    return repeat(board, workers, (worker) => workflows[worker % groups].write(worker));
  };
  const etcdWrites = (workers) => () => {
    const keys = range(workers).map(() => new Key(etcd));
    return repeat(etcd, workers, (worker) => keys[worker].write());
  };
  const graphs = (checkpointer, threads, server) =>
    watching(server)(() => graphSteps(checkpointer, { threads, seconds: lab.seconds }));
  const pythonGraph = (run, server) =>
    watching(server, () => familyMs(python.pid))(() =>
      run({ threads: 1, steps: lab.size(20), durability: "async" }),
    );
  const rows = Object.entries({
    "A write, 32 connections, one workflow": writes(WORKERS, 1),
    "A write, 32 connections, 32 workflows": writes(WORKERS, WORKERS),
    "The same on etcd": etcdWrites(WORKERS),
    "The same on an empty Fastify route": () => repeat(empty, WORKERS, empty.write),
    "A write, 1 connection": writes(1, 1),
    "The same, on etcd": etcdWrites(1),
    "A claim and its completion, with `next`": () => drainWorkflows(board, count, {}, watching(board)),
    "A job of graphile-worker": () => graphile(watching()),
    "A JavaScript graph's step, 8 at a time": () => graphs(saver, 8, board),
    "The same on `PostgresSaver`": () => graphs(peerSaver, 8),
    "The same on `MemorySaver`": () => graphs(new MemorySaver(), 8),
    "A Python graph's step, 1 at a time": () => pythonGraph(python.ours, board),
    "The same, on `PostgresSaver`": () => pythonGraph(python.peers),
  }).map(([name, run]) => ({ name, run, samples: [] }));

  for (const round of range(WARM_UP_ROUNDS + lab.rounds)) {
    console.error(`CPU: round ${round + 1} of ${WARM_UP_ROUNDS + lab.rounds}`);
    for (const { run, samples } of rows) samples.push(await run());
  }
  const line = ({ name, samples }) => {
    const measured = samples.slice(WARM_UP_ROUNDS);
    const median = (_, column) =>
      percentile(
        measured.map((sample) => sample[column]),
        0.5,
      );
    return `| ${name} | ${COLUMNS.map(median).map(Math.round).map(format).join(" | ")} |`;
  };
  const head = [
    `| Microseconds for | ${COLUMNS.join(" | ")} |`,
    `| --- |${" ---: |".repeat(COLUMNS.length)}`,
  ];
  return [{ table: [...head, ...rows.map(line)] }];
}

async function startEmptyServer(lab) {
  const client = new Client(await freePort());
  const write = () => client.send("PUT", "/field", { value: VALUE, ifVersion: 0 });
  const program = join(import.meta.dirname, "../lib/empty-server.js");
  const { pid } = await lab.start(process.execPath, [program, client.port], { probe: write });
  return { pid, write };
}
