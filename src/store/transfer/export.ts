import { setTimeout as sleep } from "node:timers/promises";
import { kindsByName } from "../../kernel/decide/registry.js";
import { UnionEntry } from "../../kernel/fields/union.js";
import { Refusal } from "../../kernel/refusal.js";
import { ChainChecker } from "../audit/chain-checker.js";
import { signedText } from "../audit/chain.js";
import { auditEntries } from "../audit/entries.js";
import { anyOf } from "../database/sql.js";
import type { Head } from "../reading/head.js";
import type { Reader, Store } from "../store.js";
import { carriedTables } from "./carried-tables.js";
import { FORMAT, FORMAT_VERSION, type Line, checkAfter, contentNamedBy, lineSchema } from "./format.js";

const PIECE_CHARACTERS = 64 * 1024;
/** Both ends of a broken connection drop what the client has not read yet. */
const TIME_TO_READ_ERROR_MS = 500;

/**
 * Checks the rights and fixes the `seq`, then gives the file's text in pieces. No transaction stays open: history does
 * not change, and the records that have none are taken now.
 */
export async function exportWorkflow(store: Store, reader: Reader): Promise<AsyncIterable<string>> {
  // A union's index rebuilds itself, and is as long as its list.
  const kinds = [...kindsByName.values()].filter((kind) => kind.keep === "current" && kind !== UnionEntry);
  return store.read(reader, async ({ access, head, session }) => {
    access.requireCreator("export the workflow");
    const records = await session.kysely
      .selectFrom("records")
      .select(["kind", "key", "version", "at", "agent", "meta", "value"])
      .where((eb) => eb.and({ workflow: head.pk, kind: anyOf(kinds.map(({ name }) => name)) }))
      .orderBy("kind")
      .orderBy("key")
      .execute();
    const live = records.map((record): Line => ({ type: "record", ...record }));
    return fileText(linesOf(store, head, live));
  });
}

async function* fileText(lines: AsyncIterable<Line>): AsyncIterable<string> {
  let check = "";
  let piece = "";
  const add = (line: Line): void => {
    check = checkAfter(check, line);
    piece += `${JSON.stringify({ ...line, check })}\n`;
  };
  try {
    for await (const line of lines) {
      add(line);
      if (piece.length < PIECE_CHARACTERS) continue;
      yield piece;
      piece = "";
    }
  } catch (error) {
    add({
      type: "error",
      detail: error instanceof Refusal ? error.detail : "The server failed; its log has the cause.",
    });
    yield piece;
    await sleep(TIME_TO_READ_ERROR_MS);
    // Breaks the connection, so that the client does not take the file for whole.
    throw error;
  }
  yield piece;
}

async function* linesOf(store: Store, head: Head, live: readonly Line[]): AsyncIterable<Line> {
  const { id: workflow, project, seq, hash } = head;
  yield { type: "header", format: FORMAT, version: FORMAT_VERSION, workflow, seq, hash };
  const sizes = new Map<string, number>();
  yield* entryLines(store, head, sizes);
  yield* live;
  for (const table of carriedTables) {
    for await (const row of table.rows(store.database, head))
      yield { type: "row", table: table.name, row: table.row.parse(row) };
  }
  for (const [sha256, size] of sizes) {
    yield { type: "content", sha256, size };
    for await (const chunk of store.blobs.read(project, sha256, { start: 0, end: size }))
      yield { type: "bytes", base64: chunk.toString("base64") };
  }
  yield { type: "trailer", seq, hash };
}

/** An import signs anew whatever it is given, so a log that does not verify must not leave. */
async function* entryLines(
  { database, keyring }: Store,
  head: Head,
  sizes: Map<string, number>,
): AsyncIterable<Line> {
  const checker = new ChainChecker();
  for await (const entry of auditEntries(database, head.pk, { before: head.seq + 1 })) {
    const { seq, hash, key_id, mac } = entry.row;
    const forged = (keyring.macOf(key_id, signedText(head, seq, hash)) ?? mac) !== mac;
    if (forged || checker.accept(entry)) throw unverified(seq);
    for (const revision of entry.revisions) {
      const content = revision && contentNamedBy(revision);
      if (content) sizes.set(content.sha256, content.size);
    }
    // Parsing leaves out the columns that mean nothing in another database.
    yield lineSchema.parse({ ...entry.row, type: "entry", revisions: entry.revisions });
  }
  const brokenAt = checker.hash === head.hash ? checker.finish()?.brokenAt : checker.seq + 1;
  if (brokenAt !== undefined) throw unverified(brokenAt);
}

function unverified(seq: number): Refusal {
  return new Refusal(
    "invalid_transition",
    `Commit ${seq} does not verify. An erase or a purge ran during the export, or GET …/audit/verify names the fault.`,
  );
}
