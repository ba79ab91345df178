import { requireWritable } from "../../kernel/access/memory-scopes.js";
import type { Json } from "../../kernel/json/index.js";
import { describeBytes, memoryLimits } from "../../kernel/limits.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import { secondsAfter } from "../../kernel/schemas.js";
import { type VersionCondition, versionHolds } from "../../kernel/state/versions.js";
import { encodeValue } from "../../kernel/values.js";
import { embeddingsOf, requireDimensions } from "../../store/memories/embeddings.js";
import { removeMemories } from "../../store/memories/forget.js";
import { type MemoryRow, findByDigest, findMemory, isLive } from "../../store/memories/rows.js";
import { dropScopeIfEmpty, lockScope } from "../../store/memories/scopes.js";
import { randomId } from "../../store/random.js";
import { type Unindexed, digestOf, storeMemories } from "./indexing.js";
import { type Correction, type Entry, timeOf } from "./inputs.js";
import { claimKeys, supersede } from "./supersede.js";
import type { Writer } from "./writer.js";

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
  /** Only with `dedupe`. */
  readonly created?: boolean;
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
  const keys = keysOf(entries);
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated !== undefined) {
    throw new Refusal("invalid_request", `The key ${quote(repeated)} is given twice. Keep one of the two.`);
  }
  const scope = { name, pk: await lockScope(session, { project: actor.project, name }) };
  let holders = await claimKeys(writer, scope.pk, keys);
  const written: Written[] = [];
  const replaced: MemoryRow[] = [];
  const memories: Unindexed[] = [];
  const flush = () => replace(writer, scope, replaced.splice(0), memories.splice(0));
  for (const [index, entry] of entries.entries()) {
    const { key, dedupe, supersedes } = entry;
    // These two look at what is stored, which must include the entries before them.
    if (dedupe || supersedes) await flush();
    const holder = holders.find((row) => row.key === key);
    const current = holder && isLive(holder, now) ? holder : undefined;
    const what = key === undefined ? "A memory without a key" : `The memory with the key ${quote(key)}`;
    requireVersion(entry, current, what);
    const same = dedupe
      ? await findByDigest(session, scope.pk, { digest: digestOf(entry.text), key, now })
      : undefined;
    const keepsHolder = supersedes !== undefined && supersedes === current?.id;
    const columns = same ?? columnsOf(writer, entry, keepsHolder ? undefined : current);
    if (supersedes) await supersede(writer, scope, supersedes, columns);
    // A later entry must not replace the memory that this one has superseded.
    if (holders.some(({ id }) => id === supersedes))
      holders = await claimKeys(writer, scope.pk, keysOf(entries.slice(index + 1)));
    written.push({ id: columns.id, version: columns.version, ...(dedupe && { created: !same }) });
    if (same) continue;
    if (holder && !keepsHolder) replaced.push(holder);
    memories.push({ columns, embedding: entry.embedding });
  }
  await flush();
  return written;
}

function keysOf(entries: readonly Remembered[]): string[] {
  return entries.flatMap(({ key }) => key ?? []);
}

/** `current` is the memory that the entry replaces. */
function columnsOf(
  { actor, now }: Writer,
  entry: Remembered,
  current: MemoryRow | undefined,
): Unindexed["columns"] {
  const { key = null, data, tags = [], episode = null, supersedes = null, ttlSeconds = null, source } = entry;
  return {
    pk: current?.pk,
    id: current?.id ?? randomId("mem"),
    version: (current?.version ?? 0) + 1,
    key,
    text: encodeText(entry.text),
    tags,
    data: data === undefined ? null : encodeData(data),
    occurred_at: timeOf(entry.occurredAt),
    episode,
    supersedes,
    superseded_by: null,
    embedded_with: entry.embedding ? null : "",
    created_at: current?.created_at ?? now,
    created_by: current?.created_by ?? actor.agent,
    updated_at: now,
    updated_by: actor.agent,
    expires_at: expiry(now, ttlSeconds),
    source_pk: source?.pk ?? null,
    source_workflow: source?.workflow ?? null,
    source_path: source?.path ?? null,
    source_version: source?.version ?? null,
  };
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
  const text = correction.text === undefined ? current.text : encodeText(correction.text);
  const { occurredAt, episode = current.episode } = correction;
  const keepsEmbedding = correction.embedding === undefined && text === current.text;
  const embedding = keepsEmbedding
    ? (await embeddingsOf(session, [current])).get(current.pk)
    : correction.embedding;
  const columns = {
    ...current,
    text,
    tags,
    data: data === undefined ? current.data : encodeData(data),
    occurred_at: occurredAt === undefined ? current.occurred_at : timeOf(occurredAt),
    episode,
    embedded_with: keepsEmbedding ? current.embedded_with : embedding ? null : "",
    version: current.version + 1,
    updated_at: now,
    updated_by: actor.agent,
    expires_at: ttlSeconds === undefined ? current.expires_at : expiry(now, ttlSeconds),
  };
  const corrected = { columns, embedding: embedding ?? undefined };
  await replace(writer, { pk: current.scope, name: scope }, [current], [corrected]);
  return { id, version: columns.version };
}

export async function forget(writer: Writer, id: string, condition: VersionCondition): Promise<void> {
  const { scope, pk } = await lockMemory(writer, id, condition);
  await removeMemories(writer.session, scope, [{ pk }]);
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
  memories: readonly Unindexed[],
): Promise<void> {
  const given = memories.filter(({ columns }) => columns.embedded_with === null);
  const sizes = given.flatMap(({ embedding }) => embedding?.length ?? []);
  await removeMemories(session, scope.pk, old);
  await requireDimensions(session, scope, sizes, now);
  await storeMemories(session, scope.pk, memories);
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

export function encodeText(text: string): string {
  if (text.length <= memoryLimits.textCharacters) return JSON.stringify(text);
  throw new Refusal(
    "too_large",
    `The text has ${text.length} characters, and a memory holds ${memoryLimits.textCharacters}. Split it, or give a summary as \`text\`.`,
  );
}

export function encodeData(data: Json): string {
  const text = encodeValue(data, "data");
  if (Buffer.byteLength(text) <= memoryLimits.dataBytes) return text;
  throw new Refusal(
    "too_large",
    `data is over ${describeBytes(memoryLimits.dataBytes)} as JSON. Store it as an artifact, and name that.`,
  );
}
