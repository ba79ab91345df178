import type { Access } from "../access/access.js";
import { Lease } from "../access/lease.js";
import type { Draft } from "../commit/draft.js";
import { Refusal, quote } from "../refusal.js";
import type { BoundSelectors } from "../workflow/field-rules.js";
import { type ArtifactMeta, artifactReference } from "./records.js";
import type { ArtifactRight } from "./rules.js";

const ANY_MEMBER: BoundSelectors = { selectors: ["*"], bindings: {} };

function selectorsFor(access: Access, right: ArtifactRight, name: string): BoundSelectors {
  return access.spec.artifacts.selectorsFor(right, name) ?? ANY_MEMBER;
}

async function requireRight(access: Access, right: ArtifactRight, name: string) {
  const allowed = selectorsFor(access, right, name);
  const admission = await access.admission(allowed);
  if (!admission) throw access.denied(right, artifactReference(name), allowed);
  return admission;
}

export async function canReadArtifact(access: Access, name: string): Promise<boolean> {
  return (await access.admission(selectorsFor(access, "read", name))) !== undefined;
}

export async function requireReadArtifact(access: Access, name: string): Promise<void> {
  await requireRight(access, "read", name);
}

export async function requireChange(draft: Draft, right: "write" | "validate", name: string): Promise<void> {
  const { asHolderOf } = await requireRight(draft.access, right, name);
  if (asHolderOf === undefined || asHolderOf === draft.lease?.task) return;
  throw new Refusal(
    "lease_required",
    `The artifact ${quote(name)} is open to you only as the holder of task ${quote(asHolderOf)}. ` +
      "Send that claim's token in the Stateboard-Lease header.",
    { path: artifactReference(name) },
  );
}

/** Where no rule says who writes, an artifact belongs to whoever began it. */
export async function requireMayAddVersion(
  draft: Draft,
  name: string,
  artifact: ArtifactMeta,
): Promise<void> {
  const { agent, isCoordinator, spec } = draft.access;
  if (isCoordinator || agent === artifact.firstProducer || spec.artifacts.selectorsFor("write", name)) return;
  if (artifact.task !== undefined && (await draft.before.get(Lease, artifact.task))?.meta.holder === agent)
    return;
  throw new Refusal(
    "forbidden",
    `Only its first producer, the holder of its task or a coordinator may add a version to the artifact ${quote(name)}. ` +
      "Store yours under another name.",
    { path: artifactReference(name) },
  );
}
