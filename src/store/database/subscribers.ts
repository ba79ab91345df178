import type { Logger } from "pino";

interface Subscriber {
  readonly channel: string;
  readonly onPayload: (payload: string) => void;
  readonly onReconnect: () => void;
}

/** Who listens on which channel. One that throws disturbs neither the others nor the driver. */
export class Subscribers {
  readonly #all: Subscriber[] = [];
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  add(subscriber: Subscriber): void {
    this.#all.push(subscriber);
  }

  get channels(): Set<string> {
    return new Set(this.#all.map(({ channel }) => channel));
  }

  deliver(channel: string, payload: string): void {
    this.#each(channel, (subscriber) => {
      subscriber.onPayload(payload);
    });
  }

  announceListening(channel: string): void {
    this.#each(channel, (subscriber) => {
      subscriber.onReconnect();
    });
  }

  #each(channel: string, call: (subscriber: Subscriber) => void): void {
    for (const subscriber of this.#all) {
      try {
        if (subscriber.channel === channel) call(subscriber);
      } catch (err) {
        this.#log.error({ err, channel }, "a notification handler failed");
      }
    }
  }
}
