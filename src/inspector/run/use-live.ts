import { useEffect, useMemo, useState } from "preact/hooks";
import type { Api } from "../api/api.js";
import type { Page, Refusal } from "../api/types.js";
import { useLoad, usePulse } from "../api/use-load.js";
import { type Connection, watch } from "../api/watch.js";
import { limits } from "../limits.js";

const CHANGES_THE_PAST = /erase|^spec\.|^grant/;

/** The head of a run, moved on by its commits a few times a second at most. */
export function useLive(api: Api, from: number | undefined) {
  const [position, setPosition] = useState({ seq: 0, epoch: 0 });
  const [connection, onConnection] = useState<Connection>("connecting");
  useEffect(() => {
    if (from === undefined) return undefined;
    const stop = new AbortController();
    const latest = { ...position };
    let redraw: number | undefined;
    void watch(api, from, {
      signal: stop.signal,
      onConnection,
      onEntry({ seq, ops }) {
        latest.seq = seq;
        if (ops?.some(({ op }) => CHANGES_THE_PAST.test(op))) latest.epoch = seq;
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
  }, [api, from === undefined]);
  return { ...position, connection };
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
