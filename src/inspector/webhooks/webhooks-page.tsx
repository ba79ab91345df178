import type { Schemas } from "../../client/index.js";
import { usePages, useTick } from "../api/use-load.js";
import { pageLink, param } from "../app/route.js";
import { useSession } from "../app/session.js";
import { Action } from "../ui/dialog.js";
import { Choice } from "../ui/forms.js";
import { Agent, Badge, Facts, Status, Time } from "../ui/labels.js";
import { Empty, Listing } from "../ui/states.js";
import { Table } from "../ui/table.js";

type Webhook = Schemas["Webhook"];

const STATUSES = ["pending", "delivered", "failed"] satisfies Schemas["DeliveryStatus"][];

/** The path of a chat service's URL is its secret, so only the host stands on a screen that others may see. */
const hostOf = ({ url }: Webhook): string => new URL(url).host;

export function WebhooksPage() {
  const webhooks = usePages(useSession().api, "GET /v1/webhooks", {}, useTick(), Infinity);
  const empty = (
    <Empty title="No webhooks yet">
      A webhook tells another service when an approval waits or a task is ready. Add one with{" "}
      <code>stateboard webhook create</code>.
    </Empty>
  );
  return (
    <main class="page stack">
      <h1>Webhooks</h1>
      <Listing paged={webhooks} empty={empty}>
        {(items) => {
          const chosen = items.find(({ id }) => id === (param("hook") ?? id));
          return (
            <div class="split">
              <nav class="card choices" aria-label="Webhooks">
                {items.map((item) => (
                  <a href={pageLink("webhooks", { hook: item.id })} aria-current={item === chosen}>
                    <span class="row">
                      <strong>{hostOf(item)}</strong> {!item.enabled && <Badge tone="bad">disabled</Badge>}
                    </span>
                    <small>{item.events.join(", ")}</small>
                  </a>
                ))}
              </nav>
              {chosen ? (
                <Details key={chosen.id} webhook={chosen} reload={webhooks.reload} />
              ) : (
                <Empty title="This webhook has been deleted" />
              )}
            </div>
          );
        }}
      </Listing>
    </main>
  );
}

function Details({ webhook, reload }: { webhook: Webhook; reload: () => void }) {
  const { api } = useSession();
  const { id, events, labels, enabled, disabledBy, createdBy, createdAt } = webhook;
  const status = STATUSES.find((name) => name === param("status"));
  const request = { params: { webhookId: id }, status };
  const deliveries = usePages(api, "GET /v1/webhooks/{webhookId}/deliveries", request, useTick());
  return (
    <div class="stack">
      <div class="row">
        <h2 class="grow">{hostOf(webhook)}</h2>
        <Action
          label="Enable"
          title={`Enable the webhook to ${hostOf(webhook)}`}
          offered={!enabled}
          reload={reload}
          perform={async () => {
            await api.webhooks.update(id, { enabled: true });
            return "The webhook is enabled.";
          }}
        >
          <p>Events from while it was disabled are not sent.</p>
        </Action>
      </div>
      {!enabled && (
        <p class="notice bad">
          {disabledBy === "receiver"
            ? "Disabled, because the receiver said that it is gone."
            : "Disabled by an admin."}
        </p>
      )}
      <Facts
        of={{
          Id: <code>{id}</code>,
          Events: events.join(", "),
          "Only with labels": labels.join(", "),
          Created: (
            <>
              <Agent name={createdBy} /> <Time at={createdAt} />
            </>
          ),
        }}
      />
      <div class="row">
        <h3 class="grow">Deliveries</h3>
        <Choice name="status" label="Status" none="Any status" options={STATUSES} />
      </div>
      <Listing paged={deliveries} empty={<Empty title={`No ${status ?? ""} deliveries`} />}>
        {(items) => (
          <Table label="Deliveries" columns={["Event", "Status", "Attempts", "Last answer", "Action"]}>
            {items.map((delivery) => (
              <Delivery key={delivery.id} {...{ webhook, delivery }} reload={deliveries.reload} />
            ))}
          </Table>
        )}
      </Listing>
    </div>
  );
}

interface DeliveryProps {
  readonly webhook: Webhook;
  readonly delivery: Schemas["WebhookDelivery"];
  readonly reload: () => void;
}

function Delivery({ webhook, delivery, reload }: DeliveryProps) {
  const { api } = useSession();
  const { id, type, data, timestamp, status, attempts, nextAttemptAt, responseStatus, error } = delivery;
  return (
    <tr>
      <td class="nowrap">
        <a class="strong" href={pageLink("open", { type, ...data })}>
          {type}
        </a>
        <div class="muted clip narrow">
          {[data.workflow, data.id].filter(Boolean).join(" · ")} · <Time at={timestamp} />
        </div>
      </td>
      <td>
        <Status of={status} />
      </td>
      <td class="nowrap">
        {attempts}
        {nextAttemptAt && (
          <div class="muted">
            next <Time at={nextAttemptAt} />
          </div>
        )}
      </td>
      <td class="fill">{error ?? responseStatus}</td>
      <td class="nowrap">
        <Action
          label="Send again"
          title={`Send ${type} again`}
          offered={webhook.enabled}
          reload={reload}
          perform={async () => {
            await api.webhooks.retry(webhook.id, id);
            return "It is being sent again.";
          }}
        >
          <p>It goes to {hostOf(webhook)} under the same id, so a receiver that has had it can tell.</p>
        </Action>
      </td>
    </tr>
  );
}
