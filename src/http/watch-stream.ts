import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "../kernel/json/index.js";
import { Refusal } from "../kernel/refusal.js";
import { DatabaseUnavailable } from "../store/database/index.js";
import { workflowSubject } from "../store/feed/subject.js";
import type { Head } from "../store/reading/head.js";
import { type LogPage, logReaderOf } from "../views/watch.js";
import type { Call } from "./call.js";
import { EventStream } from "./event-stream.js";
import type { Waiter } from "./waiting.js";

const RETRY_MS = 1000;

export interface Watch {
  readonly head: Head;
  readonly after: number | "now";
  readonly prefix: string | undefined;
}

const eventsByPage = new WeakMap<LogPage, Buffer>();

function eventsOf(page: LogPage): Buffer {
  // A stored value may hold line breaks between its tokens, and an event's data is one line.
  const events =
    eventsByPage.get(page) ??
    Buffer.from(
      page.entries
        .map((entry) => `id: ${entry.seq}\ndata: ${stringifyJson(entry).replace(/[\r\n]/g, "")}\n\n`)
        .join(""),
    );
  eventsByPage.set(page, events);
  return events;
}

/** Sends a workflow's audit log as events until the request ends, or the reader's membership does. */
export async function streamAudit(call: Call, waiter: Waiter, { head, after, prefix }: Watch): Promise<void> {
  const { store, actor } = call;
  const stream = new EventStream(call, waiter);
  let changes = 0;
  let resume = (): void => undefined;
  const wake = (): void => {
    changes++;
    resume();
  };
  const unsubscribe = store.feed.subscribe(workflowSubject(head), wake);
  waiter.signal.addEventListener("abort", wake);
  try {
    // `now` would mean a later moment on a reconnection, so the client is given an id to resume from.
    await stream.send(Buffer.from(after === "now" ? `id: ${head.seq}\n\n` : ": watching\n\n"));
    let through = after === "now" ? head.seq : after;
    let behind = through < head.seq;
    while (!waiter.hasEnded()) {
      const seen = changes;
      const page = await logReaderOf(store)
        .read(head, { actor, after: through, prefix }, behind)
        .catch(pauseIfUnavailable);
      if (!page) continue;
      // Waiting would skip the commits that take those numbers. A reconnection is told why.
      if (page.isPastHead) break;
      [through, behind] = [page.through, !page.reachesHead];
      await stream.send(eventsOf(page));
      if (!behind && seen === changes) await new Promise<void>((resolve) => (resume = resolve));
    }
  } catch (err) {
    if (!(err instanceof Refusal)) call.request.log.error({ err }, "an event stream failed");
  } finally {
    unsubscribe();
    stream.end();
  }
}

/** A stream outlasts an outage, because a browser that reconnected into a 503 would stop for good. */
async function pauseIfUnavailable(error: unknown): Promise<undefined> {
  if (!(error instanceof DatabaseUnavailable)) throw error;
  return sleep(RETRY_MS, undefined);
}
