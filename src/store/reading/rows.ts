import type { Revision, StateRecord } from "../../kernel/state/records.js";
import type { RevisionRow } from "../tables.js";

export interface LoadedRecordRow {
  key: string;
  version: number;
  at: number;
  agent: string;
  meta: string | null;
  value: string | null;
}

export function recordFromRow<Meta>({
  key,
  version,
  at,
  agent,
  meta,
  value,
}: LoadedRecordRow): StateRecord<Meta> | undefined {
  return meta === null
    ? undefined
    : { key, version, at, agent, meta: JSON.parse(meta) as Meta, value: value ?? undefined };
}

export function revisionFromRow<Meta>(row: RevisionRow): Revision<Meta> {
  const { kind, key, seq, at, agent } = row;
  return {
    kind,
    key,
    seq,
    at,
    agent,
    ops: row.ops === "" ? [] : row.ops.split(","),
    meta: row.meta === null ? undefined : (JSON.parse(row.meta) as Meta),
    value: row.value ?? undefined,
    added: row.added ?? undefined,
    erased: row.erased_digest !== null,
  };
}
