import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "../watch/support.js";

export const LEASE_SECONDS = [0.3, 1];
export const BUDGET_LIMIT = 10;
const BUDGETS = Array.from({ length: 50 }, (_, index) => `budget-${index}`);
const TASKS = ["task-1", "task-2"];

const write = (path, value, more) => ({ op: "write", path, value, ...more });

export function workflowSpec(id) {
  return {
    id,
    labels: [id],
    agents: { "client-*": { roles: ["coordinator"] } },
    fields: {
      register: { write: ["*"] },
      list: { write: ["*"], reducer: "append" },
      work: { write: ["*"], onConflict: "overwrite" },
    },
    budgets: Object.fromEntries(BUDGETS.map((name) => [name, { limit: BUDGET_LIMIT }])),
    ops: [write("register", "first"), ...TASKS.map((task) => ({ op: "task.create", id: task }))],
  };
}

/** Each is one step, which its client repeats. `notes` is the client's own memory. */
export const workloads = {
  async write(client) {
    const { outcome, reply } = await client.call({ kind: "read field" }, "/fields/register");
    if (outcome !== "acknowledged") return;
    const ifVersion = reply.version;
    await client.commit("write", (id) => ({ ops: [write("register", id, { ifVersion })] }), { ifVersion });
  },

  // A call with no key is sent once, which holds a 503 to its word on whether anything was applied.
  append: (client) =>
    client.commit("append", (id) => ({ ops: [write("list", id)] }), { keyed: client.random.chance(0.5) }),

  async spend(client, notes) {
    notes.budget ??= 0;
    const [name, amount] = [BUDGETS[notes.budget % BUDGETS.length], 1 + client.random.below(3)];
    const ops = [{ op: "budget.spend", name, amount }];
    const { reply } = await client.commit("spend", () => ({ ops }), { budget: name, amount });
    if (reply.code === "budget_exceeded") notes.budget++;
  },

  async claim(client) {
    const { random } = client;
    const [task, leaseSeconds] = [random.pick(TASKS), random.pick(LEASE_SECONDS)];
    const act = (op, members) => () => ({ ops: [{ op, task, ...members }] });
    const claim = await client.commit("claim", act("task.claim", { leaseSeconds }), { task });
    // The task may have completed, or have run out of attempts.
    if (claim.outcome !== "acknowledged") return client.commit("reopen", act("task.reopen"));
    const { token, fence } = claim.reply.results[0].lease;
    const held = { task, fence };
    if (random.chance(0.3))
      await client.call({ kind: "heartbeat", ...held }, `/tasks/${task}/heartbeat`, { token });
    if (random.chance(0.2)) await sleep(leaseSeconds * 1000);
    await client.commit("fenced write", (id) => ({ ops: [write("work", id)], lease: token }), held);
    await client.commit("finish", act(random.pick(["task.complete", "task.release"]), { token }), held);
  },

  async read(client) {
    const call = await client.call({ kind: "read state" }, "/state");
    // Whole lists would make the history grow with the square.
    const { list = [], register } = call.reply.fields ?? {};
    if (call.outcome === "acknowledged")
      call.reply = { seq: call.reply.seq, register, items: list.length, lastItem: list.at(-1) };
  },
};

/** Follows the log through any server, resuming as a client would, until it has seen `target()`. */
export async function follow(client, target) {
  const seen = [];
  const through = () => seen.at(-1)?.seq ?? 0;
  while (through() < target()) {
    const headers = { ...client.headers, "last-event-id": String(through()) };
    const stream = await watch({ base: client.base(), headers }).catch(() => undefined);
    const leaveAt = performance.now() + 500 + client.random.below(5000);
    const isDone = () =>
      stream.ended || performance.now() > leaveAt || stream.entries.at(-1)?.seq >= target();
    do await sleep(50);
    while (stream && !isDone());
    stream?.close();
    for (const { seq, hash } of stream?.entries ?? []) seen.push({ seq, hash });
  }
  return seen;
}
