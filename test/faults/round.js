import { setTimeout as sleep } from "node:timers/promises";
import { administer, readOutcome } from "./administer.js";
import { Client } from "./client.js";
import { faults } from "./faults.js";
import { startPayments } from "./payments/payments.js";
import { seeded } from "./random.js";
import { eventually } from "./timing.js";
import { startWebhook } from "./webhook.js";
import { follow, workflowSpec, workloads } from "./workloads.js";

const CLIENTS = ["write", "write", "append", "append", "spend", "spend", "claim", "claim", "claim", "read"];
const WATCHERS = 2;
/** A round goes on until each of these has succeeded, so that no checker passes for want of evidence. */
const NEEDED = ["write", "append", "spend", "claim", "read field", "read state"];
const COMMITS_BETWEEN_FAULTS = 10;

/** Runs the planned faults against two new workflows, or four `withPayments`, and gives the history of each. */
export async function runRound(cluster, { seed, name, plan, onFault, withPayments = false }) {
  const payments = await Promise.all(
    Object.entries(withPayments ? { keys: true, "no-keys": false } : {}).map(([form, honoursKeys]) =>
      startPayments(cluster, { seed, workflow: `${name}-${form}`, honoursKeys }),
    ),
  );
  const workflows = await Promise.all([
    startWorkflow(cluster, seed, `${name}-contended`, false),
    startWorkflow(cluster, seed, `${name}-sticky`, true),
  ]);
  const total = () => workflows.reduce((sum, { calls }) => sum + calls.filter(isCommitted).length, 0);
  const progress = (goal = total() + COMMITS_BETWEEN_FAULTS) =>
    eventually("commits to go through again", () => total() >= goal);
  const random = seeded(seed, name, "faults");
  await progress();
  for (const kind of plan) {
    await faults[kind](cluster, random);
    await progress();
    onFault(kind);
  }
  await eventually("every workload to succeed", () =>
    workflows.every(({ calls }) =>
      NEEDED.every((kind) => calls.some((call) => call.kind === kind && call.outcome === "acknowledged")),
    ),
  );
  return Promise.all([...workflows, ...payments].map(({ finish }) => finish()));
}

/**
 * One writer goes round the servers, so each meets it with a cache that is out of date, and only the guard on the
 * workflow's head can tell. A busy workflow hides that: its commits take the lock, or collide in the audit table.
 */
export async function runLoneWriter(cluster, { seed, name: workflow }) {
  const finishWebhook = await startWebhook(cluster, workflow, seeded(seed, workflow, "receiver"));
  await administer(cluster, "/v1/workflows", workflowSpec(workflow), workflow);
  const calls = [];
  const [name, random] = ["client-lone", seeded(seed, workflow)];
  const { token } = await administer(cluster, "/v1/tokens", { agent: name }, `${workflow}.${name}`);
  for (const server of [...cluster.servers, ...cluster.servers]) {
    const onlyThis = { up: () => [server] };
    await workloads.write(new Client({ cluster: onlyThis, calls, workflow, name, token, random }));
  }
  // A commit under a key that is taken is decided, events and all, and only the database turns it away.
  const client = new Client({ cluster, calls, workflow, name, token, random, sticky: true });
  const plan = (id) => ({ ops: [{ op: "task.create", id }] });
  await client.commit("plan", () => plan("first"));
  const { id: key } = await client.commit("plan", () => plan("second"));
  await client.call({ kind: "plan" }, "/commits", plan("never"), { key });
  // Its 422 is no fault's doing, so it is no part of the history.
  calls.pop();
  const outcome = await readOutcome(cluster, workflow);
  return [{ workflow, calls, watched: [], ...outcome, webhook: await finishWebhook() }];
}

const isCommitted = ({ id, outcome }) => id && outcome === "acknowledged";

async function startWorkflow(cluster, seed, workflow, sticky) {
  const finishWebhook = await startWebhook(cluster, workflow, seeded(seed, workflow, "receiver"));
  await administer(cluster, "/v1/workflows", workflowSpec(workflow), workflow);
  const calls = [];
  async function newClient(name) {
    const { token } = await administer(cluster, "/v1/tokens", { agent: name }, `${workflow}.${name}`);
    return new Client({
      cluster,
      calls,
      workflow,
      name,
      token,
      sticky,
      random: seeded(seed, workflow, name),
    });
  }
  let stopping = false;
  let target = Infinity;
  const working = CLIENTS.map(async (workload, index) => {
    const [client, notes] = [await newClient(`client-${index}`), {}];
    while (!stopping) {
      await workloads[workload](client, notes);
      await sleep(client.random.below(100));
    }
  });
  const watched = [];
  for (let index = 0; index < WATCHERS; index++) {
    const client = Object.assign(await newClient(`client-watcher-${index}`), { sticky: false });
    void follow(client, () => target).then((seen) => watched.push(seen));
  }

  async function finish() {
    stopping = true;
    await Promise.all(working);
    const outcome = await readOutcome(cluster, workflow);
    target = outcome.state.seq;
    await eventually("the watchers to reach the head", () => watched.length === WATCHERS);
    return { workflow, calls, watched, ...outcome, webhook: await finishWebhook() };
  }
  return { calls, finish };
}
