import type { Schemas } from "../../client/index.js";
import type { Query } from "../app/route.js";
import { selectorWords, words } from "../ui/format.js";
import { Facts, Quote, Section } from "../ui/labels.js";
import { Value, whyNoValue } from "../ui/value.js";
import { Card, Decision, Expiry, RunLink, WaitsFor } from "./card.js";
import { YesOrNo } from "./decision-form.js";
import { FieldChanges, fieldAt } from "./field-change.js";
import { comparedVersions, useOpened } from "./item.js";

type Approval = Schemas["Approval"];

const ARTIFACT = "artifact:";

export function ApprovalCard({ approval }: { approval: Approval }) {
  const { api, shown, mine } = useOpened();
  const { id, status, approvers, quorum, decisions, ops, effect, current } = approval;
  const isPending = status === "pending";
  async function decide(agreed: boolean, reason: string | undefined): Promise<string> {
    const { status } = await api.call("POST W/approvals/{approval}/decision", {
      params: { approval: id },
      body: {
        ...(agreed ? { decision: "approve", reads: comparedVersions(shown) } : { decision: "reject" }),
        reason,
        ifCreatedAt: approval.createdAt,
      },
    });
    if (status === "pending") return "Recorded. It needs more approvals.";
    return status === "stale" ? "It could not take effect." : `The request is ${status}.`;
  }
  return (
    <Card>
      <Quote text={approval.description} />
      <Facts
        of={{
          Approvers: selectorWords(approvers),
          Given: isPending && quorum > 1 && `${decisions.length} of ${quorum} approvals`,
          Expires: isPending && <Expiry at={approval.expiresAt} />,
          "Used by": approval.usedBy && <code>{approval.usedBy}</code>,
        }}
      />
      {effect && (
        <Section title="The action that it allows, once">
          <code class="strong">{effect.id}</code>
          <Value of={effect.request} absent={whyNoValue(effect, "It has no details")} />
        </Section>
      )}
      {ops.length > 0 && (
        <Section title={isPending ? "What approving does" : "What was asked for"}>
          <FieldChanges ops={ops} current={isPending ? current : undefined} />
        </Section>
      )}
      <Reads approval={approval} />
      {approval.withheld && <p class="notice warn">It also covers something that you may not read.</p>}
      {decisions.map(({ decision, ...vote }) => (
        <Decision {...vote} verb={decision === "approve" ? "approved" : "rejected"} />
      ))}
      {status === "expired" && (
        <p class="notice plain">It expired, or its workflow ended, before it was decided.</p>
      )}
      {status === "stale" && <p class="notice warn">It no longer counts: {whyStale(approval)}.</p>}
      {isPending &&
        (mine ? (
          <YesOrNo yes="Approve" no="Reject" decide={decide} />
        ) : (
          <WaitsFor selectors={stillAsked(approval)} />
        ))}
    </Card>
  );
}

function stillAsked({ approvers, decisions, requester }: Approval): string[] {
  return approvers.filter((name) => name !== requester && !decisions.some(({ agent }) => agent === name));
}

function whyStale({ staleBecause }: Approval): string {
  const { code = "stale_read", path = "something that it covers" } = staleBecause ?? {};
  return code === "stale_read" || code === "version_conflict"
    ? `${path} has changed since it was requested`
    : `its change to ${path} could not be made (${words(code)})`;
}

/** The exact versions that it vouches for. While it is pending they are the present ones. */
function Reads({ approval: { reads, current, status } }: { approval: Approval }) {
  if (Object.keys(reads).length === 0) return null;
  return (
    <Section title="The versions that it is about">
      {Object.entries(reads).map(([path, version]) => {
        const field = status === "pending" ? fieldAt(current, path) : undefined;
        const name = path.startsWith(ARTIFACT) ? path.slice(ARTIFACT.length) : undefined;
        const to: Query = name
          ? { tab: "artifacts", artifact: name, version }
          : { tab: "state", field: path, at: version };
        return (
          <>
            <p>
              <code class="strong">{name ?? path}</code>{" "}
              {version === 0 ? "does not exist" : <RunLink to={to}>{`open version ${version}`}</RunLink>}
            </p>
            {field && version > 0 && <Value of={field.value} absent="Too large to show here" />}
          </>
        );
      })}
    </Section>
  );
}
