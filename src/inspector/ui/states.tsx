import type { ComponentChildren } from "preact";
import { explain } from "../api/explain.js";
import type { Loaded, Paged } from "../api/use-load.js";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** Why something failed. `children` are the ways on. */
export function Failure({ error, children }: { error: Error; children?: ComponentChildren }) {
  return (
    <p class="notice bad" role="alert">
      {explain(error)} {children}
    </p>
  );
}

/** Says that what the viewer read is out of date. They move on to the present only by their own click. */
export function Changed({ onReview, children }: { onReview: () => void; children?: ComponentChildren }) {
  return (
    <div class="notice warn changed" role="status">
      <strong class="grow">This has changed since you opened it.</strong>
      <button type="button" onClick={onReview}>
        Show it as it is now
      </button>
      {children}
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
        <Failure error={error}>
          {data !== undefined && "What you see may be out of date."}
          <button type="button" class="push" onClick={reload}>
            Try again
          </button>
        </Failure>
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
