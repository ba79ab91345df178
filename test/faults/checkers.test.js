import { expect, test } from "vitest";
import { check, checkers } from "./checkers/index.js";

const write = (path, value) => ({ op: "write", path, value });
const lease = (fence, expiresAt) => ({ results: [{ lease: { fence, expiresAt } }] });

/** A small correct history. Commit N is called at time 10 N and answered 5 later. */
function soundHistory() {
  const steps = [
    [[write("register", "first")]],
    [[write("register", "c2")], { kind: "write", ifVersion: 1 }],
    [[write("list", ["c3"])], { kind: "append" }],
    [[{ op: "budget.spend" }], { kind: "spend", budget: "usd", amount: 2 }],
    [[{ op: "task.claim", task: "t", fence: 5 }], { kind: "claim", task: "t" }, lease(5, "T7")],
    [[write("work", "c6")], { kind: "fenced write", task: "t", fence: 5 }],
    [[{ op: "task.expire", task: "t", status: "ready" }]],
    [[{ op: "task.claim", task: "t", fence: 8 }], { kind: "claim", task: "t" }, lease(8, "T9")],
  ];
  const answered = (start) => ({
    start,
    end: start + 5,
    outcome: "acknowledged",
    attempts: [{ status: 200 }],
  });
  const log = [];
  const calls = {};
  for (const [index, [ops, facts, reply]] of steps.entries()) {
    const seq = index + 1;
    const id = facts && `c${seq}`;
    log.push({ seq, at: `T${seq}`, hash: `h${seq}`, ops, correlationId: id });
    if (id) calls[id] = { id, ...facts, ...answered(seq * 10), reply: { seq, ...reply } };
  }
  calls.field = { kind: "read field", ...answered(36), reply: { version: 2, value: "c2" } };
  calls.state = {
    kind: "read state",
    ...answered(36),
    reply: { seq: 3, register: "c2", items: 1, lastItem: "c3" },
  };
  const event = { type: "task.ready", timestamp: "T7", data: { seq: 7, id: "t" } };
  const received = [false, true].map((isAccepted) => ({ id: "m", event, isAccepted, isVerified: true }));
  return {
    calls,
    log,
    webhook: { received, head: 8 },
    watched: [log.map(({ seq, hash }) => ({ seq, hash }))],
    state: { fields: { list: ["c3"] } },
    budgets: [{ name: "usd", limit: 2, spent: 2 }],
    verification: { ok: true },
  };
}

/** Card a is declined and then charged. Card b's worker dies in the call. Card c's dies as its report is taken. */
function soundPayments() {
  const calls = [
    ["a", "p"],
    ["a", "q"],
    ["b", "q"],
    ["c", "p"],
  ].map(([card, payer], index) => ({ call: index + 1, card, payer, fee: (index + 1) / 1000 }));
  const finish = (call) => ({ op: "effect.finish", result: { call } });
  const spend = (amount) => ({ op: "budget.spend", amount });
  const rows = (by, spent) => Object.entries(spent).map(([name, usd]) => ({ [by]: name, spent: { usd } }));
  const charges = ["a", "b", "c"].map((card) => ({ card, charge: `charge-${card}` }));
  return {
    calls: [],
    payments: { honoursKeys: false, books: { calls, charges }, reported: [1, 2] },
    log: [[spend(0.001)], [finish(2), spend(0.002)], [finish(4), spend(0.004)]].map((ops) => ({ ops })),
    effects: [
      { id: "a", status: "succeeded", result: { charge: "charge-a" } },
      { id: "b", status: "unknown" },
      { id: "c", status: "succeeded", result: { charge: "charge-c" } },
    ],
    budgets: [{ name: "usd", spent: 0.007 }],
    costs: { task: rows("task", { a: 0.003, c: 0.004 }), agent: rows("agent", { p: 0.005, q: 0.002 }) },
    verification: { ok: true },
  };
}

const broken = (history) => [
  ...new Set(check({ ...history, calls: Object.values(history.calls) }).map(({ name }) => name)),
];
const conflict = { outcome: "refused", reply: { code: "version_conflict" } };

const alsoSend =
  (seq) =>
  ({ webhook: { received } }) =>
    received.push({ id: "x", event: { type: "task.ready", timestamp: `T${seq}`, data: { seq, id: "t" } } });

