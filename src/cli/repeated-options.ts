import type { Command } from "commander";
import { repeated } from "./connection.js";
import { EXIT, Failure } from "./failure.js";

/** 0.1.0 let the last of these win, and a script may rely on that to override an alias's. */
const LAST_WINS_EVERYWHERE = ["url", "token", "agent", "project", "data-dir"];
const LAST_WINS: Readonly<Record<string, readonly string[]>> = {
  serve: ["port", "host", "database-url", "pool-size", "admin-token", "audit-key", "log-level"],
  migrate: ["database-url", "pool-size", "audit-key", "log-level"],
  "token create": ["workflow", "ttl-seconds"],
  "workflows list": ["status", "label"],
  tasks: ["status"],
  get: ["prefix", "at"],
  put: ["file", "if-version", "reason"],
  log: ["after", "prefix", "by", "task"],
  diff: ["prefix"],
  explain: ["depth"],
  verify: ["seq", "hash"],
  import: ["id"],
  mcp: ["workflow"],
};

/** Commander would drop all but the last value, so that `purge --label a --label b` took every `b`. */
export function refuseRepeatedOptions(command: Command, path = command.name()): Command {
  const lastWins = [...LAST_WINS_EVERYWHERE, ...(LAST_WINS[path] ?? [])];
  for (const option of command.options) {
    const name = option.name();
    if (!option.required || option.parseArg === repeated || lastWins.includes(name)) continue;
    let count = 0;
    command.on(`option:${name}`, () => {
      if (++count > 1) throw new Failure(EXIT.usage, `--${name} takes one value here. Give it only once.`);
    });
  }
  for (const each of command.commands) refuseRepeatedOptions(each, `${path} ${each.name()}`);
  return command;
}
