import type { Command } from "commander";
import type { ReplyOf } from "../client/index.js";
import { type ClientFlags, clientCommand, connect, repeated, wholeNumber } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { nameOf, readText } from "./input.js";
import { print, printJson } from "./output.js";

interface CreateFlags extends ClientFlags {
  readonly template?: string;
  readonly templateVersion?: number;
  readonly id?: string;
  readonly goal?: string;
  readonly label?: string[];
}

export function createCommand(): Command {
  return clientCommand("create", "create a workflow from a spec or a template, and print its id")
    .argument("[file]", "the spec, in JSON or YAML; - is stdin")
    .option("--template <name>", "in place of a file")
    .option("--template-version <version>", "the latest by default", wholeNumber)
    .option("--id <id>", "with --template: the workflow's id")
    .option("--goal <goal>", "with --template: a goal in place of the template's")
    .option("--label <label>", "with --template: a further label; repeat it for more", repeated)
    .action(async (file: string | undefined, flags: CreateFlags) => {
      const { template, templateVersion, id, goal, label: labels } = flags;
      const body = { template, templateVersion, id, goal, labels };
      if (
        file === undefined ? template === undefined : Object.values(body).some((flag) => flag !== undefined)
      )
        throw new Failure(
          EXIT.usage,
          "Give either a file or --template. With a file, all else goes into the file.",
        );
      const board = connect(flags);
      const request =
        file === undefined ? { body } : { rawBody: await readSpec(file), contentType: "text/plain" };
      const created = (await board.send("POST /v1/workflows", request)) as ReplyOf<"POST /v1/workflows">;
      await (flags.json ? printJson(created) : print(created.id));
    });
}

async function readSpec(file: string): Promise<string> {
  const spec = await readText(file);
  // The server takes no body as the default spec, which admits every agent.
  if (spec.trim() === "")
    throw new Failure(EXIT.usage, `${nameOf(file)} is empty. Write a spec, or {} for the default one.`);
  return spec;
}
