import type { Caller } from "./caller.js";
import type { Listing } from "./listing.js";
import type { Loose, QueryOf, RequestOptions, Route, Schemas } from "./routes.js";

/** The body of a delivery. */
export type WebhookEvent = Pick<Schemas["WebhookDelivery"], "type" | "timestamp" | "data">;

export class Webhooks {
  readonly #board: Caller<Route>;

  constructor(board: Caller<Route>) {
    this.#board = board;
  }

  /** The reply holds the secret, which is shown only now. */
  create(
    body: Loose<Schemas["CreateWebhookRequest"]>,
    options?: RequestOptions,
  ): Promise<Schemas["WebhookWithSecret"]> {
    return this.#board.call("POST /v1/webhooks", { ...options, body });
  }

  list(): Listing<Schemas["Webhook"]> {
    return this.#board.list("GET /v1/webhooks");
  }

  get(webhookId: string): Promise<Schemas["Webhook"]> {
    return this.#board.call("GET /v1/webhooks/{webhookId}", { params: { webhookId } });
  }

  update(webhookId: string, body: Loose<Schemas["UpdateWebhookRequest"]>): Promise<Schemas["Webhook"]> {
    return this.#board.call("PATCH /v1/webhooks/{webhookId}", { params: { webhookId }, body });
  }

  delete(webhookId: string): Promise<Schemas["Webhook"]> {
    return this.#board.call("DELETE /v1/webhooks/{webhookId}", { params: { webhookId } });
  }

  rotateSecret(
    webhookId: string,
    body: Loose<Schemas["RotateWebhookSecretRequest"]> = {},
  ): Promise<Schemas["WebhookWithSecret"]> {
    return this.#board.call("POST /v1/webhooks/{webhookId}/rotate", { params: { webhookId }, body });
  }

  /** Newest first. */
  deliveries(
    webhookId: string,
    query: QueryOf<"GET /v1/webhooks/{webhookId}/deliveries"> = {},
  ): Listing<Schemas["WebhookDelivery"]> {
    return this.#board.list("GET /v1/webhooks/{webhookId}/deliveries", { params: { webhookId }, query });
  }

  retry(webhookId: string, delivery: string): Promise<Schemas["WebhookDelivery"]> {
    const params = { webhookId, delivery };
    return this.#board.call("POST /v1/webhooks/{webhookId}/deliveries/{delivery}/retry", { params });
  }
}
