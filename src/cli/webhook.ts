import { Command, Option } from "commander";
import type { Schemas } from "../client/index.js";
import { type ClientFlags, clientCommand, connect, repeated, wholeNumber } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { note, print, printJson, printList, shortTime } from "./output.js";

interface Flags extends ClientFlags {
  readonly event?: Schemas["CreateWebhookRequest"]["events"];
  readonly label?: string[];
  readonly to?: string;
  readonly overlapSeconds?: number;
  readonly status?: Schemas["DeliveryStatus"];
  readonly failed?: boolean;
}

const EVENT_HELP = "a type such as task.ready, or 'task.*', or '*'; may be repeated";
const LABEL_HELP = "only workflows with this label; may be repeated";

function onWebhook(name: string, description: string): Command {
  return clientCommand(name, description).argument("<id>", "the webhook's id, from `webhook list`");
}

function printSecret(flags: Flags, webhook: Schemas["WebhookWithSecret"]): Promise<void> {
  if (flags.json) return printJson(webhook);
  note(`The secret of the webhook ${webhook.id}. It is shown only now.`);
  return print(webhook.secret);
}

function printDone(flags: Flags, done: string, webhook: Schemas["Webhook"]): Promise<void> {
  return flags.json ? printJson(webhook) : print(`${done} ${webhook.id}, for ${webhook.url}.`);
}

async function retry(id: string, delivery: string | undefined, flags: Flags): Promise<void> {
  if ((delivery === undefined) !== (flags.failed === true))
    throw new Failure(EXIT.usage, "Give either a delivery's id or --failed.");
  const { webhooks } = connect(flags);
  const items = [];
  for await (const each of delivery ? [{ id: delivery }] : webhooks.deliveries(id, { status: "failed" }))
    items.push(await webhooks.retry(id, each.id));
  await (flags.json ? printJson({ items }) : print(`Deliveries to be sent again: ${items.length}.`));
}

export function webhookCommand(): Command {
  const commands = [
    clientCommand("create", "post events to a URL, and print the secret that signs them")
      .argument("<receiver>", "the URL to post to")
      .requiredOption("--event <type>", EVENT_HELP, repeated)
      .option("--label <label>", LABEL_HELP, repeated)
      .action(async (url: string, flags: Flags) => {
        const { event: events = [], label: labels } = flags;
        await printSecret(flags, await connect(flags).webhooks.create({ url, events, labels }));
      }),
    clientCommand("list", "list the webhooks").action((flags: Flags) =>
      printList(
        flags,
        connect(flags).webhooks.list(),
        {
          ID: ({ id }) => id,
          STATUS: ({ disabledBy }) => (disabledBy ? `disabled by ${disabledBy}` : "enabled"),
          EVENTS: ({ events }) => events.join(","),
          LABELS: ({ labels }) => labels.join(","),
          URL: ({ url }) => url,
        },
        "There are no webhooks.",
      ),
    ),
    onWebhook("update", "replace a webhook's URL, events or labels")
      .option("--to <url>", "the URL to post to")
      .option("--event <type>", EVENT_HELP, repeated)
      .option("--label <label>", LABEL_HELP, repeated)
      .action(async (id: string, flags: Flags) => {
        const { to: url, event: events, label: labels } = flags;
        if ((url ?? events ?? labels) === undefined)
          throw new Failure(EXIT.usage, "Give --to, --event or --label.");
        await printDone(flags, "Updated", await connect(flags).webhooks.update(id, { url, events, labels }));
      }),
    onWebhook("enable", "post events again, from now on").action(async (id: string, flags: Flags) =>
      printDone(flags, "Enabled", await connect(flags).webhooks.update(id, { enabled: true })),
    ),
    onWebhook("disable", "stop posting events").action(async (id: string, flags: Flags) =>
      printDone(flags, "Disabled", await connect(flags).webhooks.update(id, { enabled: false })),
    ),
    onWebhook("delete", "delete a webhook and its deliveries").action(async (id: string, flags: Flags) =>
      printDone(flags, "Deleted", await connect(flags).webhooks.delete(id)),
    ),
    onWebhook("rotate", "give a webhook a new secret, and print it")
      .option(
        "--overlap-seconds <number>",
        "how long the old secret signs too; a day by default",
        wholeNumber,
      )
      .action(async (id: string, flags: Flags) => {
        const { overlapSeconds } = flags;
        await printSecret(flags, await connect(flags).webhooks.rotateSecret(id, { overlapSeconds }));
      }),
    onWebhook("deliveries", "list a webhook's deliveries, newest first")
      .addOption(new Option("--status <status>", "only these").choices(["pending", "delivered", "failed"]))
      .action((id: string, flags: Flags) =>
        printList(
          flags,
          connect(flags).webhooks.deliveries(id, { status: flags.status }),
          {
            ID: (delivery) => delivery.id,
            TIME: ({ timestamp }) => shortTime(timestamp),
            TYPE: ({ type }) => type,
            WORKFLOW: ({ data }) => data.workflow,
            SUBJECT: ({ data }) => data.id,
            STATUS: ({ status }) => status,
            ATTEMPTS: ({ attempts }) => attempts,
            ERROR: ({ error }) => error,
          },
          "There are no such deliveries.",
        ),
      ),
    onWebhook("retry", "send a delivery again")
      .argument("[delivery]", "its id, from `webhook deliveries`")
      .option("--failed", "send every failed delivery again")
      .action(retry),
  ];
  const webhook = new Command("webhook")
    .alias("webhooks")
    .description("manage webhooks and their deliveries");
  for (const command of commands) webhook.addCommand(command);
  return webhook;
}
