import { createHash } from "node:crypto";
import { z } from "zod";
import { requireWritable } from "../../kernel/access/memory-scopes.js";
import { JsonError, parseJson } from "../../kernel/json/index.js";
import { describeBytes, limits, memoryLimits } from "../../kernel/limits.js";
import { parseInput } from "../../kernel/parse-input.js";
import { Refusal, asRefusal, quote } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import { allowLongStatements } from "../../store/database/sql.js";
import { requireDimensions } from "../../store/memories/embeddings.js";
import { removeMemories } from "../../store/memories/forget.js";
import { lockIds, workflowPks } from "../../store/memories/import.js";
import { pgvectorOf } from "../../store/memories/pgvector.js";
import { isLive } from "../../store/memories/rows.js";
import { dropScopeIfEmpty, lockScope } from "../../store/memories/scopes.js";
import { randomId } from "../../store/random.js";
import { textLines } from "../../store/transfer/file-text.js";
import { brokenFile } from "../../store/transfer/format.js";
import type { Caller } from "../caller.js";
import { encodeData, encodeText } from "./write.js";
import type { Writer } from "./writer.js";
import { type Unindexed, storeMemories } from "./indexing.js";
import { detailsShape, memoryId, memoryText, moment, timeOf } from "./inputs.js";
import { requireReach } from "./reach.js";
import { claimKeys } from "./supersede.js";

const STORED_AT_ONCE = 200;
const FIX = "Send what GET /v1/memories/export gave: with curl, as --data-binary @FILE.";

const { key, data, tags, embedding, episode } = detailsShape;
const lineSchema = z.strictObject({
  text: memoryText,
  id: memoryId.optional(),
  scope: z.string().optional(),
  key: key.nullable(),
  data,
  tags,
  version: schemas.integer(1).optional(),
  occurredAt: moment.nullish(),
  episode: episode.nullable(),
  supersedes: memoryId.nullish(),
  supersededBy: memoryId.nullish(),
  source: z.strictObject({ workflow: schemas.name, path: schemas.path, version: schemas.version }).nullish(),
  createdBy: schemas.agentName.optional(),
  createdAt: moment.optional(),
  updatedBy: schemas.agentName.optional(),
  updatedAt: moment.optional(),
  expiresAt: moment.nullish(),
  embedding,
  embeddingModel: schemas.title.refine((name) => !name.includes("\0"), "must hold no NUL").optional(),
});

type Line = Unindexed & { readonly line: number };

export interface Imported {
  readonly imported: number;
  readonly skipped: number;
}

/** The whole file is read and checked first, so that a slow upload holds no lock. */
export async function importMemories(
  caller: Caller,
  scope: string,
  body: AsyncIterable<Buffer>,
): Promise<Imported> {
  const { store, actor } = caller;
  await requireReach(caller, scope);
  requireWritable(actor, scope);
  const hash = createHash("sha256");
  const lines: Line[] = [];
  const seen = new Set<string>();
  let bytes = 0;
  for await (const { number, text } of textLines(body)) {
    hash.update(`${text}\n`);
    bytes += Buffer.byteLength(text);
    if (bytes > memoryLimits.importBytes || lines.length === memoryLimits.importMemories) {
      const most = `${describeBytes(memoryLimits.importBytes)} and ${memoryLimits.importMemories} memories`;
      throw new Refusal(
        "too_large",
        `One import takes ${most}, and line ${number} is past that. Split the file between lines, and import each part.`,
        { line: number },
      );
    }
    const memory = readLine(caller, text, number);
    const { id, key: name } = memory.columns;
    for (const unique of [`id ${quote(id)}`, ...(name === null ? [] : [`key ${JSON.stringify(name)}`])]) {
      if (seen.has(unique))
        throw brokenFile(number, `An earlier line has the ${unique} too.`, "Keep one of the two.");
      seen.add(unique);
    }
    lines.push({ ...memory, line: number });
  }
  const memories = await withStorableEmbeddings(caller, lines);
  const dimensions = memories.find((memory) => memory.embedding)?.embedding?.length;
  const reply = await store.write({ actor, idempotency: caller.idempotency(hash.digest("hex")) }, (session) =>
    install({ session, actor, now: store.now() }, scope, memories),
  );
  if (dimensions) await pgvectorOf(store.database).index(dimensions);
  return reply;
}

/** Without pgvector, what a server embedded is dropped: a server can make it again, but not what a writer gave. */
async function withStorableEmbeddings({ store }: Caller, lines: readonly Line[]): Promise<readonly Line[]> {
  if (!lines.some(({ embedding }) => embedding)) return lines;
  try {
    await pgvectorOf(store.database).require();
    return lines;
  } catch (error) {
    const given = lines.find(hasOwnEmbedding);
    if (!(error instanceof Refusal)) throw error;
    if (given) throw atLine(given, error);
    return lines.map(({ line, columns }) => ({
      line,
      columns: { ...columns, embedded_with: "" },
      embedding: undefined,
    }));
  }
}

