import { chargedOnce } from "./charged-once.js";
import { cleanFailure } from "./clean-failure.js";
import { currentReads } from "./current-reads.js";
import { deliveredAtLeastOnce } from "./delivered-at-least-once.js";
import { evidenceOf } from "./evidence.js";
import { exactlyOnce } from "./exactly-once.js";
import { gaplessWatch } from "./gapless-watch.js";
import { noFalseEvent } from "./no-false-event.js";
import { noHiddenCharge } from "./no-hidden-charge.js";
import { noLostUpdate } from "./no-lost-update.js";
import { noOverspend } from "./no-overspend.js";
import { oneHolder } from "./one-holder.js";
import { realTimeOrder } from "./real-time-order.js";
import { refusedMeansAbsent } from "./refused-means-absent.js";
import { settledWithKeys } from "./settled-with-keys.js";
import { trueCosts } from "./true-costs.js";
import { verifiableAudit } from "./verifiable-audit.js";

const ofCommits = {
  "exactly-once": exactlyOnce,
  "refused-means-absent": refusedMeansAbsent,
  "real-time-order": realTimeOrder,
  "current-reads": currentReads,
  "no-lost-update": noLostUpdate,
  "gapless-watch": gaplessWatch,
  "one-holder": oneHolder,
  "no-overspend": noOverspend,
  "delivered-at-least-once": deliveredAtLeastOnce,
  "no-false-event": noFalseEvent,
};
const ofPayments = {
  "charged-once": chargedOnce,
  "no-hidden-charge": noHiddenCharge,
  "settled-with-keys": settledWithKeys,
  "true-costs": trueCosts,
};
const ofBoth = { "verifiable-audit": verifiableAudit, "clean-failure": cleanFailure };

/** By the name of the guarantee in docs/guarantees.md. Each yields what contradicts it. */
export const checkers = { ...ofCommits, ...ofPayments, ...ofBoth };

const namesFor = ({ payments }) => Object.keys({ ...(payments ? ofPayments : ofCommits), ...ofBoth });

export function check(history, names = namesFor(history)) {
  const evidence = evidenceOf(history);
  return names.flatMap((name) =>
    [...checkers[name](evidence)].map((detail) => ({ name, detail: `${history.workflow}: ${detail}` })),
  );
}
