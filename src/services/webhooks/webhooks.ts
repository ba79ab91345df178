import { z } from "zod";
import { eventTypes } from "../../kernel/events/events.js";
import { webhookLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import { wantedLabels, labelsSchema } from "../../kernel/workflow/spec-schema.js";
import type { Session } from "../../store/database/index.js";
import { allowLongStatements, takeAdvisoryLock } from "../../store/database/sql.js";
import { randomId } from "../../store/random.js";
import type { WebhookRow } from "../../store/tables.js";
import { notAllowed } from "../../store/webhooks/address-guard.js";
import { awaitCommitsInFlight } from "../../store/webhooks/in-flight.js";
import { newSecret } from "../../store/webhooks/signature.js";
import { type PageRequest, afterKey, pageOf } from "../../views/page.js";
import { type Caller, writeToProject } from "../caller.js";
import { requireProjectAdmin } from "../identity.js";

const CREATION_LOCK = 7411017n;

const eventPatterns = ["*", ...new Set(eventTypes.map((type) => type.replace(/\..*/, ".*"))), ...eventTypes];

function urlProblem(text: string): string | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:\/\//i.test(text)) return "must be a URL that starts with https:// or http://";
  if (url.username !== "" || url.password !== "")
    return "must hold no user name or password; the receiver verifies the signature instead";
  if (url.href.length <= webhookLimits.urlCharacters) return undefined;
  return `must have at most ${webhookLimits.urlCharacters} characters`;
}

const settings = z.strictObject({
  url: schemas.checkedString(urlProblem).describe("Where to post each event."),
  events: z.array(z.enum(eventPatterns)).min(1).max(webhookLimits.eventPatterns),
  labels: labelsSchema.optional(),
});

// The URL is one that a server refuses by default, so that trying the example calls nobody.
const example = { url: "http://localhost:8080/stateboard", events: ["approval.requested", "task.*"] };

export const createWebhookSchema = settings.meta({ id: "CreateWebhookRequest", examples: [example] });

export const updateWebhookSchema = settings
  .partial()
  .extend({ enabled: z.boolean().optional() })
  .meta({ id: "UpdateWebhookRequest", examples: [{ enabled: true }] });

export async function createWebhook(caller: Caller, request: z.infer<typeof createWebhookSchema>) {
  const { store, actor } = caller;
  const project = managedProject(caller);
  const secret = newSecret();
  const row = {
    project,
    id: randomId("hook"),
    url: reachableUrl(caller, request.url),
    events: request.events,
    labels: wantedLabels(request.labels),
    secret: store.keyring.encrypt(secret),
    created_by: actor.agent,
    created_at: store.now(),
  };
  const insert = async (session: Session) => {
    await takeAdvisoryLock(session, CREATION_LOCK);
    if ((await selectWebhooks(session, project).execute()).length >= webhookLimits.perProject) {
      throw new Refusal(
        "too_large",
        `A project has at most ${webhookLimits.perProject} webhooks. Delete one, or let one take more events.`,
      );
    }
    const stored = await session.kysely.insertInto("webhooks").values(row).returningAll().executeTakeFirst();
    return { ...describeWebhook(found(stored)), secret };
  };
  const created = await writeToProject(caller, insert, { replyHoldsSecret: true });
  await awaitCommitsInFlight(store.database);
  return created;
}

export async function listWebhooks(caller: Caller, { cursor, limit }: PageRequest) {
  const rows = await selectWebhooks(caller.store.database, managedProject(caller))
    .where("id", ">", afterKey(cursor) ?? "")
    .orderBy("id")
    .execute();
  return pageOf(rows, limit, (row) => ({ item: describeWebhook(row), position: row.id }));
}

export async function getWebhook(caller: Caller, id: string, session: Session = caller.store.database) {
  const row = await selectWebhooks(session, managedProject(caller)).where("id", "=", id).executeTakeFirst();
  return describeWebhook(found(row));
}

export async function updateWebhook(
  caller: Caller,
  id: string,
  request: z.infer<typeof updateWebhookSchema>,
) {
  const project = managedProject(caller);
  const { url, events, labels, enabled } = request;
  const changes = {
    // So that an empty request is a statement too.
    project,
    url: url === undefined ? undefined : reachableUrl(caller, url),
    events,
    labels: labels && wantedLabels(labels),
    disabled_by: enabled === undefined ? undefined : enabled ? null : "admin",
  };
  const updated = await writeToProject(caller, async (session) =>
    describeWebhook(found(await changeWebhook(session, project, id).set(changes).executeTakeFirst())),
  );
  await awaitCommitsInFlight(caller.store.database);
  return updated;
}

export function rotateSecret(
  caller: Caller,
  id: string,
  overlapSeconds: number = webhookLimits.defaultOverlapSeconds,
) {
  const { keyring, now } = caller.store;
  const project = managedProject(caller);
  const secret = newSecret();
  const until = schemas.secondsAfter(now(), overlapSeconds);
  const rotate = async (session: Session) => {
    const row = await changeWebhook(session, project, id)
      .set((eb) => ({
        secret: keyring.encrypt(secret),
        old_secret: eb.ref("secret"),
        old_secret_until: until,
      }))
      .executeTakeFirst();
    return { ...describeWebhook(found(row)), secret };
  };
  return writeToProject(caller, rotate, { replyHoldsSecret: true });
}

/** Its jobs go when they are next due, and find nothing to send. */
export function deleteWebhook(caller: Caller, id: string) {
  const project = managedProject(caller);
  return writeToProject(caller, async (session) => {
    const { kysely } = session;
    const row = await kysely
      .deleteFrom("webhooks")
      .where((eb) => eb.and({ project, id }))
      .returningAll()
      .executeTakeFirst();
    const deleted = describeWebhook(found(row));
    await allowLongStatements(session);
    await kysely.deleteFrom("webhook_deliveries").where("webhook", "=", id).execute();
    return deleted;
  });
}

function managedProject({ actor }: Caller): string {
  requireProjectAdmin(actor, "manage webhooks");
  return actor.project;
}

/** A name is judged only when it is called: it may not resolve yet, and it may resolve differently then. */
function reachableUrl({ store }: Caller, text: string): string {
  const url = new URL(text);
  if (store.webhooks.guard.refuses(url))
    throw new Refusal("invalid_request", `body.url: ${notAllowed(url.hostname)}`);
  return url.href;
}

function selectWebhooks({ kysely }: Session, project: string) {
  return kysely.selectFrom("webhooks").selectAll().where("project", "=", project);
}

function changeWebhook({ kysely }: Session, project: string, id: string) {
  return kysely
    .updateTable("webhooks")
    .where((eb) => eb.and({ project, id }))
    .returningAll();
}

function found(row: WebhookRow | undefined): WebhookRow {
  if (row) return row;
  throw new Refusal(
    "not_found",
    "No webhook has that id. GET /v1/webhooks lists the ids, which start with hook_.",
  );
}

function describeWebhook(row: WebhookRow) {
  const { id, url, events, labels, created_by: createdBy, old_secret_until: until } = row;
  return {
    id,
    url,
    events,
    labels,
    enabled: row.disabled_by === null,
    disabledBy: (row.disabled_by ?? undefined) as "admin" | "receiver" | undefined,
    oldSecretExpiresAt: until === null ? undefined : schemas.formatTime(until),
    createdBy,
    createdAt: schemas.formatTime(row.created_at),
  };
}
