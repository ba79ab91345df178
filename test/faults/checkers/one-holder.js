const ENDINGS = ["task.complete", "task.release", "task.fail", "task.expire"];

/** A task has one holder at a time, who keeps it for as long as promised. Fences rise, and an old one does nothing. */
export function* oneHolder({ log, calls }) {
  const promised = promisedExpiries(calls);
  const held = new Map();
  const lastFence = new Map();
  for (const { seq, at, ops, call } of log) {
    if (call?.fence !== undefined && held.get(call.task) !== call.fence)
      yield `commit ${seq} used fence ${call.fence}, which did not hold ${call.task}`;
    for (const { op, task, fence } of ops) {
      if (op === "task.claim") {
        if (held.has(task)) yield `commit ${seq} claimed ${task}, which fence ${held.get(task)} held`;
        if (fence <= lastFence.get(task)) yield `commit ${seq} gave ${task} a fence that did not rise`;
        held.set(task, fence);
        lastFence.set(task, fence);
      }
      if (op === "task.expire" && at < promised.get(`${task}/${held.get(task)}`))
        yield `commit ${seq} ended a lease on ${task} early`;
      if (ENDINGS.includes(op)) held.delete(task);
    }
  }
}

/** A holder's calls come one after another, so the last promise is the one that counts. */
function promisedExpiries(calls) {
  const promised = new Map();
  for (const { kind, outcome, task, reply } of calls) {
    if (outcome !== "acknowledged" || !["claim", "heartbeat"].includes(kind)) continue;
    const { fence, expiresAt } = (reply.results?.[0] ?? reply).lease;
    promised.set(`${task}/${fence}`, expiresAt);
  }
  return promised;
}
