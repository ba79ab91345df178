import type { ComponentChildren } from "preact";
import type { Loaded, Paged } from "../api/use-load.js";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

interface AwaitProps<Data> {
  readonly loaded: Loaded<Data>;
  readonly children: (data: Data) => ComponentChildren;
}

/** Shows data once it has come, and says so while it has not, or is out of date. */
export function Await<Data>({ loaded: { data, error, reload }, children }: AwaitProps<Data>) {
  return (
    <>
      {error && (
        <p class="notice bad" role="alert">
          {error.message} {data !== undefined && "This may be out of date."}
          <button class="push" onClick={reload}>
            Try again
          </button>
        </p>
      )}
      {data !== undefined
        ? children(data)
        : !error && (
            <p class="loading" role="status">
              Loading…
            </p>
          )}
    </>
  );
}

interface ListingProps<Item> {
  readonly paged: Paged<Item>;
  readonly empty: ComponentChildren;
  readonly children: (items: Item[]) => ComponentChildren;
}

export function Listing<Item>({ paged, empty, children }: ListingProps<Item>) {
  return (
    <>
      <Await loaded={paged}>{(items) => (items.length > 0 ? children(items) : empty)}</Await>
      {paged.more && (
        <button class="more" onClick={paged.more}>
          Show more
        </button>
      )}
    </>
  );
}
