/** A workflow's history, with the look-ups that several checkers need. */
export function evidenceOf({ calls = [], log = [], ...rest }) {
  const commits = calls.filter(({ id }) => id);
  const byId = new Map(commits.map((call) => [call.id, call]));
  const entries = log.map((entry) => ({ ops: [], ...entry, call: byId.get(entry.correlationId) }));
  const observed = calls.filter((call) => call.outcome === "acknowledged" && seqSeenBy(call));
  return {
    ...rest,
    calls,
    commits,
    log: entries,
    events: [...readyEvents(rest.workflow, entries)],
    /** The writes of a field, oldest first. */
    writesOf: (path) =>
      entries.flatMap(({ seq, call, ops }) =>
        ops.filter((op) => op.op === "write" && op.path === path).map(({ value }) => ({ seq, call, value })),
      ),
    /** The highest `seq` that any client had been told of by then. */
    knownAt: (time) =>
      observed.reduce((high, call) => (call.end < time ? Math.max(high, seqSeenBy(call)) : high), 0),
    /** The highest `seq` that could exist by then: the next one had not been asked for. */
    possibleAt: (time) => (entries.find(({ call }) => call?.start > time)?.seq ?? Infinity) - 1,
  };
}

/** What a webhook should hear, worked out from the log alone. An operation shows its task's status after the commit. */
function* readyEvents(workflow, log) {
  const statuses = new Map();
  for (const { seq, at, ops } of log) {
    for (const { task, status } of ops.filter(({ op }) => op.startsWith("task."))) {
      if (status === "ready" && statuses.get(task) !== "ready")
        yield { type: "task.ready", timestamp: at, data: { workflow, seq, id: task } };
      statuses.set(task, status);
    }
  }
}

function seqSeenBy({ reply }) {
  return reply.seq ?? reply.version;
}
