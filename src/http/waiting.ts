import type { FastifyInstance } from "fastify";
import { feedLimits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import { tokenEnded } from "../services/identity.js";
import type { WaitQueue } from "../store/feed/wait-queue.js";
import { Shared } from "../store/feed/shared.js";
import { tokenSubject } from "../store/feed/subject.js";
import type { Stores } from "../store/schemas/stores.js";
import type { Call } from "./call.js";

declare module "fastify" {
  interface FastifyInstance {
    waiting: Waiting;
  }
}

/** An open event stream or long poll. If it ends with a `Refusal` as the reason, the token has stopped working. */
export class Waiter extends AbortController {
  /** Runs about once a second. */
  onTick: (() => void) | undefined;

  constructor(readonly call: Call) {
    super();
  }

  get isStream(): boolean {
    return this.call.request.routeOptions.config.definition?.replyType === "text/event-stream";
  }

  /** Ask before anything is revealed. */
  hasEnded(): boolean {
    const { actor, store } = this.call;
    if ((actor.expiresAt ?? Infinity) <= store.now()) this.refuseToken("has expired");
    const { moved, moving } = store.placements.of(actor.project) ?? {};
    // Its client asks again, in the new place. A stream stays until then, since a 503 would stop a browser for good.
    if (store === store.shared && (moved || (moving && !this.isStream))) this.end();
    return this.signal.aborted;
  }

  refuseToken(tokenProblem: string): void {
    this.abort(tokenEnded(tokenProblem, this.call.actor.signedIn));
  }

  /** With no reason, aborting would build a stack trace. */
  readonly end = (): void => {
    this.abort("ended");
  };
}

/** A server's event streams and long polls: bounded in number, and ended with their token, client or server. */
export class Waiting {
  readonly queues = new Shared<WaitQueue>();
  private readonly waiters = new Set<Waiter>();
  private readonly counts = new Map<string, number>();
  private closing = false;

  get open(): ReadonlySet<Waiter> {
    return this.waiters;
  }

  async admit<Result>(call: Call, work: (waiter: Waiter) => Promise<Result>): Promise<Result> {
    const { actor, reply, store } = call;
    const [project, token] = [`project ${actor.project}`, `token ${actor.tokenId ?? actor.project}`];
    this.requireRoom(this.waiters.size, feedLimits.waitingPerServer, "This server");
    this.requireRoom(this.counts.get(project) ?? 0, feedLimits.waitingPerProject, "This project");
    this.requireRoom(this.counts.get(token) ?? 0, feedLimits.waitingPerToken, "This token");
    call.request.admission?.release();
    const waiter = new Waiter(call);
    const revoked = (): void => {
      waiter.refuseToken("has been revoked");
    };
    const unsubscribe = actor.tokenId && store.shared.feed.subscribe(tokenSubject(actor.tokenId), revoked);
    this.waiters.add(waiter);
    this.count(project, 1);
    this.count(token, 1);
    reply.raw.once("close", waiter.end);
    if (this.closing || reply.raw.destroyed) waiter.end();
    try {
      return await work(waiter);
    } finally {
      if (unsubscribe) unsubscribe();
      reply.raw.off("close", waiter.end);
      this.waiters.delete(waiter);
      this.count(project, -1);
      this.count(token, -1);
    }
  }

  tick(): void {
    for (const waiter of this.waiters) if (!waiter.hasEnded()) waiter.onTick?.();
  }

  close(): void {
    this.closing = true;
    for (const waiter of this.waiters) waiter.end();
  }

  private count(holder: string, change: number): void {
    const count = (this.counts.get(holder) ?? 0) + change;
    if (count === 0) this.counts.delete(holder);
    else this.counts.set(holder, count);
  }

  private requireRoom(count: number, limit: number, holder: string): void {
    if (count < limit) return;
    throw new Refusal(
      "rate_limited",
      `${holder} has ${limit} event streams and long polls open, which is its limit. Close some, or retry shortly.`,
      { retryAfterSeconds: 1 },
    );
  }
}

export function registerWaiting(app: FastifyInstance, stores: Stores): void {
  const waiting = new Waiting();
  app.decorate("waiting", waiting);
  app.addHook("preClose", (done) => {
    waiting.close();
    done();
  });
  app.addHook("onListen", (done) => {
    stores.shared.sweeper.every(1, "waiting requests", () => {
      waiting.tick();
    });
    done();
  });
}
