import { useEffect, useMemo, useState } from "preact/hooks";
import type { Api } from "../api/api.js";
import type { Page, Refusal } from "../api/types.js";
import { useLoad, usePulse } from "../api/use-load.js";
import { type Connection, watch } from "../api/watch.js";
import { limits } from "../limits.js";

const CHANGES_THE_PAST = /erase|^spec\.|^grant/;

/** The head of a run, moved on by its commits a few times a second at most. */
export function useLive(api: Api, wanted: boolean) {
  const [position, setPosition] = useState({ seq: 0, epoch: 0 });
  const [connection, setConnection] = useState<Connection>("connecting");
  const latest = useMemo(() => ({ ...position, connections: 0 }), [api]);
  // A browser opens six connections to a host, so streams in background tabs would starve the one in front.
  const isWatching = useVisible() && wanted;
  useEffect(() => {
    if (!isWatching) return undefined;
    const stop = new AbortController();
    let redraw: number | undefined;
    void watch(api, {
      signal: stop.signal,
      onConnection(state) {
        // Anything may have happened during a break.
        if (state === "live" && ++latest.connections > 1) latest.epoch += 1;
        setPosition({ ...latest });
        setConnection(state);
      },
      onEntry({ seq, ops }) {
        latest.seq = seq;
        if (ops?.some(({ op }) => CHANGES_THE_PAST.test(op))) latest.epoch += 1;
        redraw ??= window.setTimeout(() => {
          redraw = undefined;
          setPosition({ ...latest });
        }, limits.redrawMilliseconds);
      },
    });
    return () => {
      stop.abort();
      clearTimeout(redraw);
    };
  }, [api, isWatching]);
  return { seq: position.seq, epoch: position.epoch, connection };
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => {
      setVisible(!document.hidden);
    };
    document.addEventListener("visibilitychange", update);
    return () => {
      document.removeEventListener("visibilitychange", update);
    };
  }, []);
  return visible;
}

/** Refusals take no `seq`, so no event announces them. Each poll reads only the last page again. */
export function useRefusals(api: Api, allowed: boolean): readonly Refusal[] {
  const known = useMemo(() => ({ cursor: "", fullPages: [] as Refusal[] }), [api]);
  const { data = [] } = useLoad(`${api.scope}${String(allowed)}`, usePulse(), async () => {
    while (allowed) {
      const { items, next } = await api.get<Page<Refusal>>("/refusals", { cursor: known.cursor });
      const all = [...known.fullPages, ...items].slice(-limits.refusals);
      if (next === null) return all;
      Object.assign(known, { cursor: next, fullPages: all });
    }
    return [];
  });
  return data;
}
