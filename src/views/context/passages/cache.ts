import { Erasure } from "../../../kernel/fields/records.js";
import type { Store } from "../../../store/store.js";
import { forgetWords } from "../../search/terms.js";
import { forgetCountedWords } from "../tokenizer.js";
import { Analyses } from "./analyses.js";

const SWEEP_SECONDS = 60;

/** By a server's shared store, so that one limit holds for all its schemas. */
const caches = new WeakMap<Store, Analyses>();
const observed = new WeakSet<Store>();

/** An erase empties this server's caches at once. On other servers nothing asks for the entry again, so it expires. */
export function analysesOf(store: Store): Analyses {
  const { shared } = store;
  if (!observed.has(store)) {
    observed.add(store);
    store.pipeline.observers.add((_head, written) => {
      if (!written.pendingRecords.has(Erasure.name)) return;
      // A new one, since a view in progress may still add to the old.
      caches.set(shared, new Analyses());
      forgetAllWords();
    });
  }
  if (!caches.has(shared)) {
    shared.sweeper.every(SWEEP_SECONDS, "passages", () => {
      caches.get(shared)?.dropUnused();
      forgetAllWords();
    });
  }
  const analyses = caches.get(shared) ?? new Analyses();
  caches.set(shared, analyses);
  return analyses;
}

function forgetAllWords(): void {
  forgetWords();
  forgetCountedWords();
}
