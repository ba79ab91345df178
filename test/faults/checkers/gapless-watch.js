/** Across its reconnections, each watcher saw the log itself: in order, with no gap and no repeat. */
export function* gaplessWatch({ watched, log }) {
  for (const seen of watched) {
    const wrong = log.findIndex(
      ({ seq, hash }, index) => seen[index]?.seq !== seq || seen[index].hash !== hash,
    );
    if (wrong !== -1) yield `a watcher saw ${JSON.stringify(seen[wrong])} in place of entry ${wrong + 1}`;
  }
}
