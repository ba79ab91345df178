import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Lab } from "../../bench/lib/lab.js";
import { startPatroni } from "../../bench/lib/patroni.js";
import { query } from "../../bench/lib/postgres.js";
import { SECRETS, startStateboard } from "../../bench/lib/stateboard.js";
import { Stateboard } from "../../src/client/index.js";
import { eventually } from "../faults/timing.js";

const EVENTS = process.env.FAILOVER_EVENTS?.split(" ") ?? ["switchover", "crash"];

const lab = new Lab({});
let cluster;
const servers = [];
const boards = [];

beforeAll(async () => {
  cluster = await startPatroni(lab);
  while (servers.length < 2) {
    servers.push(await startStateboard(lab, cluster.url));
    const { port } = servers.at(-1);
    const token = SECRETS.STATEBOARD_ADMIN_TOKEN;
    boards.push(new Stateboard({ url: `http://127.0.0.1:${port}`, token, retrySeconds: 180 }));
  }
});
afterAll(() => lab.close());

/** Appends numbered items until it is stopped. An item that was applied twice would be in the list twice. */
function startWriter(workflow, name, signal) {
  const acknowledged = [];
  const write = async () => {
    while (!signal.aborted) {
      const item = `${name}.${acknowledged.length}`;
      acknowledged.push({ item, seq: (await workflow.append("log", [item])).seq });
      await sleep(100);
    }
  };
  return { acknowledged, done: write() };
}

/** Not the client's `watch`, which would hide a broken stream by reconnecting. */
function startWatcher(server, id) {
  const seen = [];
  const opened = server.stream(`/v1/workflows/${id}/watch`, undefined, (line) => {
    if (line.startsWith("id: ")) seen.push(Number(line.slice(4)));
  });
  onTestFinished(async () => (await opened)());
  return seen;
}

test.each(EVENTS)(
  "through a %s, each acknowledged commit is kept once and the old primary rejoins",
  async (id) => {
    const fields = { log: { write: ["*"], read: ["*"], reducer: "append" } };
    const workflow = await boards[0].createWorkflow({ id, fields });
    const watchers = servers.map(({ admin }) => startWatcher(admin, id));
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const writers = [...boards, ...boards].map((board, name) =>
      startWriter(board.workflow(id), name, stop.signal),
    );
    const moreWrites = () => {
      const goals = writers.map(({ acknowledged }) => acknowledged.length + 5);
      return eventually("writes", () =>
        writers.every(({ acknowledged }, at) => acknowledged.length >= goals[at]),
      );
    };

    const old = await cluster.settled();
    await moreWrites();
    const bringBack = await cluster.faults[id](old);
    await moreWrites();
    await bringBack();
    expect((await cluster.settled()).name).not.toBe(old.name);
    await moreWrites();
    stop.abort();
    await Promise.all(writers.map(({ done }) => done));

    const commits = writers.flatMap(({ acknowledged }) => acknowledged).sort((a, b) => a.seq - b.seq);
    const seqs = [1, ...commits.map(({ seq }) => seq)];
    expect((await workflow.get("log")).value).toEqual(commits.map(({ item }) => item));
    for (const { admin } of servers)
      expect(await admin.send("GET", `/v1/workflows/${id}/audit/verify`)).toMatchObject({
        ok: true,
        seq: seqs.length,
      });
    await expect.poll(() => watchers).toEqual([seqs, seqs]);
    await expect
      .poll(() => query(cluster.urlOf(old), `SELECT seq::int FROM workflows WHERE id = '${id}'`))
      .toEqual([{ seq: seqs.length }]);
  },
);
