import { Erasure } from "../../../kernel/fields/records.js";
import type { Store } from "../../../store/store.js";
import { forgetWords } from "../../search/terms.js";
import { forgetCountedWords } from "../tokenizer.js";
import { Analyses } from "./analyses.js";

const SWEEP_SECONDS = 60;

const caches = new WeakMap<Store, Analyses>();

/** An erase empties this server's caches at once. On other servers nothing asks for the entry again, so it expires. */
export function analysesOf(store: Store): Analyses {
  if (!caches.has(store)) {
    store.pipeline.observers.add((_head, written) => {
      if (!written.pendingRecords.has(Erasure.name)) return;
      // A new one, since a view in progress may still add to the old.
      caches.set(store, new Analyses());
      forgetAllWords();
    });
    store.sweeper.every(SWEEP_SECONDS, "passages", () => {
      caches.get(store)?.dropUnused();
      forgetAllWords();
    });
  }
  const analyses = caches.get(store) ?? new Analyses();
  caches.set(store, analyses);
  return analyses;
}

function forgetAllWords(): void {
  forgetWords();
  forgetCountedWords();
}
