/** A write with `ifVersion` lands on that version alone, and is refused only if another write came first. */
export function* noLostUpdate({ commits, writesOf, possibleAt }) {
  const writes = writesOf("register");
  for (const [index, { seq, call }] of writes.entries()) {
    const replaced = writes[index - 1]?.seq;
    if (call && call.ifVersion !== replaced)
      yield `commit ${seq} asked for version ${call.ifVersion}, and overwrote version ${replaced}`;
  }
  for (const { id, ifVersion, reply, end } of commits) {
    if (reply?.code !== "version_conflict") continue;
    const rival = writes.find(({ seq }) => seq > ifVersion);
    if (!rival || rival.seq > possibleAt(end) || rival.call?.id === id)
      yield `${id} got a conflict, and nobody else had written since version ${ifVersion}`;
  }
}
