import { useEffect } from "preact/hooks";
import type { Stateboard } from "../../client/index.js";
import { pause } from "../../client/timing.js";
import { mayRetry } from "../api/connect.js";
import { tickNow } from "../api/use-load.js";
import { limits } from "../limits.js";

const WAIT_SECONDS = 25;
const PAUSE_SECONDS = 1;

/** Has the page read again as soon as what waits has changed. It only shortens the wait for the next tick. */
export function useArrivals(api: Stateboard, all: true | undefined): void {
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let changedFrom: string | undefined;
    async function wait(): Promise<void> {
      const waitSeconds = changedFrom === undefined ? 0 : WAIT_SECONDS;
      const query = { all, limit: limits.inboxItems, changedFrom, waitSeconds };
      const { digest } = await api.call("GET /v1/attention", { query, signal });
      if (changedFrom !== undefined && digest !== changedFrom) tickNow();
      changedFrom = digest;
    }
    async function follow(): Promise<void> {
      // A browser opens six connections to a host, so a tab in the background holds none.
      while (!signal.aborted && (document.hidden || (await wait().then(() => true, mayRetry))))
        await pause(PAUSE_SECONDS, signal);
    }
    void follow();
    return () => stop.abort();
  }, [all]);
}
