import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { Stateboard } from "../../dist/client/index.js";
import { eventually } from "../../test/faults/timing.js";
import { percentile } from "../lib/load.js";
import { startPatroni } from "../lib/patroni.js";
import { query } from "../lib/postgres.js";
import { SECRETS, startStateboard, Workflow } from "../lib/stateboard.js";

const INTERVAL_MS = 50;

/** Repeats a write, and notes when each succeeded. */
class Writer {
  #successes = [];
  #stopped = false;

  constructor(write) {
    const note = () => this.#successes.push(performance.now() / 1000);
    this.done = (async () => {
      while (!this.#stopped) {
        await write().then(note, () => undefined);
        await sleep(INTERVAL_MS);
      }
    })();
  }

  async writesAgain() {
    const count = this.#successes.length;
    await eventually("a write", () => this.#successes.length > count + 1);
  }

  async stop() {
    this.#stopped = true;
    await this.done;
    return this.#successes;
  }
}

/** The longest time with no success. */
function pauseIn(successes) {
  const times = successes.toSorted((a, b) => a - b);
  const gaps = times.slice(1).map((end, index) => ({ end, seconds: end - times[index] }));
  return gaps.reduce((longest, gap) => (gap.seconds > longest.seconds ? gap : longest));
}

async function measure(lab, cluster, board, fault) {
  const old = await cluster.settled();
  // One writer for each host, so that none waits for a host that is away.
  const pools = cluster.members.map((member) =>
    new pg.Pool({ connectionString: cluster.urlOf(member) }).on("error", () => undefined),
  );
  const direct = pools.map((pool) => new Writer(() => writeIfPrimary(pool)));
  const [plain, retried] = [await Workflow.create(board), await Workflow.create(board)];
  const token = SECRETS.STATEBOARD_ADMIN_TOKEN;
  const client = new Stateboard({ url: `http://127.0.0.1:${board.port}`, token, retrySeconds: 180 });
  const through = [
    new Writer(() => board.send("PUT", `${plain.url}/fields/shared/x`, { value: 1 })),
    new Writer(() => client.workflow(retried.id).put("shared/x", 1)),
  ];
  const writers = [...direct, ...through];
  lab.defer(() => void writers.map((writer) => writer.stop()));
  const writesAgain = () => Promise.all(through.map((writer) => writer.writesAgain()));

  await writesAgain();
  // Otherwise the fault would always come at the same point of Patroni's loop.
  await sleep(Math.random() * 4000);
  const bringBack = await cluster.faults[fault](old);
  await writesAgain();
  await bringBack();
  const successes = await Promise.all(writers.map((writer) => writer.stop()));
  await Promise.all(pools.map((pool) => pool.end()));
  assert.notEqual(await cluster.settled(), old);
  const [byClient, byServer, ...byHost] = successes.reverse();
  const postgres = pauseIn(byHost.flat());
  return [postgres.seconds, pauseIn(byServer).end - postgres.end, pauseIn(byClient).seconds];
}

/** A failed statement would cost the pool its connection, and the standby a new process. */
async function writeIfPrimary(pool) {
  const { rows } = await pool.query("SELECT pg_is_in_recovery() AS standby");
  assert.ok(!rows[0].standby);
  await pool.query("INSERT INTO pings DEFAULT VALUES");
}

export default async function failover(lab) {
  const cluster = await startPatroni(lab);
  const known = Object.keys(cluster.faults);
  const unknown = lab.only?.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no event "${unknown}". Choose from: ${known.join(", ")}.`);
  const board = await startStateboard(lab, cluster.url);
  await query(cluster.urlOf(await cluster.settled()), "CREATE TABLE pings ()");
  const table = [
    `Seconds without a write: the median of ${lab.rounds} runs, and their range.`,
    "",
    "| Event | Postgres alone | Stateboard adds | The TypeScript client's whole pause |",
    "| --- | ---: | ---: | ---: |",
  ];
  for (const fault of lab.only ?? known) {
    const runs = [];
    while (runs.length < lab.rounds) {
      runs.push(await measure(lab, cluster, board, fault));
      console.error(fault, runs.at(-1));
    }
    const cells = runs[0].map((_, column) => {
      const seconds = runs.map((run) => run[column]);
      const figures = [percentile(seconds, 0.5), Math.min(...seconds), Math.max(...seconds)];
      const [median, least, most] = figures.map((figure) => figure.toFixed(1));
      return `${median} (${least} to ${most})`;
    });
    table.push(`| ${[fault, ...cells].join(" | ")} |`);
  }
  return [{ table }];
}
