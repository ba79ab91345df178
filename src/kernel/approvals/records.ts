import { readErasable, erasablePath } from "../fields/erasable.js";
import type { StoredOperation } from "../fields/stored-operations.js";
import type { Json } from "../json/index.js";
import { referencedRecord } from "../references/references.js";
import type { ErrorCode } from "../refusal.js";
import { awaitsAttention } from "../state/attention.js";
import { dependsOn } from "../state/dependents.js";
import { type RecordKind, joinKey } from "../state/records.js";
import type { Records } from "../state/snapshot.js";

export const approvalStatuses = ["pending", "approved", "rejected", "expired", "stale"] as const;
export type ApprovalStatus = (typeof approvalStatuses)[number];

/** An agent, and the token's own agent if that is another. */
export interface Party {
  readonly agent: string;
  readonly actedBy?: string | undefined;
}

export interface Vote extends Party {
  readonly decision: "approve" | "reject";
  readonly seq: number;
  readonly at: number;
}

/** `stale_read` for a moved read; otherwise the refusal that an attached operation met. */
export interface StaleCause {
  readonly code: ErrorCode;
  readonly path?: string | undefined;
}

export interface ApprovalMeta {
  readonly status: ApprovalStatus;
  readonly requester: Party & { readonly admin: boolean };
  readonly approvers: readonly string[];
  readonly quorum: number;
  readonly reads: Readonly<Record<string, number>>;
  readonly ops: readonly StoredOperation[];
  readonly votes: readonly Vote[];
  readonly createdAt: number;
  readonly expiresAt?: number | undefined;
  readonly staleCause?: StaleCause | undefined;
  /** The one effect that it may open, and the one that it has opened. */
  readonly effect?: string | undefined;
  readonly usedBy?: string | undefined;
}

/** An approval that applied its operations or opened an effect is spent. Any other vouches for its versions only while they stand. */
export function canGoStale({ status, ops, usedBy }: ApprovalMeta): boolean {
  return status === "pending" || (status === "approved" && ops.length === 0 && usedBy === undefined);
}

/** Keyed by id. Only one that release 0.1.0 stored has a value: its wording. */
export const Approval: RecordKind<ApprovalMeta> = {
  name: "approval",
  keep: "both",
  links({ meta }) {
    const watched = canGoStale(meta) ? Object.keys(meta.reads).map(referencedRecord) : [];
    return [
      ...watched.map(({ kind, key }) => dependsOn(kind.name, key)),
      ...(meta.status === "pending" ? awaitsAttention(Approval, meta.createdAt, meta.approvers) : []),
    ];
  },
  dueAt: ({ meta }) => (meta.status === "pending" ? meta.expiresAt : undefined),
};

/** Keyed by `joinKey(approval, agent)`. Its value is the reason that the agent gave, or the request's wording. */
export const VoteReason: RecordKind<Record<string, never>> = { name: "approval-reason", keep: "both" };

/** `{title, description?}` has a record of its own, so that a change of status does not store it again. */
export function wordingKey(approval: string): string {
  return joinKey(approval, "");
}

/** The request that an approval carries is a part of the effect, and is erased with it. */
export const carriedPart = (approval: string): string => `approval ${approval}`;

export function carriedRequest(
  state: Records,
  approval: string,
  effect: string,
): Promise<{ request?: Json } | undefined> {
  return readErasable(state, erasablePath("effect", effect), carriedPart(approval));
}
