import type { Draft } from "./draft.js";

/**
 * An id that sorts in the order of making, with no counter that would tell how many came before. It starts with the
 * time, because a fork keeps records and starts its `seq` again. Store a record before taking the next id.
 */
export function orderedId({ now, seq, ledger }: Draft, prefix: string): string {
  const digits = (count: number, width: number): string => count.toString(36).padStart(width, "0");
  const order = digits(now, 9) + digits(seq, 7) + digits(ledger.changes.size, 4);
  return `${prefix}_${order}${ledger.environment.randomText().slice(0, 4)}`;
}
