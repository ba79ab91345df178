import { Command } from "commander";
import { type ClientFlags, clientCommand, connect, wholeNumber } from "./connection.js";
import { note, print, printJson, printList, shortTime } from "./output.js";

interface CreateFlags extends ClientFlags {
  readonly workflow?: string;
  readonly admin?: boolean;
  readonly actAs?: string[];
  readonly user?: string[];
  readonly ttlSeconds?: number;
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function tokenCommand(): Command {
  const create = clientCommand("create", "mint a token for an agent, and print it")
    .argument("<agent>", "the agent's name")
    .option("--workflow <id>", "limit it to one workflow")
    .option("--admin", "make it an admin of its project")
    .option("--act-as <pattern>", "agents that it may act as; may be repeated", repeated)
    .option("--user <pattern>", "end users whose memories it may reach; may be repeated", repeated)
    .option("--ttl-seconds <number>", "how long it lasts; for ever by default", wholeNumber)
    .action(async (agent: string, flags: CreateFlags) => {
      const { project, workflow, admin, actAs, user, ttlSeconds } = flags;
      const body = { agent, project, workflow, admin, actAs, user, ttlSeconds };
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

  return new Command("token")
    .description("create, list or revoke tokens")
    .addCommand(create, { isDefault: true })
    .addCommand(list)
    .addCommand(revoke);
}
