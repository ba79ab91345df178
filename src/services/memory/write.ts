import type { Actor } from "../../kernel/access/actor.js";
import { requireWritable } from "../../kernel/access/memory-scopes.js";
import type { Json } from "../../kernel/json/index.js";
import { describeBytes, memoryLimits } from "../../kernel/limits.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import { secondsAfter } from "../../kernel/schemas.js";
import { type VersionCondition, versionHolds } from "../../kernel/state/versions.js";
import { encodeValue } from "../../kernel/values.js";
import type { Session } from "../../store/database/index.js";
import { embeddingsOf, requireDimensions } from "../../store/memories/embeddings.js";
import { removeMemories } from "../../store/memories/forget.js";
import {
  type MemoryRow,
  type NewMemory,
  addMemories,
  findMemory,
  isLive,
  memoriesByKey,
} from "../../store/memories/rows.js";
import { dropScopeIfEmpty, lockScope } from "../../store/memories/scopes.js";
import { randomId } from "../../store/random.js";
import { indexText } from "../../views/search/terms.js";
import type { Correction, Entry } from "./inputs.js";

/** A transaction of an actor to whom the scope is open. */
export interface Writer {
  readonly session: Session;
  readonly actor: Actor;
  readonly now: number;
}

export interface Source {
  readonly pk: number;
  readonly workflow: string;
  readonly path: string;
  readonly version: number;
}

/** All that a write replies, since a reply is stored under its idempotency key and would outlast forgetting. */
export interface Written {
  readonly id: string;
  readonly version: number;
}

export type Remembered = Entry & VersionCondition & { readonly source?: Source };

/** Stores every entry or none. One whose key is taken replaces that memory whole, as its next version. */
export async function remember(
  writer: Writer,
  name: string,
  entries: readonly Remembered[],
): Promise<Written[]> {
  const { session, actor, now } = writer;
  requireWritable(actor, name);
  const keys = entries.flatMap(({ key }) => key ?? []);
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated !== undefined) {
    throw new Refusal("invalid_request", `The key ${quote(repeated)} is given twice. Keep one of the two.`);
  }
  const indexed = entries.map((entry) => [entry, encodeText(entry.text), indexText(entry.text)] as const);
  const pk = await lockScope(session, { project: actor.project, name });
  const replaced = await memoriesByKey(session, pk, keys);
  const memories = indexed.map(([entry, text, index]): NewMemory => {
    const { key = null, data, tags = [], embedding, ttlSeconds, source } = entry;
    const current = replaced.find((row) => row.key === key && isLive(row, now));
    const what = key === null ? "A memory without a key" : `The memory with the key ${quote(key)}`;
    requireVersion(entry, current, what);
    const columns = {
      pk: current?.pk,
      id: current?.id ?? randomId("mem"),
      version: (current?.version ?? 0) + 1,
      key,
      text,
      tags,
      data: data === undefined ? null : encodeData(data),
      created_at: current?.created_at ?? now,
      created_by: current?.created_by ?? actor.agent,
      updated_at: now,
      updated_by: actor.agent,
      expires_at: expiry(now, ttlSeconds ?? null),
      source_pk: source?.pk ?? null,
      source_workflow: source?.workflow ?? null,
      source_path: source?.path ?? null,
      source_version: source?.version ?? null,
    };
    return { columns, ...index, embedding };
  });
  await replace(writer, { pk, name }, replaced, memories);
  return memories.map(({ columns: { id, version } }) => ({ id, version }));
}

export async function rememberOne(writer: Writer, scope: string, entry: Remembered): Promise<Written> {
  const [written] = await remember(writer, scope, [entry]);
  if (!written) throw new Error("One entry gave no memory");
  return written;
}

