import type { Logger } from "pino";
import { webhookLimits } from "../../kernel/limits.js";
import { packageVersion } from "../../version.js";
import type { Keyring } from "../audit/keyring.js";
import { Batcher } from "../batcher.js";
import type { Database } from "../database/index.js";
import { type JobHandler, RetryLater } from "../jobs.js";
import type { AddressGuard } from "./address-guard.js";
import {
  type DeliveryKey,
  type DeliveryResult,
  loadDeliveries,
  payloadOf,
  recordResults,
} from "./deliveries.js";
import { GuardedClient } from "./guarded-client.js";
import { signedHeaders } from "./signature.js";

const BATCHES = { inFlight: 1, maxWeight: 1000 };
const GONE = 410;
const ERROR_CHARACTERS = 500;

export const deliveryOutcomes = ["delivered", "retrying", "failed"] as const;
type Outcome = (typeof deliveryOutcomes)[number];

type Loaded = NonNullable<Awaited<ReturnType<typeof loadDeliveries>>[number]>;
type Answer = Pick<DeliveryResult, "response_status" | "error">;

export interface SenderContext {
  readonly database: Database;
  readonly keyring: Keyring;
  readonly log: Logger;
  readonly now: () => number;
}

/** Makes the attempts at deliveries, and records how each went. */
export class WebhookSender {
  readonly observers = new Set<(outcome: Outcome, eventAt: number) => void>();
  private readonly client: GuardedClient;
  private readonly loader: Batcher<DeliveryKey, Loaded | undefined>;
  private readonly recorder: Batcher<DeliveryResult, boolean>;

  constructor(
    private readonly store: SenderContext,
    readonly guard: AddressGuard,
  ) {
    this.client = new GuardedClient(guard);
    this.loader = new Batcher((keys) => loadDeliveries(store.database, keys), BATCHES);
    this.recorder = new Batcher((results) => recordResults(store.database, results), BATCHES);
  }

  readonly deliver: JobHandler<DeliveryKey> = async (_project, key, signal) => {
    const delivery = await this.loader.submit(key);
    if (!delivery) return undefined;
    // Its commit was being written while the webhook was deleted.
    if (delivery.url === null) {
      const deliveries = this.store.database.kysely.deleteFrom("webhook_deliveries");
      await deliveries.where((eb) => eb.and(key)).execute();
    } else if (delivery.disabled_by !== null) {
      await this.record(delivery, "failed", { error: "The webhook is disabled." });
    } else {
      const attempt = { attempts: delivery.attempts + 1, attempted_at: this.store.now() };
      const answer = await this.send(delivery, delivery.url, signal);
      if (answer.response_status === GONE) await this.disable(delivery);
      const wait = answer.response_status === GONE ? undefined : waitAfter(delivery.attempts);
      const outcome = answer.error === null ? "delivered" : wait === undefined ? "failed" : "retrying";
      await this.record(delivery, outcome, { ...attempt, ...answer });
      if (answer.error !== null && wait !== undefined) throw new RetryLater(wait);
    }
    return undefined;
  };

  report(outcome: Outcome, eventAt: number): void {
    for (const observer of this.observers) observer(outcome, eventAt);
  }

  close(): void {
    this.client.close();
  }

  private async send(delivery: Loaded, url: string, signal: AbortSignal): Promise<Answer> {
    const body = JSON.stringify(payloadOf(delivery));
    try {
      const headers = {
        "content-type": "application/json",
        "user-agent": `Stateboard/${packageVersion}`,
        ...signedHeaders(delivery.id, body, this.secretsOf(delivery)),
      };
      const status = await this.client.post(new URL(url), headers, body, signal);
      return { response_status: status, error: problemWith(status) };
    } catch (error) {
      // The server is stopping, which says nothing about the receiver.
      if (signal.aborted) throw new RetryLater(0);
      const { message, code = "The request failed." } = error as NodeJS.ErrnoException;
      // It may quote the receiver's certificate.
      const text = (message || code).slice(0, ERROR_CHARACTERS).toWellFormed();
      return { response_status: null, error: text.replace(/\p{Cc}/gu, " ") };
    }
  }

  private secretsOf({ secret, old_secret: old, old_secret_until: until }: Loaded): string[] {
    const { keyring, now } = this.store;
    const sealed = [secret, now() < (until ?? 0) ? old : null];
    const secrets = sealed.flatMap((each) => (each === null ? [] : (keyring.decrypt(each) ?? [])));
    if (secrets.length > 0) return secrets;
    throw new Error("The secret is encrypted with an audit key that this server lacks. Rotate the secret.");
  }

  private async record(delivery: Loaded, outcome: Outcome, changes: Partial<DeliveryResult>): Promise<void> {
    const { webhook, id, attempts, attempted_at, response_status, error } = delivery;
    const status = outcome === "retrying" ? null : outcome;
    const result = { webhook, id, status, attempts, attempted_at, response_status, error, ...changes };
    if (!(await this.recorder.submit(result))) throw new RetryLater(1);
    this.report(outcome, delivery.at);
  }

  private async disable({ project, webhook, url }: Loaded): Promise<void> {
    const disabled = await this.store.database.kysely
      .updateTable("webhooks")
      .set({ disabled_by: "receiver" })
      // The answer of an address that it no longer has disables nothing.
      .where((eb) => eb.and({ project, id: webhook, url: url ?? "", disabled_by: null }))
      .returning("id")
      .executeTakeFirst();
    if (disabled)
      this.store.log.warn({ project, webhook }, "a webhook was disabled, since its receiver answered 410");
  }
}

/** Undefined after the last attempt. A delivery that is retried by hand after that starts over. */
function waitAfter(earlierAttempts: number): number | undefined {
  const { retrySeconds } = webhookLimits;
  return retrySeconds[earlierAttempts % (retrySeconds.length + 1)];
}

function problemWith(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  const isRedirect = status >= 300 && status < 400;
  return `The receiver answered ${status}.${isRedirect ? " Redirects are not followed: change the webhook's URL." : ""}`;
}
