import { cleanFailure } from "./clean-failure.js";
import { currentReads } from "./current-reads.js";
import { evidenceOf } from "./evidence.js";
import { exactlyOnce } from "./exactly-once.js";
import { gaplessWatch } from "./gapless-watch.js";
import { noLostUpdate } from "./no-lost-update.js";
import { noOverspend } from "./no-overspend.js";
import { oneHolder } from "./one-holder.js";
import { realTimeOrder } from "./real-time-order.js";
import { refusedMeansAbsent } from "./refused-means-absent.js";
import { verifiableAudit } from "./verifiable-audit.js";

/** By the name of the guarantee in docs/guarantees.md. Each yields what contradicts it. */
export const checkers = {
  "exactly-once": exactlyOnce,
  "refused-means-absent": refusedMeansAbsent,
  "real-time-order": realTimeOrder,
  "current-reads": currentReads,
  "no-lost-update": noLostUpdate,
  "gapless-watch": gaplessWatch,
  "one-holder": oneHolder,
  "no-overspend": noOverspend,
  "verifiable-audit": verifiableAudit,
  "clean-failure": cleanFailure,
};

export function check(history, names = Object.keys(checkers)) {
  const evidence = evidenceOf(history);
  return names.flatMap((name) =>
    [...checkers[name](evidence)].map((detail) => ({ name, detail: `${history.workflow}: ${detail}` })),
  );
}
