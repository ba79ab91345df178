import { EventSourceParserStream } from "eventsource-parser/stream";
import { type Api, isPassing } from "./api.js";
import type { AuditEntry } from "./types.js";

const LONGEST_PAUSE_MILLISECONDS = 5000;

export type Connection = "connecting" | "live" | "reconnecting" | "ended";

interface Watcher {
  readonly signal: AbortSignal;
  onEntry(entry: AuditEntry): void;
  onConnection(connection: Connection): void;
}

/**
 * Reports new commits until aborted or refused. It uses `fetch`, since EventSource cannot send a token. After a break
 * it starts from the present: reading the views again costs less than replaying all that was missed.
 */
export async function watch(api: Api, watcher: Watcher): Promise<void> {
  const { signal } = watcher;
  for (let failures = 0; ; failures += 1) {
    try {
      const { body } = await api.fetch("/watch?after=now", { signal });
      watcher.onConnection("live");
      failures = 0;
      const events = body
        ?.pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      for (let event; (event = (await events?.read())?.value);) {
        watcher.onEntry(JSON.parse(event.data) as AuditEntry);
      }
    } catch (error) {
      if (!isPassing(error)) {
        watcher.onConnection("ended");
        return;
      }
    }
    if (signal.aborted) return;
    watcher.onConnection("reconnecting");
    await new Promise((resume) =>
      setTimeout(resume, Math.min(250 * 2 ** failures, LONGEST_PAUSE_MILLISECONDS)),
    );
  }
}
