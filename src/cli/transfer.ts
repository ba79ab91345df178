import { createReadStream } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Command } from "commander";
import type { ReplyOf } from "../client/index.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { print, printJson, printable } from "./output.js";
import { Progress, describeSize } from "./progress.js";
import { writeWholeFile } from "./whole-file.js";

const TAIL_BYTES = 4096;

export function exportCommand(): Command {
  return clientCommand("export", "save a whole workflow, with its history and artifacts")
    .argument("<workflow>")
    .argument("[file]", "gzipped if it ends in .gz; stdout by default", "-")
    .action(async (id: string, file: string, flags: ClientFlags) => {
      const response = await connect(flags).workflow(id).raw("GET W/export");
      const progress = new Progress("Exporting");
      const pieces = progress.count(requireTrailer(response));
      try {
        if (file === "-") await pipeline(pieces, printableLines, process.stdout, { end: false });
        else
          await writeWholeFile(file, (out) =>
            pipeline(pieces, file.endsWith(".gz") ? createGzip() : new PassThrough(), out),
          );
      } finally {
        progress.stop();
        // An unread reply would keep the process alive. One that has already broken refuses to be cancelled.
        await response.body?.cancel().catch(() => undefined);
      }
      if (file === "-") return;
      const { bytes } = progress;
      await (flags.json
        ? printJson({ id, file, bytes })
        : print(`Exported ${id} to ${file} (${describeSize(bytes)}).`));
    });
}

/** Fails unless the last line is the trailer: a proxy can end a cut reply as if it were whole. */
async function* requireTrailer({ body }: Response): AsyncGenerator<Uint8Array> {
  let tail = Buffer.of();
  try {
    for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) {
      tail = Buffer.concat([tail, piece.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      yield piece;
    }
  } catch {
    // The last line says more than the broken connection does.
  }
  const last = tail.toString().trimEnd().split("\n").at(-1) ?? "";
  if (/^\{"type":"trailer".*"check":"\w+"\}$/.test(last)) return;
  const cause = /^\{"type":"error","detail":(".*"),"check"/.exec(last)?.[1];
  const advice =
    cause === undefined ? "Check the connection, and run it again." : (JSON.parse(cause) as string);
  throw new Failure(EXIT.failed, `The export broke off before its end. ${advice}`);
}

export async function* printableLines(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const piece of pieces)
    yield decoder.decode(piece, { stream: true }).split("\n").map(printable).join("\n");
}

export function importCommand(): Command {
  return clientCommand("import", "load an exported workflow, whole or not at all")
    .argument("<file>", "an export, which may be gzipped; - is stdin")
    .option("--id <id>", "an id in place of the exported one")
    .action(async (file: string, flags: ClientFlags & { id?: string }) => {
      const board = connect(flags);
      const size = file === "-" ? undefined : await sizeOf(file);
      const progress = new Progress("Importing", size);
      const open = () => progress.count(file === "-" ? process.stdin : createReadStream(file));
      // Only a regular file can be read again for a retry.
      const request = {
        query: { id: flags.id },
        contentType: "application/x-ndjson",
        rawBody: size ? open : open(),
      };
      const imported = (await board.send("POST /v1/imports", request).finally(() => {
        progress.stop();
      })) as ReplyOf<"POST /v1/imports">;
      await (flags.json
        ? printJson(imported)
        : print(`Imported ${imported.id}, through commit ${imported.seq}.`));
    });
}

/** An error in the middle of the upload would look like the server's, so the file is checked first. */
export async function sizeOf(file: string): Promise<number | undefined> {
  await access(file, constants.R_OK);
  const stats = await stat(file);
  if (stats.isDirectory())
    throw new Failure(EXIT.usage, `${file} is a folder. Name a file from \`stateboard export\`.`);
  return stats.isFile() ? stats.size : undefined;
}
