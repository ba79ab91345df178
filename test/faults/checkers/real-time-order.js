/** A commit comes after everything that any client had been told of when it was sent. */
export function* realTimeOrder({ log, knownAt }) {
  for (const { seq, call } of log) {
    const known = call ? knownAt(call.start) : 0;
    if (seq <= known) yield `${call.id} is at ${seq}, and was sent after ${known} was known`;
  }
}