const harms = [
  ["exactly-once", "a lost commit", ({ log }) => log.pop()],
  ["exactly-once", "a repeated commit", ({ log }) => log.push({ ...log[5], seq: 9 })],
  ["exactly-once", "a lost item", ({ state }) => state.fields.list.pop()],
  ["refused-means-absent", "a refused commit in the log", ({ calls }) => (calls.c3.outcome = "refused")],
  ["real-time-order", "a commit ordered before an earlier one", ({ calls }) => (calls.c3.start = 46)],
  ["current-reads", "a stale read", ({ calls }) => (calls.field.reply = { version: 1, value: "first" })],
  ["current-reads", "a read of the future", ({ calls }) => Object.assign(calls.state, { start: 1, end: 2 })],
  ["current-reads", "a torn snapshot", ({ calls }) => (calls.state.reply.register = "first")],
  ["no-lost-update", "an overwritten version", ({ calls }) => (calls.c2.ifVersion = 0)],
  [
    "no-lost-update",
    "a false conflict",
    ({ calls }) => (calls.x = { ...calls.c2, id: "x", ifVersion: 2, ...conflict }),
  ],
  ["gapless-watch", "a gap", ({ watched }) => watched[0].splice(2, 1)],
  ["gapless-watch", "a repeat", ({ watched }) => watched[0].splice(2, 0, watched[0][1])],
  ["one-holder", "a second holder", ({ log }) => (log[6].ops = [])],
  ["one-holder", "a write under another fence", ({ calls }) => (calls.c6.fence = 4)],
  ["one-holder", "an early expiry", ({ log }) => (log[6].at = "T6")],
  ["no-overspend", "an overspent budget", ({ budgets }) => (budgets[0].limit = 1)],
  ["no-overspend", "a forgotten charge", ({ budgets }) => (budgets[0].spent = 0)],
  ["delivered-at-least-once", "a lost event", ({ webhook }) => (webhook.received = [])],
  [
    "delivered-at-least-once",
    "a refused event that is not sent again",
    ({ webhook }) => webhook.received.pop(),
  ],
  ["delivered-at-least-once", "a bad signature", ({ webhook }) => (webhook.received[1].isVerified = false)],
  ["no-false-event", "an event that its commit does not hold", alsoSend(6)],
  ["no-false-event", "an event of a commit that does not exist", alsoSend(9)],
  ["no-false-event", "an event of a commit whose seq another took", ({ log }) => (log[6].at = "T8")],
  ["no-false-event", "one event under two ids", alsoSend(7)],
  ["verifiable-audit", "a broken chain", ({ verification }) => (verification.ok = false)],
  ["clean-failure", "a 500", ({ calls }) => (calls.c2.attempts = [{ status: 500 }])],
];

/** Takes the cost of card c's call out of the log and every total, and leaves its success. */
function loseCost({ log, budgets, costs }) {
  log[2].ops.pop();
  budgets[0].spent = 0.003;
  costs.task.pop();
  costs.agent[0].spent.usd = 0.001;
}

const paymentHarms = [
  [
    "charged-once",
    "a second charge",
    ({ payments }) => payments.books.charges.push({ card: "a", charge: "x" }),
  ],
  ["no-hidden-charge", "a charge held to have failed", ({ effects }) => (effects[1].status = "failed")],
  ["no-hidden-charge", "a charge with no effect", ({ effects }) => effects.pop()],
  ["no-hidden-charge", "a success with no charge", ({ payments }) => payments.books.charges.pop()],
  ["no-hidden-charge", "another card's result", ({ effects }) => (effects[0].result = effects[2].result)],
  ["settled-with-keys", "an effect left unknown", ({ payments }) => (payments.honoursKeys = true)],
  ["true-costs", "a lost report", ({ payments }) => payments.reported.push(3)],
  ["true-costs", "a success without its cost", loseCost],
  ["true-costs", "a cost counted twice", ({ budgets }) => (budgets[0].spent = 0.011)],
  ["true-costs", "a cost on the wrong task", ({ costs }) => (costs.task[1].task = "b")],
  ["true-costs", "a cost on the wrong agent", ({ payments }) => (payments.books.calls[0].payer = "q")],
];

test("a sound history breaks no guarantee", () => {
  expect(broken(soundHistory())).toEqual([]);
  expect(broken(soundPayments())).toEqual([]);
});

test.each(harms)("%s notices %s", (name, _, harm) => {
  const history = soundHistory();
  harm(history);
  expect(broken(history)).toContain(name);
});

test.each(paymentHarms)("%s notices %s", (name, _, harm) => {
  const history = soundPayments();
  harm(history);
  expect(broken(history)).toEqual([name]);
});

test("every checker is shown to fail", () => {
  expect(new Set([...harms, ...paymentHarms].map(([name]) => name))).toEqual(new Set(Object.keys(checkers)));
});
