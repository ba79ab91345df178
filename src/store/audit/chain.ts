import { hash } from "node:crypto";
import { digest } from "../../kernel/digest.js";
import type { AuditRow, RevisionRow } from "../tables.js";

// What these functions hash is the storage format (docs/storage.md): stored logs verify only while it stays.

export type ListedChange = [kind: string, key: string, digest: string];

export function listedChanges(entry: Pick<AuditRow, "changes">): ListedChange[] {
  return JSON.parse(entry.changes) as ListedChange[];
}

/** Salted, so that it tells nothing of an erased value. Null for a revision with no value. */
export function valueDigest(
  row: Pick<RevisionRow, "salt" | "value" | "added" | "erased_digest">,
): string | null {
  const { salt, value, added } = row;
  if (value === null && added === null) return row.erased_digest;
  return digest(`${salt ?? ""}:${value?.length ?? ""}:${added?.length ?? ""}:${value ?? ""}${added ?? ""}`);
}

export function revisionDigest(row: Omit<RevisionRow, "workflow">): string {
  return digest(JSON.stringify([row.at, row.agent, row.ops, row.meta, valueDigest(row)]));
}

export type HashedEntry = Omit<AuditRow, "workflow" | "hash" | "key_id" | "mac">;

/** `previous` is the empty string for entry 1. */
export function entryHash(previous: string, entry: HashedEntry): string {
  const { seq, at, bytes, agent, acted_by, task, correlation_id, context, changes } = entry;
  return hash(
    "sha256",
    JSON.stringify([previous, seq, at, bytes, agent, acted_by, task, correlation_id, context, changes]),
  );
}

/** What an entry's HMAC covers: it binds the hash to one workflow of one project. */
export function signedText(
  { project, id }: { project: string; id: string },
  seq: number,
  entryHashHex: string,
): string {
  return JSON.stringify(["audit", project, id, seq, entryHashHex]);
}
