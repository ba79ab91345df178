import { type Command, InvalidArgumentError } from "commander";
import { Stateboard } from "../client/index.js";
import { exactJson } from "../mcp/exact-json.js";
import { readStorageSettings } from "../start/settings.js";
import { EXIT, Failure } from "./failure.js";
import { findLocalServer, isUrlOf, localAdminToken } from "./local-server.js";
import { note } from "./output.js";
import { commandWithSettings } from "./setting-options.js";

const RETRY_SECONDS = 5;

export interface ClientFlags {
  readonly url?: string;
  readonly token?: string;
  readonly agent?: string;
  readonly project?: string;
  readonly dataDir?: string;
  readonly json?: boolean;
}

export interface Target {
  readonly url: string;
  readonly token: string;
  readonly isLocalAdmin: boolean;
}

/** A command that calls a server. */
export function clientCommand(name: string, description: string, { json = true } = {}): Command {
  const command = commandWithSettings(name, ["dataDir"])
    .description(description)
    .option("--url <url>", "the server (STATEBOARD_URL; default: the one that uses the data directory)")
    .option("--token <token>", "the token (STATEBOARD_TOKEN; default: the local server's admin token)")
    .option("--agent <name>", "act with exactly this agent's rights")
    .option("--project <name>", "for the root token: the project to work in")
    .hook("preAction", () => {
      process.stdout.on("error", stopWriting);
    })
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage));
  return json ? command.option("--json", "print JSON") : command;
}

/** A reader that has seen enough, such as `head`, is no failure. */
function stopWriting({ code, message }: NodeJS.ErrnoException): never {
  if (code === "EPIPE") process.exit(0);
  note(`stateboard: ${message}`);
  process.exit(EXIT.failed);
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function flagOrVariable(flag: string | undefined, name: string, variable: string): string | undefined {
  // `--token "$UNSET"` must not fall back to the admin token, nor `--url "$UNSET"` to the local server.
  if (flag?.trim() === "")
    throw new Failure(EXIT.usage, `${name} is empty. Give it a value, or leave it out.`);
  return flag ?? (process.env[variable]?.trim() || undefined);
}

function dataDirOf({ dataDir }: ClientFlags): string {
  return readStorageSettings({ dataDir }, { STATEBOARD_DATA_DIR: process.env.STATEBOARD_DATA_DIR }).dataDir;
}

/** Undefined if no URL or token is given, and no local server runs. */
export function findTarget(flags: ClientFlags): Target | undefined {
  const givenUrl = flagOrVariable(flags.url, "--url", "STATEBOARD_URL");
  const token = flagOrVariable(flags.token, "--token", "STATEBOARD_TOKEN");
  const local = findLocalServer(dataDirOf(flags));
  if ((givenUrl ?? local ?? token) === undefined) return undefined;
  const { url } = new Stateboard({ url: givenUrl ?? local?.url, token: "" });
  if (token !== undefined) return { url, token, isLocalAdmin: false };
  const adminToken = local && isUrlOf(local, url) && localAdminToken(dataDirOf(flags));
  if (adminToken) return { url: local.url, token: adminToken, isLocalAdmin: true };
  throw new Failure(EXIT.denied, `There is no token for ${url}. Pass --token, or set STATEBOARD_TOKEN.`);
}

export function requireTarget(flags: ClientFlags): Target {
  const target = findTarget(flags);
  if (target) return target;
  throw new Failure(
    EXIT.unreachable,
    `No server is running on ${dataDirOf(flags)}. Start one with \`stateboard serve\`, or pass --url and --token.`,
  );
}

export function connect(flags: ClientFlags, { url, token }: Target = requireTarget(flags)): Stateboard {
  const { agent, project } = flags;
  return new Stateboard({ url, token, agent, project, json: exactJson, retrySeconds: RETRY_SECONDS });
}