function hasOwnEmbedding({ columns }: Line): boolean {
  return columns.embedded_with === null;
}

function atLine({ line }: Line, { code, detail }: Refusal): Refusal {
  return new Refusal(code, `Line ${line} is refused, so nothing was imported. ${detail}`, { line });
}

/** Checks the first line of each size. */
async function requireOneSize(
  { session, now }: Pick<Writer, "session" | "now">,
  scope: { pk: number; name: string },
  lines: readonly Line[],
): Promise<void> {
  const sizes = new Set<number>();
  for (const line of lines.filter(hasOwnEmbedding)) {
    const size = line.embedding?.length ?? 0;
    if (sizes.has(size)) continue;
    await requireDimensions(session, scope, [...sizes.add(size)], now).catch((error: unknown) => {
      throw error instanceof Refusal ? atLine(line, error) : error;
    });
  }
}

function readLine({ store, actor }: Caller, text: string, number: number): Unindexed {
  try {
    const line = parseInput(lineSchema, parseJson(text, limits.valueDepth + 1), "memory");
    const { source } = line;
    const createdAt = timeOf(line.createdAt) ?? store.now();
    // Anyone else could put words in another's mouth.
    const author = (name = actor.agent): string =>
      actor.admin && actor.workflow === undefined ? name : actor.agent;
    const columns = {
      id: line.id ?? randomId("mem"),
      key: line.key ?? null,
      version: line.version ?? 1,
      text: encodeText(line.text),
      data: line.data === undefined ? null : encodeData(line.data),
      tags: line.tags ?? [],
      occurred_at: timeOf(line.occurredAt),
      episode: line.episode ?? null,
      supersedes: line.supersedes ?? null,
      superseded_by: line.supersededBy ?? null,
      embedded_with: line.embedding ? (line.embeddingModel ?? null) : "",
      created_at: createdAt,
      created_by: author(line.createdBy),
      updated_at: timeOf(line.updatedAt) ?? createdAt,
      updated_by: author(line.updatedBy),
      expires_at: timeOf(line.expiresAt),
      source_pk: null,
      source_workflow: source?.workflow ?? null,
      source_path: source?.path ?? null,
      source_version: source?.version ?? null,
    };
    return { columns, embedding: line.embedding };
  } catch (error) {
    const problem = error instanceof JsonError ? error.message : asRefusal(error)?.detail;
    throw problem === undefined ? error : brokenFile(number, problem, FIX);
  }
}

async function install(
  { session, actor: { project }, now }: Writer,
  name: string,
  memories: readonly Line[],
): Promise<Imported> {
  await allowLongStatements(session);
  // An id is in one scope only. A copy's id follows from the original's, so that parts and repeats of a file agree.
  const copyOf = (id: string): string =>
    `mem_${createHash("sha256")
      .update(JSON.stringify([project, name, id]))
      .digest("hex")
      .slice(0, 18)}`;
  const ids = memories.flatMap(({ columns }) =>
    [columns.id, columns.supersedes ?? [], columns.superseded_by ?? []].flat(),
  );
  const holders = await lockIds(session, [...ids, ...ids.map(copyOf)]);
  const scope = await lockScope(session, { project, name });
  const idHere = (id: string): string =>
    (holders.get(id) ?? scope) !== scope || holders.get(copyOf(id)) === scope ? copyOf(id) : id;
  const sources = await workflowPks(
    session,
    project,
    memories.flatMap(({ columns }) => columns.source_workflow ?? []),
  );

  const fresh = memories.filter(
    ({ columns }) => isLive(columns, now) && holders.get(idHere(columns.id)) !== scope,
  );
  for (let start = 0; start < fresh.length; start += STORED_AT_ONCE) {
    const part = fresh.slice(start, start + STORED_AT_ONCE);
    const rivals = await claimKeys(
      { session, now },
      scope,
      part.flatMap(({ columns }) => columns.key ?? []),
    );
    const taken = new Set(rivals.filter((row) => isLive(row, now)).map((row) => row.key));
    const clash = part.find(({ columns }) => taken.has(columns.key));
    if (clash) {
      const detail = `Another memory of ${quote(name)} has the key ${quote(clash.columns.key ?? "")}. Forget it, or import into another scope.`;
      throw atLine(clash, new Refusal("already_exists", detail));
    }
    await removeMemories(session, scope, rivals);
    await requireOneSize({ session, now }, { pk: scope, name }, part);
    const placed = part.map(({ columns, ...memory }) => ({
      ...memory,
      columns: {
        ...columns,
        id: idHere(columns.id),
        supersedes: columns.supersedes && idHere(columns.supersedes),
        superseded_by: columns.superseded_by && idHere(columns.superseded_by),
        // So that erasing the field forgets this memory too.
        source_pk: sources.get(columns.source_workflow ?? "") ?? null,
      },
    }));
    await storeMemories(session, scope, placed);
  }
  await dropScopeIfEmpty(session, scope);
  return { imported: fresh.length, skipped: memories.length - fresh.length };
}
