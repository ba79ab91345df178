/** Every acknowledged commit is in the log once, at the `seq` that it was given, and no commit is there twice. */
export function* exactlyOnce({ commits, log, state }) {
  const seqs = new Map();
  for (const [index, { seq, correlationId: id, call }] of log.entries()) {
    if (seq !== index + 1) yield `entry ${index + 1} has seq ${seq}`;
    if (!id) continue;
    if (!call) yield `entry ${seq} was sent by no client`;
    if (seqs.has(id)) yield `${id} is at both ${seqs.get(id)} and ${seq}`;
    seqs.set(id, seq);
  }
  for (const { id, outcome, reply } of commits) {
    if (outcome === "acknowledged" && seqs.get(id) !== reply.seq)
      yield `${id} was acknowledged as ${reply.seq}, and is ${seqs.has(id) ? `at ${seqs.get(id)}` : "not in the log"}`;
  }
  const appended = log.filter(({ call }) => call?.kind === "append").map(({ call }) => call.id);
  if (String(state.fields.list ?? []) !== String(appended))
    yield "the list is not the log's appends, in order";
}
