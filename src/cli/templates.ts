import { parse } from "node:path";
import { Command } from "commander";
import { ignoreNotFound } from "../client/errors.js";
import type { Schemas } from "../client/index.js";
import { jsonEqual } from "../kernel/json/equal.js";
import { JsonError } from "../kernel/json/error.js";
import { parseJson } from "../kernel/json/parse.js";
import { type Json, type JsonObject, isJsonObject } from "../kernel/json/value.js";
import { type ClientFlags, clientCommand, connect, wholeNumber } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { nameOf, readText } from "./input.js";
import { indentedJson, note, print, printJson, printLines, printList, shortTime } from "./output.js";
import { jobCommand, migrateWorkflowsCommand } from "./templates-migrate.js";

export function templatesCommand(): Command {
  const list = clientCommand("list", "list the templates, each with its latest version").action(
    (flags: ClientFlags) =>
      printList(
        flags,
        connect(flags).templates.list(),
        {
          NAME: ({ name }) => name,
          VERSION: ({ version }) => version,
          PUSHED: ({ createdAt }) => shortTime(createdAt),
          BY: ({ createdBy }) => createdBy,
        },
        "There are no templates. `stateboard templates push FILE` adds one.",
      ),
  );

  const show = clientCommand("show", "print a version of a template as JSON, which `push` takes")
    .argument("<name>")
    .argument("[version]", "the latest by default", wholeNumber)
    .action(async (name: string, version: number | undefined, flags: ClientFlags) => {
      const template = await connect(flags).templates.get(name, version);
      await (flags.json ? printJson(template) : printLines(indentedJson(template)));
    });

  const push = clientCommand("push", "add a version of a template, unless the latest is equal")
    .argument("<file>", "`spec`, and `migration` if any, in JSON or YAML; - is stdin")
    .option(
      "--name <name>",
      "by default the file's `name`, or else the file's own name without its extension",
    )
    .option("--repeat-migration", "push it though the version before has the same migration")
    .action(pushTemplate);

  return new Command("templates")
    .description("push, list and show templates, and migrate their workflows")
    .addCommand(list, { isDefault: true })
    .addCommand(show)
    .addCommand(push)
    .addCommand(migrateWorkflowsCommand())
    .addCommand(jobCommand());
}

async function pushTemplate(
  file: string,
  flags: ClientFlags & { name?: string; repeatMigration?: boolean },
): Promise<void> {
  const board = connect(flags);
  const text = await readText(file);
  if (text.trim() === "")
    throw new Failure(EXIT.usage, `${nameOf(file)} is empty. Write the workflow's spec under \`spec\`.`);
  const { name: named, spec, migration = [] } = await membersOf(text);
  const name =
    flags.name ?? (typeof named === "string" ? named : file === "-" ? undefined : parse(file).name);
  if (name === undefined)
    throw new Failure(EXIT.usage, "Name the template with --name, or with `name` in the input.");
  const latest = await board.templates.get(name).catch(ignoreNotFound);
  // Steps that were left in the file would run twice, and a version cannot be taken back.
  const repeats = latest?.migration.length && jsonEqual(migration, latest.migration as Json);
  if (repeats && !flags.repeatMigration && !jsonEqual(spec, latest.spec as Json))
    throw new Failure(
      EXIT.usage,
      `${nameOf(file)} has a new spec, but still the migration of version ${latest.version}, which would run again. ` +
        "Remove it or write the new steps. If it should run again, add --repeat-migration.",
    );
  const rawBody = flags.name === undefined ? text : await withName(text, name);
  const request = { params: { name }, rawBody, contentType: "text/plain" };
  const pushed = (await board.send("PUT /v1/templates/{name}", request)) as Schemas["TemplateWritten"];
  for (const warning of pushed.warnings ?? []) note(`Warning: ${warning}`);
  const verb = pushed.version === latest?.version ? "is unchanged at" : "is now at";
  await (flags.json ? printJson(pushed) : print(`${name} ${verb} version ${pushed.version}.`));
}

/** Changes nothing else, since only the server knows what each unquoted word means. JSON is YAML too. */
async function withName(text: string, name: string): Promise<string> {
  const { isNode, parseDocument } = await import("yaml");
  const node = parseDocument(text.replace(/\r(?!\n)/g, "\n")).get("name", true);
  if (!isNode(node) || !node.range) return text;
  return text.slice(0, node.range[0]) + JSON.stringify(name) + text.slice(node.range[1]);
}

/** None if the text is broken: the server says better what is wrong with it. */
async function membersOf(text: string): Promise<JsonObject> {
  const { parseYaml } = await import("../kernel/json/yaml.js");
  try {
    const parsed = /^\s*\{/.test(text) ? parseJson(text) : parseYaml(text);
    return isJsonObject(parsed) ? parsed : {};
  } catch (error) {
    if (error instanceof JsonError) return {};
    throw error;
  }
}
