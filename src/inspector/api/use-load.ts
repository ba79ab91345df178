import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type {
  ItemOf,
  QueryOf,
  ReplyOf,
  RequestParts,
  Route,
  Stateboard,
  Workflow,
  WorkflowRoute,
} from "../../client/index.js";
import { limits } from "../limits.js";
import { Loader, type Outcome } from "./loader.js";

export interface Loaded<Data> extends Outcome<Data> {
  /** Asks again, also after a refusal. */
  readonly reload: () => void;
}

export interface Paged<Item> extends Loaded<Item[]> {
  /** Absent at the end of the list. */
  readonly more: (() => void) | undefined;
}

/** A new `key` starts empty. A new `revision` keeps the old data on screen until the new has come. */
export function useLoad<Data>(
  key: string,
  revision: string | number,
  load: () => Promise<Data>,
): Loaded<Data> {
  const [, redraw] = useState<object>();
  const loader = useMemo(() => new Loader<Data>(() => redraw({})), []);
  useLayoutEffect(() => loader.refresh({ key, load }), [key, revision]);
  useLayoutEffect(() => () => loader.stop(), []);
  return { ...loader.outcomeOf(key), reload: loader.reload };
}

type ClientFor<Name> = Name extends Route ? Stateboard : Workflow;
/** The route's query, and the parameters of its path. */
type Request<Name> = ([QueryOf<Name>] extends [never] ? unknown : QueryOf<Name>) &
  Pick<RequestParts, "params">;

function keyOf(api: Stateboard | Workflow, route: string, request: object): string {
  return JSON.stringify(["id" in api && api.id, route, request]);
}

/** `api` must stand for the same viewer for as long as the component lives. */
export function useGet<Name extends Route | WorkflowRoute>(
  api: ClientFor<Name>,
  route: Name,
  request: Request<Name>,
  revision: string | number,
): Loaded<ReplyOf<Name>> {
  const { params, ...query } = request;
  const load = () => api.send(route, { params, query }) as Promise<ReplyOf<Name>>;
  return useLoad(keyOf(api, route, request), revision, load);
}

/** The first pages of a list, and one more for each call of `more`. `Infinity` loads all. */
export function usePages<Name extends Route | WorkflowRoute>(
  api: ClientFor<Name>,
  route: Name,
  request: Request<Name>,
  revision: string | number,
  firstPages = 1,
): Paged<ItemOf<Name>> {
  const { params, ...query } = request;
  const key = keyOf(api, route, request);
  const [asked, setAsked] = useState({ key, pages: firstPages });
  const pages = asked.key === key ? asked.pages : firstPages;
  const { data, ...rest } = useLoad(key, `${revision} ${pages}`, async () => {
    const items: ItemOf<Name>[] = [];
    let next: string | null | undefined;
    for (let count = 0; count < pages && next !== null; count += 1) {
      const parts = { params, query: { limit: limits.pageItems, ...query, cursor: next } };
      const page = (await api.send(route, parts)) as { items: typeof items; next: string | null };
      items.push(...page.items);
      next = page.next;
    }
    return { items, next };
  });
  const more = (): void => {
    setAsked({ key, pages: pages + 1 });
  };
  return { ...rest, data: data?.items, more: data?.next ? more : undefined };
}

const tickers = new Set<() => void>();

/** Reads again at once all that is polled, such as a list and its count after a decision. */
export function tickNow(): void {
  for (const tick of tickers) tick();
}

/** A number that rises while the page is visible, for what no commit announces: refusals, heartbeats, other runs. */
export function useTick(milliseconds: number = limits.pollMilliseconds): number {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const rise = (): void => {
      if (!document.hidden) setTick((count) => count + 1);
    };
    const timer = setInterval(rise, milliseconds);
    tickers.add(rise);
    return () => {
      tickers.delete(rise);
      clearInterval(timer);
    };
  }, [milliseconds]);
  return tick;
}
