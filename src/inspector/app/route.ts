import { useLayoutEffect, useState } from "preact/hooks";

export type Query = Readonly<Record<string, string | number | undefined>>;

/** All that is on screen is in the fragment, so a link shares it and the server never sees it. */
let current = new URL("route:/");
let redraw = (): void => undefined;
let pendingWrite: number | undefined;

/** What the side panel can show. It shows one at a time. */
export const NO_SELECTION = {
  commit: undefined,
  task: undefined,
  field: undefined,
  effect: undefined,
  refusal: undefined,
};

function read(): void {
  clearTimeout(pendingWrite);
  current = new URL(`route:/${location.hash.replace(/^#\/*/, "").replaceAll("#", "%23")}`);
  redraw();
}

/** For the root component, which redraws all others. `beforeRead` may clean the address first. */
export function useRouter(beforeRead: () => void): void {
  const [, setAddress] = useState(() => (read(), current.href));
  // A plain effect waits for the first paint, and would miss an address that changes before it.
  useLayoutEffect(() => {
    redraw = () => {
      setAddress(current.href);
    };
    addEventListener("hashchange", () => {
      beforeRead();
      read();
    });
  }, []);
}

export function page(): string {
  return current.pathname.slice(1);
}

export function param(name: string): string | undefined {
  return current.searchParams.get(name) || undefined;
}

export function seqParam(name: string): number | undefined {
  const text = param(name) ?? "";
  return /^[1-9]\d{0,14}$/.test(text) ? Number(text) : undefined;
}

/** The agent whose view of a run is on screen, if not the viewer's own. */
export function viewedAs(): string | undefined {
  return page() === "run" ? param("as") : undefined;
}

export function pageLink(name: string, query: Query = {}): string {
  const search = new URLSearchParams();
  for (const [key, value = ""] of Object.entries<Query[string]>({ project: param("project"), ...query }))
    if (value !== "") search.set(key, String(value));
  return search.size > 0 ? `#/${name}?${String(search)}` : `#/${name}`;
}

export function runLink(id: string, query: Query = {}): string {
  return pageLink("run", { id, ...query });
}

/** This page, with some parameters changed. */
export function link(changes: Query): string {
  return pageLink(page(), { ...Object.fromEntries(current.searchParams), ...changes });
}

export function selectLink(selection: Query): string {
  return link({ ...NO_SELECTION, ...selection });
}

export function navigate(href: string): void {
  location.hash = href;
}

/** Changes parameters without a history entry. Browsers limit how often the address may change, so that waits. */
export function setParams(changes: Query): void {
  const href = link(changes);
  current = new URL(`route:${href.slice(1)}`);
  redraw();
  clearTimeout(pendingWrite);
  pendingWrite = window.setTimeout(() => {
    history.replaceState(null, "", href);
  }, 100);
}
