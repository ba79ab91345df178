import type { GrantRequest } from "../access/grants.js";
import { awaitsAttention } from "../state/attention.js";
import type { StoredOperation } from "./stored-operations.js";
import { type RecordKind, joinKey, sortable } from "../state/records.js";

export const proposalStatuses = ["pending", "accepted", "rejected", "withdrawn", "expired"] as const;
export type ProposalStatus = (typeof proposalStatuses)[number];

export const lossCauses = ["stale", "lower_priority", "tie", "displaced"] as const;

/** Why a write became a proposal, and the version of the field that beat it. */
export interface Loss {
  readonly cause: (typeof lossCauses)[number];
  readonly path: string;
  readonly version: number;
  readonly updatedBy?: string | undefined;
  readonly priority?: number | undefined;
}

export interface Act {
  readonly agent: string;
  readonly actedBy?: string | undefined;
  readonly seq: number;
  readonly at: number;
}

export type HeldOperation = StoredOperation | GrantRequest;

export interface ProposalMeta {
  readonly status: ProposalStatus;
  readonly created: Act;
  /** Orders the proposals of one commit. */
  readonly position: number;
  readonly priority: number;
  readonly expiresAt?: number | undefined;
  readonly ops: readonly HeldOperation[];
  /** The versions that the author built on. */
  readonly base: readonly (readonly [reference: string, version: number])[];
  readonly lost?: Loss | undefined;
  readonly validation?: (Act & { readonly valid: boolean; readonly code?: string | undefined }) | undefined;
  readonly decision?: (Act & { readonly merged?: true | undefined }) | undefined;
}

export function proposalTopic(status?: ProposalStatus): string {
  return status === undefined ? "proposals" : joinKey("proposals", status);
}

export const Proposal: RecordKind<ProposalMeta> = {
  name: "proposal",
  keep: "both",
  links({ meta: { status, created, position } }) {
    const sort = sortable(created.seq) + sortable(position);
    return [
      { topic: proposalTopic(), sort },
      { topic: proposalTopic(status), sort },
      ...(status === "pending" ? awaitsAttention(Proposal, created.at) : []),
    ];
  },
  dueAt: ({ meta }) => (meta.status === "pending" ? meta.expiresAt : undefined),
};

export type RemarkSubject = "reason" | "validation" | "decision";

export function remarkKey(id: string, subject: RemarkSubject): string {
  return joinKey(Proposal.name, id, subject);
}

export function fieldOperationsOf<Op extends { op: string }>(
  ops: readonly Op[],
): Exclude<Op, GrantRequest>[] {
  return ops.filter((input): input is Exclude<Op, GrantRequest> => input.op !== "grant");
}

export function pathsOf({ ops }: Pick<ProposalMeta, "ops">): string[] {
  return [...new Set(fieldOperationsOf(ops).map(({ path }) => path))];
}
