/** A read shows the state at some `seq` that was current between its call and its reply. */
export function* currentReads({ calls, writesOf, knownAt, possibleAt }) {
  const [register, list] = [writesOf("register"), writesOf("list")];
  const nextWrite = (seq) => register.find((write) => write.seq > seq)?.seq ?? Infinity;

  /** The first and last `seq` at which the reply was true, if it ever was. */
  function spanOf({ kind, reply }) {
    if (kind === "read field") {
      const written = register.find(({ seq }) => seq === reply.version);
      return written?.value === reply.value && [reply.version, nextWrite(reply.version) - 1];
    }
    const soFar = ({ seq }) => seq <= reply.seq;
    const items = list.filter(soFar);
    const matches =
      register.findLast(soFar)?.value === reply.register &&
      items.length === reply.items &&
      items.at(-1)?.call?.id === reply.lastItem;
    return matches && [reply.seq, reply.seq];
  }

  for (const call of calls) {
    if (!call.kind.startsWith("read") || call.outcome !== "acknowledged") continue;
    const span = spanOf(call);
    const [earliest, latest] = [knownAt(call.start), possibleAt(call.end)];
    if (!span) yield `a read gave ${JSON.stringify(call.reply)}, which was never the state`;
    else if (span[1] < earliest || span[0] > latest)
      yield `a read gave the state of ${span.join(" to ")} while the head was within ${earliest} to ${latest}`;
  }
}
