import { useEffect, useMemo, useReducer, useState } from "preact/hooks";
import { limits } from "../limits.js";
import { type Api, type Query, isPassing } from "./api.js";
import type { Page } from "./types.js";

export interface Loaded<Data> {
  readonly data?: Data | undefined;
  readonly error?: Error | undefined;
  readonly reload: () => void;
}

export interface Paged<Item> extends Loaded<Item[]> {
  /** Absent at the end of the list. */
  readonly more: (() => void) | undefined;
}

/** Runs one load at a time, and then the latest that was asked for: a busy run can neither starve nor flood it. */
class Loader<Data> {
  data: Data | undefined;
  error: Error | undefined;
  private wanted: (() => Promise<Data>) | undefined;
  private running = false;
  private stopped = false;
  private retry: number | undefined;

  constructor(private readonly onChange: () => void) {}

  request(load: () => Promise<Data>): void {
    this.wanted = load;
    if (!this.running) void this.run();
  }

  stop(): void {
    this.stopped = true;
  }

  private async run(): Promise<void> {
    this.running = true;
    for (let load; !this.stopped && (load = this.wanted);) {
      this.wanted = undefined;
      clearTimeout(this.retry);
      await this.attempt(load);
      this.onChange();
    }
    this.running = false;
  }

  private async attempt(load: () => Promise<Data>): Promise<void> {
    try {
      this.data = await load();
      this.error = undefined;
    } catch (error) {
      this.error = error as Error;
      if (!isPassing(error)) this.data = undefined;
      else
        this.retry = window.setTimeout(() => {
          this.request(load);
        }, limits.pollMilliseconds);
    }
  }
}

/** A new `subject` starts empty. A new `revision` keeps the old data on screen until the new has come. */
export function useLoad<Data>(
  subject: string,
  revision: string | number,
  load: () => Promise<Data>,
): Loaded<Data> {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const loader = useMemo(
    () =>
      new Loader<Data>(() => {
        redraw(undefined);
      }),
    [subject],
  );
  const reload = (): void => {
    loader.request(load);
  };
  useEffect(
    () => () => {
      loader.stop();
    },
    [loader],
  );
  useEffect(reload, [loader, revision]);
  return { data: loader.data, error: loader.error, reload };
}

/** Moving through time changes the revision of a subject, not the subject. */
function subjectOf(api: Api, path: string, { at, from, to, before, ...rest }: Query): string {
  return JSON.stringify([api.scope, path, rest]);
}

export function useGet<Reply>(
  api: Api,
  path: string,
  query: Query,
  revision: string | number,
): Loaded<Reply> {
  return useLoad(subjectOf(api, path, query), JSON.stringify([query, revision]), () =>
    api.get<Reply>(path, query),
  );
}

/** The first pages of a list: one, and one more for each call of `more`. */
export function usePages<Item>(api: Api, path: string, query: Query, revision: string | number): Paged<Item> {
  const subject = subjectOf(api, path, query);
  const [asked, setAsked] = useState({ subject, pages: 1 });
  const pages = asked.subject === subject ? asked.pages : 1;
  const { data, ...rest } = useLoad(subject, JSON.stringify([query, revision, pages]), async () => {
    const items: Item[] = [];
    let next: string | null = "";
    for (let count = 0; count < pages && next !== null; count += 1) {
      const page: Page<Item> = await api.get(path, { limit: limits.pageItems, ...query, cursor: next });
      items.push(...page.items);
      next = page.next;
    }
    return { items, next };
  });
  const more = (): void => {
    setAsked({ subject, pages: pages + 1 });
  };
  return { ...rest, data: data?.items, more: data?.next ? more : undefined };
}

/** A number that rises while the page is visible, for what no commit announces: refusals, heartbeats, other runs. */
export function usePulse(milliseconds: number = limits.pollMilliseconds): number {
  const [pulse, setPulse] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => {
      if (!document.hidden) setPulse((count) => count + 1);
    }, milliseconds);
    return () => {
      clearInterval(timer);
    };
  }, [milliseconds]);
  return pulse;
}
