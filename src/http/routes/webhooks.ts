import { z } from "zod";
import { eventTypes } from "../../kernel/events/events.js";
import { webhookLimits } from "../../kernel/limits.js";
import * as schemas from "../../kernel/schemas.js";
import { listDeliveries, retryDelivery } from "../../services/webhooks/deliveries.js";
import {
  createWebhook,
  createWebhookSchema,
  deleteWebhook,
  getWebhook,
  listWebhooks,
  rotateSecret,
  updateWebhook,
  updateWebhookSchema,
} from "../../services/webhooks/webhooks.js";
import { deliveryStatuses } from "../../store/webhooks/deliveries.js";
import { pageSchema } from "../../views/page.js";
import { pageQuery } from "../query.js";
import { route } from "../route.js";

const WEBHOOK = "/v1/webhooks/:webhookId";
const params = { webhookId: schemas.name };

const example = {
  id: "hook_5d1c7e0b9a3f2c4e61",
  url: "http://localhost:8080/stateboard",
  events: ["approval.requested", "task.*"],
  labels: [],
  enabled: true,
  createdBy: "admin",
  createdAt: "2030-01-31T12:00:00.000Z",
};

const webhookSchema = z
  .object({
    id: z.string(),
    url: z.string(),
    events: z.array(z.string()),
    labels: z.array(z.string()).describe("It hears only of workflows that have all of these."),
    enabled: z.boolean(),
    disabledBy: z.enum(["admin", "receiver"]).optional().describe("A receiver disables it by answering 410."),
    oldSecretExpiresAt: schemas.replyTime.optional().describe("Until then, the previous secret signs too."),
    createdBy: z.string(),
    createdAt: schemas.replyTime,
  })
  .meta({ id: "Webhook", examples: [example] });

const withSecretSchema = webhookSchema
  .extend({ secret: z.string() })
  .meta({ id: "WebhookWithSecret", examples: [{ ...example, secret: "whsec_…" }] });

const deliveryStatus = z.enum(deliveryStatuses).meta({ id: "DeliveryStatus" });

const deliverySchema = z
  .object({
    id: z.string().describe("The `webhook-id` header of every attempt."),
    type: z.enum(eventTypes).meta({ id: "WebhookEventType" }),
    timestamp: schemas.replyTime.describe(
      "Of the commit. With `type` and `data`, it is the body that is sent.",
    ),
    data: z
      .object({ project: z.string(), workflow: z.string(), seq: z.int(), id: z.string().optional() })
      .meta({ id: "WebhookEventData" }),
    status: deliveryStatus,
    attempts: z.int(),
    lastAttemptAt: schemas.replyTime.optional(),
    nextAttemptAt: schemas.replyTime.optional(),
    responseStatus: z.int().optional().describe("The receiver's answer to the last attempt."),
    error: z.string().optional(),
  })
  .meta({
    id: "WebhookDelivery",
    examples: [
      {
        id: "msg_1b9761ff2000007c41d9e0b53a8f627",
        type: "approval.requested",
        timestamp: example.createdAt,
        data: { project: "default", workflow: "wf-001", seq: 7, id: "publish" },
        status: "delivered",
        attempts: 1,
        lastAttemptAt: "2030-01-31T12:00:01.000Z",
        responseStatus: 204,
      },
    ],
  });

export const webhookRoutes = [
  route({
    method: "POST",
    url: "/v1/webhooks",
    operationId: "createWebhook",
    summary: "Create a webhook",
    description:
      "For admins. Each matching event of every later commit is posted to `url` at least once, signed as Standard Webhooks says. " +
      "The secret is shown once. A private address is refused unless `STATEBOARD_WEBHOOK_ALLOW` covers it.",
    body: createWebhookSchema,
    status: 201,
    reply: withSecretSchema,
    handle: (call) => createWebhook(call, call.body),
  }),
  route({
    method: "GET",
    url: "/v1/webhooks",
    operationId: "listWebhooks",
    summary: "List a project's webhooks",
    query: pageQuery,
    reply: pageSchema("WebhookPage", webhookSchema),
    handle: (call) => listWebhooks(call, call.query),
  }),
  route({
    method: "GET",
    url: WEBHOOK,
    operationId: "getWebhook",
    summary: "Read a webhook",
    params,
    reply: webhookSchema,
    handle: (call) => getWebhook(call, call.params.webhookId),
  }),
  route({
    method: "PATCH",
    url: WEBHOOK,
    operationId: "updateWebhook",
    summary: "Change, enable or disable a webhook",
    description:
      "A new `url` also takes the pending deliveries. A disabled webhook is told of no event, then or later.",
    params,
    body: updateWebhookSchema,
    reply: webhookSchema,
    handle: (call) => updateWebhook(call, call.params.webhookId, call.body),
  }),
  route({
    method: "DELETE",
    url: WEBHOOK,
    operationId: "deleteWebhook",
    summary: "Delete a webhook and its deliveries",
    params,
    reply: webhookSchema,
    handle: (call) => deleteWebhook(call, call.params.webhookId),
  }),
  route({
    method: "POST",
    url: `${WEBHOOK}/rotate`,
    operationId: "rotateWebhookSecret",
    summary: "Give a webhook a new secret",
    description:
      "During the overlap, each delivery is signed with both the new secret and the one before it.",
    params,
    body: z
      .strictObject({
        overlapSeconds: schemas
          .integer(0, webhookLimits.overlapSeconds)
          .optional()
          .describe("How long the old secret goes on signing; a day by default."),
      })
      .meta({ id: "RotateWebhookSecretRequest", examples: [{ overlapSeconds: 3600 }] }),
    reply: withSecretSchema,
    handle: (call) => rotateSecret(call, call.params.webhookId, call.body.overlapSeconds),
  }),
  route({
    method: "GET",
    url: `${WEBHOOK}/deliveries`,
    operationId: "listWebhookDeliveries",
    summary: "List a webhook's deliveries, newest first",
    description: "A finished delivery is kept until 7 days after its event.",
    params,
    query: { status: deliveryStatus.optional(), ...pageQuery },
    reply: pageSchema("WebhookDeliveryPage", deliverySchema),
    handle: (call) => listDeliveries(call, call.params.webhookId, call.query),
  }),
  route({
    method: "POST",
    url: `${WEBHOOK}/deliveries/:delivery/retry`,
    operationId: "retryWebhookDelivery",
    summary: "Send a delivery again",
    description: "Whatever its status, it is pending again and due now, under the same id.",
    params: { ...params, delivery: schemas.name },
    reply: deliverySchema,
    errors: ["invalid_transition"],
    handle: (call) => retryDelivery(call, call.params.webhookId, call.params.delivery),
  }),
];
