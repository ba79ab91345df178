import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { spawnProgram } from "../../support/process.js";
import { administer, listAll, readOutcome } from "../administer.js";
import { Client } from "../client.js";
import { schedule } from "../faults.js";
import { seeded } from "../random.js";
import { eventually } from "../timing.js";
import { startBalancer } from "./balancer.js";
import { isChecked, resolveUnknown } from "./checking-agent.js";
import { mishaps } from "./mishaps.js";
import { startPaymentService } from "./service.js";

const PAYERS = ["payer-0", "payer-1"];
const PAUSE_MS = 400;
const CARDS_AT_ONCE = 2;
/** A card's first attempt meets one of these, and one time in four so does its second. */
const FATES = [...Object.keys(mishaps), ...Array(16).fill(null)];
const KILLS = Object.keys(mishaps).filter((name) => mishaps[name].kills);

/** Charges cards in a new workflow, a task and an effect for each, until `finish()`. That gives the history. */
export async function startPayments(cluster, { seed, workflow, honoursKeys }) {
  const random = (use) => seeded(seed, workflow, use);
  const service = await startPaymentService({ honoursKeys, random: random("service") });
  const balancer = await startBalancer(cluster, random("balancer"));
  const agents = { "payer-*": {}, clerk: { roles: ["coordinator"] } };
  await administer(cluster, "/v1/workflows", { id: workflow, agents, budgets: { usd: {} } }, workflow);
  const tokenOf = async (agent) =>
    (await administer(cluster, "/v1/tokens", { agent }, `${workflow}.${agent}`)).token;

  const notes = [];
  const stopWorkers = [];
  for (const payer of PAYERS) {
    const settings = { url: balancer.url, workflow, payer, service: service.url, honoursKeys };
    stopWorkers.push(superviseWorker({ ...settings, token: await tokenOf(payer) }, notes));
  }
  const noted = (member) => notes.flatMap((note) => note[member] ?? []);
  const unmet = (names) => names.filter((name) => !noted("mishap").includes(name));
  const killsToCome = () => unmet(KILLS);
  const toCome = () => unmet(killsToCome().length > 0 ? KILLS : Object.keys(mishaps));
  const calls = [];
  const [name, token] = ["clerk", await tokenOf("clerk")];
  const clerk = new Client({ cluster, calls, workflow, name, token, random: random(name) });
  const stopOrdering = repeat(cardOrderer(clerk, random("cards"), toCome));
  const stopChecking = honoursKeys ? undefined : repeat(() => resolveUnknown(clerk, service.url));
  const list = (path) => listAll(cluster, `/v1/workflows/${workflow}${path}`);

  /** Nothing is left that a worker or the checking agent would do. */
  async function isAtRest() {
    const tasks = await list("/tasks?limit=500");
    const unknown = (await list("/effects?status=unknown")).map(({ id }) => id);
    const isLeftAlone = (id) => unknown.includes(id) && (honoursKeys || !isChecked(id));
    const busy = tasks.filter(
      ({ id, status }) => status !== "completed" && !(status === "blocked" && isLeftAlone(id)),
    );
    if (busy.length === 0) return true;
    await sleep(200);
    throw new Error(`${workflow} still has ${JSON.stringify(busy)}`);
  }

  async function finish() {
    await eventually("a worker to be killed at each step", () => killsToCome().length === 0);
    await stopOrdering();
    await eventually("every payment to end", isAtRest);
    await Promise.all([stopChecking?.(), ...stopWorkers.map((stop) => stop())]);
    balancer.close();
    const books = await service.close();
    const outcome = await readOutcome(cluster, workflow);
    const at = `at=${outcome.state.seq}`;
    return {
      workflow,
      ...outcome,
      calls: [...calls, ...notes.filter(({ attempts }) => attempts)],
      effects: await list(`/effects?${at}`),
      costs: { task: await list(`/costs?by=task&${at}`), agent: await list(`/costs?by=agent&${at}`) },
      payments: { honoursKeys, books, reported: noted("reported"), mishaps: noted("mishap") },
    };
  }
  return { finish };
}

/** Gives a step that adds cards while the workers keep up. Mishaps that a round has yet to meet come first. */
function cardOrderer(client, random, toCome) {
  let [cards, fates] = [0, []];
  function newCard() {
    if (fates.length === 0) fates = schedule(random, FATES, FATES.length);
    const first = (cards % CARDS_AT_ONCE === 0 && random.pick(toCome())) || fates.pop();
    const input = { mishaps: [first, random.chance(0.25) ? random.pick(FATES) : null] };
    return { op: "task.create", id: `card-${++cards}`, input, maxAttempts: 1000 };
  }
  return async () => {
    const { reply } = await client.call({ kind: "list tasks" }, "/tasks?status=ready");
    if (reply.items?.length < CARDS_AT_ONCE)
      await client.commit("order", () => ({ ops: Array.from({ length: CARDS_AT_ONCE }, newCard) }));
  };
}

/** Gives a function that stops it. */
function repeat(step) {
  let stopping = false;
  const repeating = (async () => {
    for (; !stopping; await sleep(PAUSE_MS)) await step();
  })();
  return () => {
    stopping = true;
    return repeating;
  };
}

/** A worker process that is started again whenever it is killed. Gives a function that stops it. */
function superviseWorker(settings, notes) {
  let program;
  let stopping = false;
  void (async () => {
    while (!stopping) {
      // It takes back the tasks that it held, and must not die at the same step for ever.
      const env = {
        PAYER: JSON.stringify({ ...settings, hadMishap: notes.flatMap(({ turn }) => turn ?? []) }),
      };
      program = spawnProgram(process.execPath, [join(import.meta.dirname, "worker.js")], { env });
      createInterface(program.child.stdout).on("line", (line) => notes.push(JSON.parse(line)));
      const { signal } = await program.exited;
      // A worker that has never had an answer gives up, since it takes the address to be wrong.
      if (signal !== "SIGKILL" && program.stdout() !== "")
        throw new Error(`A worker died by itself:\n${program.stderr()}`);
    }
  })();
  return () => {
    stopping = true;
    return program.kill("SIGKILL");
  };
}
