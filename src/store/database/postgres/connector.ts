import pg from "pg";
import type { Logger } from "pino";
import { ReadOnlyDatabase, reasonOf } from "../errors.js";
import { enforceAuthentication } from "./authentication.js";
import { type ParameterValues, readParameters } from "./parameters.js";
import { type Route, routesFor } from "./routes.js";
import { prepareSession } from "./session-settings.js";

export interface Failure {
  readonly place: string;
  readonly error: unknown;
}

/** No host took the connection. The cause is the failure that says most. */
export class ConnectFailed extends Error {
  constructor(readonly failures: readonly Failure[]) {
    const telling = failures.find(({ error }) => error instanceof ReadOnlyDatabase) ?? failures[0];
    super(reasonOf(telling?.error), { cause: telling?.error });
  }
}

/** Finds the host that can be written to, and keeps to it for as long as it takes connections. */
export class Connector {
  readonly #values: ParameterValues;
  readonly #hosts: Route[][];
  readonly #log: Logger;
  readonly #opening = new Map<pg.Client, Route>();
  #route: Route;
  #searching: Promise<void> | undefined;
  #warned = false;
  #closed = false;
  /** Runs when another host takes over. */
  onMove: () => void = () => undefined;

  constructor(url: string, log: Logger) {
    const parameters = readParameters(url, process.env);
    if (parameters.unknown.length > 0) {
      log.warn({ parameters: parameters.unknown }, "DATABASE_URL has unknown parameters, which are ignored");
    }
    this.#values = parameters.values;
    this.#hosts = routesFor(parameters, process.env);
    this.#route = this.#hosts.flat()[0] as Route;
    this.#log = log;
  }

  get route(): Route {
    return this.#route;
  }

  /** What makes a pool connect by the route that worked last. */
  get poolConfig(): pg.PoolConfig {
    const current = (): pg.ClientConfig => this.#route.config;
    const values = this.#values;
    return {
      Client: class extends pg.Client {
        constructor() {
          super(current());
          enforceAuthentication(this, values);
          // An error on a client with no listener would end the process.
          this.on("error", () => undefined);
        }
      },
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- The pool awaits it; its types are behind.
      onConnect: prepareSession,
    };
  }

  /** A connection outside the pool, from the first host that will do. Throws `ConnectFailed`. */
  async open(): Promise<pg.Client> {
    const failures: Failure[] = [];
    const first = this.#hosts.findIndex((routes) => routes.includes(this.#route));
    for (const routes of [...this.#hosts.slice(first), ...this.#hosts.slice(0, first)]) {
      let failure: Failure | undefined;
      for (const route of routes) {
        try {
          return await this.#openBy(route);
        } catch (error) {
          // Of two refusals over encryption, the first is of the way that was preferred.
          if (!failure || isWithoutTls(failure.error) || !isAboutEncryption(error))
            failure = { place: route.place, error };
          if (!isAboutEncryption(error)) break;
        }
      }
      if (failure) failures.push(failure);
    }
    throw new ConnectFailed(failures);
  }

  /** Looks for a route that works. Callers at the same time share one search. */
  search(): Promise<void> {
    return (this.#searching ??= this.open()
      .then(hangUp)
      .finally(() => (this.#searching = undefined)));
  }

  get hasChoice(): boolean {
    return this.#hosts.flat().length > 1;
  }

  close(): void {
    this.#closed = true;
    for (const client of this.#opening.keys()) client.connection.stream.destroy();
  }

  async #openBy(route: Route): Promise<pg.Client> {
    if (this.#closed) throw new Error("it has been closed");
    const client = new pg.Client(route.config).on("error", () => undefined);
    enforceAuthentication(client, this.#values);
    this.#opening.set(client, route);
    try {
      await client.connect();
      this.#warnOfSettings(await prepareSession(client));
    } catch (error) {
      hangUp(client);
      throw error;
    } finally {
      this.#opening.delete(client);
    }
    const moved = route.place !== this.#route.place;
    this.#route = route;
    if (moved) {
      this.#log.info({ place: route.place }, "using another database host");
      // A frozen primary that wakes would answer these, and take the server back to old data.
      for (const [other, { place }] of this.#opening)
        if (place !== route.place) other.connection.stream.destroy();
      this.onMove();
    }
    return client;
  }

  #warnOfSettings(settings: string[]): void {
    if (this.#warned || settings.length === 0) return;
    this.#warned = true;
    const fix = settings.map((setting) => `ALTER ROLE CURRENT_USER SET ${setting};`).join(" ");
    this.#log.warn({ fix }, "a pooler may lose settings that Stateboard relies on; set them for its user");
  }
}

export function isWithoutTls(error: unknown): boolean {
  return error instanceof Error && /does not support SSL|error establishing an SSL/.test(error.message);
}

/** Whether the same host might take the connection with TLS turned the other way. */
function isAboutEncryption(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // Class 28 is pg_hba.conf's refusal, and 08P01 is PgBouncer's.
  const { code = "" } = error as NodeJS.ErrnoException;
  return /^(28|08P01)/.test(code) || /SSL|TLS|CERT|CRL|SIGNATURE/.test(`${code} ${error.message}`);
}

/** A silent server never answers a goodbye, so the socket is closed without waiting for it. */
export function hangUp(client: pg.Client): void {
  void client.end();
  client.connection.stream.destroy();
}
