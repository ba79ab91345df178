import { type Command, Option } from "commander";
import { type ClientFlags, clientCommand, connect, wholeNumber } from "./connection.js";
import { printJson, printLines } from "./output.js";

interface ContextFlags extends ClientFlags {
  readonly maxTokens: number;
  readonly fit?: "whole" | "passages";
  readonly task?: string;
  readonly query?: string;
}

export function contextCommand(): Command {
  return clientCommand("context", "print the view that an agent would put in its prompt")
    .argument("<workflow>")
    .option("--max-tokens <number>", "the budget", wholeNumber, 4000)
    .addOption(
      new Option("--fit <fit>", "what does not fit whole is left out, or cut to passages").choices([
        "whole",
        "passages",
      ]),
    )
    .option("--task <id>", "add this task and its inputs")
    .option("--query <words>", "what is needed most")
    .action(async (id: string, flags: ContextFlags) => {
      const { maxTokens, fit, task, query } = flags;
      const view = await connect(flags).workflow(id).context({ maxTokens, fit, task, query });
      await (flags.json ? printJson(view) : printLines(view.text.trimEnd().split("\n")));
    });
}
