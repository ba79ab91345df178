import dns, { type LookupAddress } from "node:dns";
import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { webhookLimits } from "../../kernel/limits.js";
import { type AddressGuard, notAllowed } from "./address-guard.js";

/** Below the 5 seconds after which many servers close an idle connection. */
const IDLE_MS = 4000;

/** Posts only to addresses that the guard allows, and follows no redirect. */
export class GuardedClient {
  private readonly lookups = new Map<string, Promise<LookupAddress[]>>();
  private readonly agents: Record<"http" | "https", http.Agent>;

  constructor(private readonly guard: AddressGuard) {
    const options = { keepAlive: true, timeout: IDLE_MS, lookup: this.lookup };
    this.agents = { http: new http.Agent(options), https: new https.Agent(options) };
  }

  /** Gives the reply's status. */
  post(url: URL, headers: http.OutgoingHttpHeaders, body: string, signal: AbortSignal): Promise<number> {
    return new Promise((resolve, reject) => {
      // An address in the URL is never looked up.
      if (this.guard.refuses(url)) throw new Error(notAllowed(url.hostname));
      const agent = url.protocol === "https:" ? this.agents.https : this.agents.http;
      const request = http.request(url, { method: "POST", headers, agent, signal });
      const { timeoutSeconds, replyBytes } = webhookLimits;
      const timer = setTimeout(
        () => request.destroy(new Error(`No reply came within ${timeoutSeconds} seconds.`)),
        timeoutSeconds * 1000,
      );
      let status: number | undefined;
      let failure = new Error("The connection closed with no reply.");
      request.on("response", (response) => {
        status = response.statusCode;
        let bytes = 0;
        response.on("data", ({ length }: Buffer) => (bytes += length) > replyBytes && request.destroy());
      });
      request.on("error", (error) => (failure = error));
      request.on("close", () => {
        clearTimeout(timer);
        if (status === undefined) reject(failure);
        else resolve(status);
      });
      request.end(body);
    });
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }

  /** The socket connects to the very addresses that were judged, so a name cannot change in between. */
  private readonly lookup: LookupFunction = (host, { all }, done) => {
    this.resolve(host).then(
      (found) => {
        const allowed = found.filter(({ address }) => this.guard.allows(host, address));
        if (!allowed[0]) done(new Error(notAllowed(host)), "");
        else done(null, all ? allowed : allowed[0].address, allowed[0].family);
      },
      (error: unknown) => done(error as Error, ""),
    );
  };

  /** One lookup at a time for a name, since each holds one of Node's few threads. */
  private resolve(host: string): Promise<LookupAddress[]> {
    const found =
      this.lookups.get(host) ??
      dns.promises.lookup(host, { all: true }).finally(() => this.lookups.delete(host));
    this.lookups.set(host, found);
    return found;
  }
}