/** Changes what the correction names, and keeps the rest, the source included. */
export async function correct(
  writer: Writer,
  id: string,
  correction: Correction & VersionCondition & { scope?: string | undefined },
): Promise<Written> {
  const { session, actor, now } = writer;
  const current = await lockMemory(writer, id, correction);
  const { scope = current.scope_name, key = current.key, data, tags = current.tags, ttlSeconds } = correction;
  if (scope !== current.scope_name || key !== current.key) {
    throw new Refusal(
      "invalid_request",
      "A memory keeps its scope and key. To move it, store a new one and delete this one.",
    );
  }
  const words = correction.text ?? (JSON.parse(current.text) as string);
  const text = encodeText(words);
  const keepsEmbedding = correction.embedding === undefined && text === current.text;
  const embedding = keepsEmbedding
    ? (await embeddingsOf(session, [current])).get(current.pk)
    : correction.embedding;
  const columns = {
    ...current,
    text,
    tags,
    data: data === undefined ? current.data : encodeData(data),
    version: current.version + 1,
    updated_at: now,
    updated_by: actor.agent,
    expires_at: ttlSeconds === undefined ? current.expires_at : expiry(now, ttlSeconds),
  };
  const corrected = { columns, ...indexText(words), embedding: embedding ?? undefined };
  await replace(writer, { pk: current.scope, name: scope }, [current], [corrected]);
  return { id, version: columns.version };
}

export async function forget(writer: Writer, id: string, condition: VersionCondition): Promise<void> {
  const { scope, pk } = await lockMemory(writer, id, condition);
  await removeMemories(writer.session, scope, [pk]);
  await dropScopeIfEmpty(writer.session, scope);
}

export function memoryNotFound(id: string): Refusal {
  return new Refusal(
    "not_found",
    `No memory that is open to you has the id ${quote(id)}. GET /v1/memories?scope= lists them.`,
  );
}

async function lockMemory(
  { session, actor, now }: Writer,
  id: string,
  condition: VersionCondition,
): Promise<MemoryRow> {
  const { project } = actor;
  const seen = await findMemory(session, project, id, now);
  if (seen) await lockScope(session, { project, name: seen.scope_name });
  const current = seen && (await findMemory(session, project, id, now));
  if (!current) throw memoryNotFound(id);
  requireWritable(actor, current.scope_name);
  requireVersion(condition, current, "The memory");
  return current;
}

async function replace(
  { session, now }: Writer,
  scope: { pk: number; name: string },
  old: readonly MemoryRow[],
  memories: readonly NewMemory[],
): Promise<void> {
  const oldPks = old.map(({ pk }) => pk);
  const sizes = memories.flatMap(({ embedding }) => embedding?.length ?? []);
  await removeMemories(session, scope.pk, oldPks);
  await requireDimensions(session, scope, sizes, now);
  await addMemories(session, scope.pk, memories);
}

function requireVersion(condition: VersionCondition, current: MemoryRow | undefined, what: string): void {
  if (versionHolds(condition, current?.version ?? 0)) return;
  if (!current) {
    const detail = `${what} does not exist yet. Retry with ifVersion 0, or with none.`;
    throw new Refusal("version_conflict", detail, { current: { version: 0 } });
  }
  const { id, version, updated_by: updatedBy, text } = current;
  throw new Refusal(
    "version_conflict",
    `${what} is at version ${version}. Redo your change on it, and retry with ifVersion ${version}.`,
    { current: { id, version, updatedBy, value: JSON.parse(text) as string } },
  );
}

function expiry(now: number, ttlSeconds: number | null): number | null {
  return ttlSeconds === null ? null : secondsAfter(now, ttlSeconds);
}

function encodeText(text: string): string {
  if (text.length <= memoryLimits.textCharacters) return JSON.stringify(text);
  throw new Refusal(
    "too_large",
    `The text has ${text.length} characters, and a memory holds ${memoryLimits.textCharacters}. Split it, or give a summary as \`text\`.`,
  );
}

function encodeData(data: Json): string {
  const text = encodeValue(data, "data");
  if (Buffer.byteLength(text) <= memoryLimits.dataBytes) return text;
  throw new Refusal(
    "too_large",
    `data is over ${describeBytes(memoryLimits.dataBytes)} as JSON. Store it as an artifact, and name that.`,
  );
}
