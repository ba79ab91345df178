/** Fetches pages as they are needed. Each loop over it starts from the first. */
export class Listing<Item> implements AsyncIterable<Item> {
  readonly #open: () => AsyncIterator<unknown>;

  constructor(open: () => AsyncIterator<unknown>) {
    this.#open = open;
  }

  [Symbol.asyncIterator](): AsyncIterator<Item> {
    return this.#open() as AsyncIterator<Item>;
  }

  async all(): Promise<Item[]> {
    const items: Item[] = [];
    for await (const item of this) items.push(item);
    return items;
  }
}
