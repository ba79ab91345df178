import { Command, Option } from "commander";
import { distance } from "fastest-levenshtein";
import { type ClientFlags, clientCommand, connect, repeated, wholeNumber } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { note, print, printJson, printList, shortTime } from "./output.js";

interface CreateFlags extends ClientFlags {
  readonly workflow?: string;
  readonly admin?: boolean;
  readonly actAs?: string[];
  readonly user?: string[];
  readonly projectMemory?: "read" | "write";
  readonly ttlSeconds?: number;
}

/** Each subcommand, with what other programs call it. */
const SYNONYMS = {
  create: ["add", "mint", "new"],
  list: ["ls", "show"],
  revoke: ["delete", "remove", "rm"],
  help: [],
};

/** `token AGENT` is short for `token create AGENT`, so a mistyped subcommand would mint a token. */
function refuseLikelySubcommand(agent: string): void {
  const word = agent.toLowerCase();
  const letters = (text: string): string => Array.from(text).sort().join("");
  const [meant] =
    Object.entries<string[]>(SYNONYMS).find(
      ([name, synonyms]) =>
        synonyms.includes(word) || distance(word, name) <= 1 || letters(word) === letters(name),
    ) ?? [];
  if (meant === undefined) return;
  throw new Failure(
    EXIT.usage,
    `Did you mean \`token ${meant}\`, with any flags after it? To mint a token for an agent named ${JSON.stringify(agent)}, use \`token create\`.`,
  );
}

export function tokenCommand(): Command {
  const token = new Command("token").description(
    "create, list or revoke tokens; `token AGENT` is short for `token create AGENT`",
  );

  const create = clientCommand("create", "mint a token for an agent, and print it")
    .argument("<agent>", "the agent's name")
    .option("--workflow <id>", "limit it to one workflow")
    .option("--admin", "make it an admin of its project")
    .option("--act-as <pattern>", "agents that it may act as; may be repeated", repeated)
    .option("--user <pattern>", "end users whose memories it may reach; may be repeated", repeated)
    .addOption(
      new Option(
        "--project-memory <right>",
        "what it may do with the project's memories; write by default",
      ).choices(["read", "write"]),
    )
    .option("--ttl-seconds <number>", "how long it lasts; for ever by default", wholeNumber)
    .action(async (agent: string, flags: CreateFlags) => {
      if (token.args[0] !== "create") refuseLikelySubcommand(agent);
      const { project, workflow, admin, actAs, user, projectMemory, ttlSeconds } = flags;
      const body = { agent, project, workflow, admin, actAs, user, projectMemory, ttlSeconds };
      const minted = await connect(flags).call("POST /v1/tokens", { body });
      if (flags.json) return printJson(minted);
      note(`Token ${minted.id} for the agent ${agent}. It is shown only now.`);
      return print(minted.token);
    });

  const list = clientCommand("list", "list the tokens").action((flags: ClientFlags) =>
    printList(
      flags,
      connect(flags).list("GET /v1/tokens"),
      {
        ID: ({ id }) => id,
        AGENT: ({ agent }) => agent,
        PROJECT: ({ project }) => project,
        WORKFLOW: ({ workflow }) => workflow,
        ADMIN: ({ admin }) => (admin ? "yes" : "no"),
        EXPIRES: ({ expiresAt }) => shortTime(expiresAt),
        REVOKED: ({ revokedAt }) => shortTime(revokedAt),
      },
      "There are no tokens.",
    ),
  );

  const revoke = clientCommand("revoke", "revoke a token")
    .argument("<id>", "the token's id, from `token list`")
    .action(async (tokenId: string, flags: ClientFlags) => {
      const revoked = await connect(flags).call("DELETE /v1/tokens/{tokenId}", { params: { tokenId } });
      await (flags.json ? printJson(revoked) : print(`Revoked ${revoked.id}, a token of ${revoked.agent}.`));
    });

  return token.addCommand(create, { isDefault: true }).addCommand(list).addCommand(revoke);
}
