import { mishaps } from "./payments/mishaps.js";

const USUAL = [
  "commits acknowledged",
  "commits refused",
  "reads",
  "events watched",
  "leases expired",
  "webhook events accepted",
  "with keys: cards charged",
  "with keys: calls reported",
  "without keys: cards charged",
  "without keys: calls reported",
];
/** A run is no worse for having none of these. */
const NOT_NEEDED = ["commits left unknown", "with keys: effects left unknown"];

/** What a run did, so that a pass can be weighed. */
export class Tally {
  #started = performance.now();
  #faults = new Map();
  #evidence = new Map();

  addFault = (kind) => add(this.#faults, kind, 1);

  addHistory(history) {
    const counts = history.payments ? countPayments(history) : countCommits(history);
    for (const [name, { length }] of Object.entries(counts)) add(this.#evidence, name, length);
  }

  /** What never happened, so that its checker passed on nothing. A short run need not meet the rarer cases. */
  missingEvidence(isLong) {
    const wanted = isLong ? [...this.#evidence.keys()].filter((name) => !NOT_NEEDED.includes(name)) : USUAL;
    return wanted.filter((name) => !this.#evidence.get(name));
  }

  print() {
    const seconds = Math.round((performance.now() - this.#started) / 1000);
    for (const [name, count] of [...this.#faults, ...this.#evidence, ["seconds", seconds]])
      console.log(`${String(count).padStart(7)} ${name}`);
  }
}

function countCommits({ calls, log, watched, webhook }) {
  const commits = calls.filter(({ id }) => id);
  const counts = {
    "commits acknowledged": commits.filter(({ outcome }) => outcome === "acknowledged"),
    "commits refused": commits.filter(({ outcome }) => outcome === "refused"),
    "commits left unknown": commits.filter(({ outcome }) => outcome === "unknown"),
    "unknown outcomes settled by a retry": commits.filter(
      ({ outcome, attempts }) => outcome !== "unknown" && attempts.some((one) => one.outcomeUnknown),
    ),
    reads: calls.filter(({ kind }) => kind.startsWith("read")),
    "leases expired": log.filter(({ ops = [] }) => ops.some(({ op }) => op === "task.expire")),
    "events watched": watched.flat(),
    "webhook events accepted": [
      ...new Set(webhook.received.filter((one) => one.isAccepted).map(({ id }) => id)),
    ],
    "webhook requests accepted": webhook.received.filter(({ isAccepted }) => isAccepted),
    "webhook requests refused": webhook.received.filter(({ isAccepted }) => !isAccepted),
  };
  for (const code of ["version_conflict", "lease_lost", "budget_exceeded"])
    counts[`refusals with ${code}`] = calls.filter(({ reply }) => reply?.code === code);
  return counts;
}

function countPayments({ payments, effects, log }) {
  const { honoursKeys, books, reported } = payments;
  const logged = (name) => log.flatMap(({ ops = [] }) => ops.filter(({ op }) => op === name));
  const counts = {
    effects,
    "cards charged": books.charges,
    "calls to the service": books.calls,
    "calls reported": reported,
    "attempts turned unknown": logged("effect.unknown"),
    "effects left unknown": effects.filter(({ status }) => status === "unknown"),
  };
  for (const outcome of honoursKeys ? [] : ["succeeded", "failed"])
    counts[`effects resolved as ${outcome}`] = logged("effect.resolve").filter(
      ({ status }) => status === outcome,
    );
  for (const name of Object.keys(mishaps))
    counts[`workers ${name}`] = payments.mishaps.filter((met) => met === name);
  const form = honoursKeys ? "with keys" : "without keys";
  return Object.fromEntries(Object.entries(counts).map(([name, found]) => [`${form}: ${name}`, found]));
}

function add(counts, name, amount) {
  counts.set(name, (counts.get(name) ?? 0) + amount);
}
