import { StateboardError, isTransient } from "./errors.js";
import { badReply, errorFromResponse, unreachable } from "./failures.js";
import { type PreparedRequest, prepare } from "./request.js";
import type { RequestParts } from "./routes.js";
import { type Settings, type TextReply, nameInHeader } from "./settings.js";
import { backoffSeconds, onAbort, pause, startTimer } from "./timing.js";

/** Failures that come before any byte is sent. */
const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|CONNECT_TIMEOUT|bad port/;
/** Failures that mean a wrong URL at first, but later may be a reply that was damaged on its way. */
const WRONG_PROTOCOL = /CERT|SSL|TLS|UNABLE_TO|HPE_/;

type Page = { items?: unknown[]; next?: string | null };

/** Sends requests, and sends them again where that is safe. */
export class Transport {
  readonly #settings: Settings;
  readonly #server: { hasAnswered: boolean };

  constructor(settings: Settings, server = { hasAnswered: false }) {
    this.#settings = settings;
    this.#server = server;
  }

  get settings(): Settings {
    return this.#settings;
  }

  /** Until the server has answered once, a failure to connect more likely means a wrong URL than a restart. */
  get hasAnswered(): boolean {
    return this.#server.hasAnswered;
  }

  withAgent(agent: string): Transport {
    return this.#withHeaders({ "Stateboard-Agent": nameInHeader(agent) });
  }

  withLease(token: string): Transport {
    return this.#withHeaders({ "Stateboard-Lease": token });
  }

  #withHeaders(headers: Record<string, string>): Transport {
    const { settings } = this;
    return new Transport({ ...settings, headers: { ...settings.headers, ...headers } }, this.#server);
  }

  withTimeoutAtMost(seconds: number): Transport {
    const timeoutSeconds = Math.min(seconds, this.settings.timeoutSeconds);
    return new Transport({ ...this.settings, timeoutSeconds }, this.#server);
  }

  /** The reply is read within the attempt, so one that breaks off is asked for again. */
  json(route: string, parts: RequestParts = {}): Promise<unknown> {
    const { fetch, fetchText = fetch } = this.settings;
    return this.#retrying(route, parts, async (request) => {
      const attempt = new AbortController();
      const seconds =
        parts.rawBody === undefined ? this.settings.timeoutSeconds + request.waitSeconds : Infinity;
      const cancels = [
        onAbort(parts.signal, () => attempt.abort()),
        startTimer(seconds, () => attempt.abort(new Error(`no reply in ${seconds} s`))),
      ];
      try {
        return await this.#parse(await this.#fetch(fetchText, request, attempt.signal));
      } finally {
        for (const cancel of cancels) cancel();
      }
    });
  }

  raw(route: string, parts: RequestParts = {}): Promise<Response> {
    return this.#retrying(route, parts, (request) => this.#fetch(this.settings.fetch, request, parts.signal));
  }

  async *list(route: string, parts: RequestParts = {}): AsyncGenerator<unknown, void> {
    let query = parts.query;
    for (;;) {
      const page = (await this.json(route, { ...parts, query })) as Page | null | undefined;
      if (!page?.items || page.next === undefined) {
        const message = `${this.settings.url} did not answer ${route} with a list. Check the URL and the route.`;
        throw new StateboardError("bad_reply", message);
      }
      yield* page.items;
      if (page.next === null) return;
      query = { ...query, cursor: page.next };
    }
  }

  async #fetch<Reply extends TextReply>(
    fetch: (url: string, init: RequestInit) => Promise<Reply>,
    request: PreparedRequest,
    signal: AbortSignal | undefined,
  ): Promise<Reply> {
    const response = await fetch(request.url, { ...request.init(), signal: signal ?? null });
    this.#server.hasAnswered = true;
    if (response.ok || response.status === 304) return response;
    throw await errorFromResponse(this.settings, response);
  }

  async #parse(response: TextReply): Promise<unknown> {
    const text = await response.text();
    if (response.status === 204 || response.status === 304) return undefined;
    try {
      return this.settings.json.parse(text);
    } catch {
      throw badReply(this.settings, response);
    }
  }

  async #retrying<Reply>(
    route: string,
    parts: RequestParts,
    attempt: (request: PreparedRequest) => Promise<Reply>,
  ): Promise<Reply> {
    const request = prepare(this.settings, route, parts);
    let deadline: number | undefined;
    let unsettled = false;
    for (let failures = 0; ; failures += 1) {
      parts.signal?.throwIfAborted();
      try {
        return await attempt(request);
      } catch (cause) {
        parts.signal?.throwIfAborted();
        const error =
          cause instanceof StateboardError ? (cause as StateboardError) : unreachable(this.settings, cause);
        if (!isTransient(error)) throw error as StateboardError;
        const neverSent =
          error.code === "unreachable" &&
          (NEVER_SENT.test(error.message) || (!this.hasAnswered && WRONG_PROTOCOL.test(error.message)));
        unsettled ||= error.problem ? error.problem.outcomeUnknown === true : !neverSent;
        deadline ??= performance.now() + this.settings.retrySeconds * 1000;
        const seconds = (error.retryAfterSeconds ?? 0) + backoffSeconds(failures);
        const mayRetry = request.repeatable && (this.hasAnswered || !neverSent);
        if (!mayRetry || performance.now() + seconds * 1000 > deadline) {
          if (unsettled) error.unsettledKey = request.idempotencyKey;
          throw error;
        }
        await pause(seconds, parts.signal);
      }
    }
  }
}
