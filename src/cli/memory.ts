import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { type ClientFlags, clientCommand, connect, repeated } from "./connection.js";
import { note, print, printJson, printTable } from "./output.js";
import { printableLines, sizeOf } from "./transfer.js";
import { writeWholeFile } from "./whole-file.js";

const SCOPE = "project, agent:NAME or user:ID";

type Flags<Name extends string> = ClientFlags & Partial<Record<Name, string>> & { tag?: string[] };

export function memoryCommand(): Command {
  return new Command("memory")
    .description("add, search, export and import long-term memories")
    .addCommand(addCommand())
    .addCommand(searchCommand())
    .addCommand(exportCommand())
    .addCommand(importCommand());
}

function addCommand(): Command {
  return clientCommand("add", "remember a text")
    .argument("<scope>", SCOPE)
    .argument("<text>")
    .option("--key <key>", "replaces the scope's memory of that key")
    .option("--tag <tag>", "a word to file it under; may be repeated", repeated)
    .option("--occurred-at <time>", "when it happened: a date, or a time with its zone")
    .option("--episode <name>", "the conversation or run that it came from")
    .option("--supersedes <id>", "the memory that it corrects, which is kept")
    .option("--dedupe", "store nothing if a memory of the scope says the same")
    .action(
      async (
        scope: string,
        text: string,
        flags: Flags<"key" | "occurredAt" | "episode" | "supersedes"> & { dedupe?: boolean },
      ) => {
        const { key, tag: tags, occurredAt, episode, supersedes, dedupe } = flags;
        const memory = { scope, text, key, tags, occurredAt, episode, supersedes, dedupe };
        const written = await connect(flags).memories.remember(memory);
        const outcome = written.created === false ? "Already remembered" : "Remembered";
        await (flags.json ? printJson(written) : print(`${outcome} as ${written.id}.`));
      },
    );
}

function searchCommand(): Command {
  return clientCommand("search", "find the memories that answer a question")
    .argument("<scope>", SCOPE)
    .argument("<query>")
    .option("--tag <tag>", "only those with this tag; may be repeated", repeated)
    .option("--since <time>", "only those from then on: a date, or a time with its zone")
    .option("--until <time>", "only those up to then")
    .option("--include-superseded", "also those that have been corrected")
    .option("--limit <number>", "how many to show", "10")
    .action(
      async (
        scope: string,
        query: string,
        flags: Flags<"since" | "until" | "limit"> & { includeSuperseded?: boolean },
      ) => {
        const { tag: tags, since, until, includeSuperseded } = flags;
        const body = { scope, query, tags, since, until, includeSuperseded, limit: Number(flags.limit) };
        const reply = await connect(flags).call("POST /v1/memories/search", { body });
        if (flags.json) return printJson(reply);
        if (reply.fallback) note(`Searched by words alone. ${reply.fallback}`);
        await printTable(
          reply.items,
          {
            ID: ({ id }) => id,
            DATE: ({ occurredAt, updatedAt }) => (occurredAt ?? updatedAt).slice(0, 10),
            TEXT: ({ text, supersededBy }) => (supersededBy ? `(superseded) ${text}` : text),
          },
          "No memory matches.",
        );
      },
    );
}

function exportCommand(): Command {
  return clientCommand("export", "save a scope's memories, one a line")
    .argument("<scope>", SCOPE)
    .argument("[file]", "stdout by default", "-")
    .action(async (scope: string, file: string, flags: ClientFlags) => {
      const { body } = await connect(flags).memories.export(scope);
      const pieces = (body ?? []) as AsyncIterable<Uint8Array>;
      if (file === "-") return pipeline(pieces, printableLines, process.stdout, { end: false });
      await writeWholeFile(file, (out) => pipeline(pieces, out));
      await (flags.json ? printJson({ scope, file }) : print(`Exported ${scope} to ${file}.`));
    });
}

function importCommand(): Command {
  return clientCommand("import", "load exported memories into a scope, all or none")
    .argument("<scope>", SCOPE)
    .argument("<file>", "an export, which may be gzipped; - is stdin")
    .action(async (scope: string, file: string, flags: ClientFlags) => {
      const open = () => (file === "-" ? process.stdin : createReadStream(file));
      // Only a regular file can be read again for a retry.
      const isRegular = file !== "-" && (await sizeOf(file)) !== undefined;
      const reply = await connect(flags).memories.import(scope, isRegular ? open : open());
      await (flags.json
        ? printJson(reply)
        : print(`Imported ${reply.imported}, and skipped ${reply.skipped}.`));
    });
}
