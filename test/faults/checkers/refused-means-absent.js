/** A refusal, or a 503 that says that nothing was applied, leaves no entry. */
export function* refusedMeansAbsent({ log }) {
  for (const { seq, call } of log)
    if (call?.outcome === "refused") yield `${call.id} got ${call.reply.code}, and is at ${seq}`;
}
