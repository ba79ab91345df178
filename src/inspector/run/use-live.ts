import { useEffect, useMemo, useState } from "preact/hooks";
import type { Schemas, Workflow } from "../../client/index.js";
import { backoffSeconds, pause } from "../../client/timing.js";
import type { Transport } from "../../client/transport.js";
import { watchOnce } from "../../client/watch.js";
import { mayRetry } from "../api/connect.js";
import { type Loaded, useLoad, useTick } from "../api/use-load.js";
import { limits } from "../limits.js";

const CHANGES_THE_PAST = /erase|^spec\.|^grant/;

export type Connection = "connecting" | "live" | "reconnecting" | "ended";

/** Changes as a run commits, a few times a second at most. It follows the run once its `createdAt` is known. */
export function useLive(transport: Transport, id: string, createdAt: string | undefined) {
  const [position, setPosition] = useState({ seq: 0, epoch: 0 });
  const [connection, setConnection] = useState<Connection>("connecting");
  const latest = useMemo(() => ({ ...position, connections: 0 }), []);
  // A browser opens six connections to a host, so streams in background tabs would starve the one in front.
  const isWatching = useVisible() && createdAt !== undefined;
  useEffect(() => {
    if (!isWatching) return undefined;
    const stop = new AbortController();
    const { signal } = stop;
    let redraw: number | undefined;
    let failures = 0;
    const onOpen = (): void => {
      failures = 0;
      // Anything may have happened during a break.
      if (++latest.connections > 1) latest.epoch += 1;
      setPosition({ ...latest });
      setConnection("live");
    };
    async function readStream(): Promise<void> {
      // From the present after a break too: reading the views again costs less than replaying all that was missed.
      for await (const { seq, ops } of watchOnce(transport, id, { after: "now", signal }, onOpen)) {
        latest.seq = seq;
        if (ops?.some(({ op }) => CHANGES_THE_PAST.test(op))) latest.epoch += 1;
        redraw ??= window.setTimeout(() => {
          redraw = undefined;
          setPosition({ ...latest });
        }, limits.redrawMilliseconds);
      }
    }
    async function follow(): Promise<void> {
      const reconnects = await readStream().then(() => true, mayRetry);
      if (signal.aborted) return;
      setConnection(reconnects ? "reconnecting" : "ended");
      if (reconnects) void pause(backoffSeconds(failures++, 0.25), signal).then(follow);
    }
    void follow();
    return () => {
      stop.abort();
      clearTimeout(redraw);
    };
  }, [isWatching, createdAt]);
  return { seq: position.seq, epoch: position.epoch, connection };
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}

/** Refusals take no `seq`, so no event announces them. Each poll reads only the last page again. */
export function useRefusals(api: Workflow, allowed: boolean, epoch: number): Loaded<Schemas["Refusal"][]> {
  const known = useMemo(() => ({ cursor: undefined, fullPages: [] as Schemas["Refusal"][] }), [epoch]);
  return useLoad(String(allowed), `${useTick()} ${epoch}`, async () => {
    while (allowed) {
      const { items, next } = await api.call("GET W/refusals", { query: { cursor: known.cursor } });
      const all = [...known.fullPages, ...items].slice(-limits.refusals);
      if (next === null) return all;
      Object.assign(known, { cursor: next, fullPages: all });
    }
    return [];
  });
}
