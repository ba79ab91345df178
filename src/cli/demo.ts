import type { Command } from "commander";
import { Stateboard, isStateboardError } from "../client/index.js";
import { stopSignal } from "../start/shutdown.js";
import { type ClientFlags, clientCommand, connect, findTarget } from "./connection.js";
import { startDemoTeam } from "./demo-team.js";
import { type Turn, finishDemo } from "./demo-visit.js";
import { note, print, printJson } from "./output.js";

type DemoFlags = ClientFlags & { stay?: boolean; wait?: boolean };

export function demoCommand(): Command {
  return clientCommand("demo", "run a team of scripted agents that waits for your answer and your approval")
    .option("--stay", "keep the demo's own server running even when the output is not a terminal")
    .option("--wait", "wait for you even when the output is not a terminal")
    .option("--no-wait", "let a script answer and approve in your place")
    .action(async (flags: DemoFlags) => {
      const { isTTY } = process.stdout;
      const target = findTarget(flags);
      if (target) return show(connect(flags, target), { wait: isTTY && !flags.json, ...flags });

      note("No server is running here, so the demo starts one in memory.");
      const { createServer } = await import("../server.js");
      const server = await createServer();
      const stays = isTTY || flags.stay === true || flags.wait === true;
      try {
        await show(new Stateboard({ url: server.url, token: server.adminToken }), { wait: stays, ...flags });
        if (stays) {
          const stopped = stopSignal();
          note("The link works until you press Ctrl-C. Nothing is kept.");
          await stopped;
        } else note("The demo's server stops now, and the link with it. Add --stay to keep it running.");
      } finally {
        await server.close();
      }
    });
}

async function show(admin: Stateboard, { json, wait }: DemoFlags): Promise<void> {
  const say = json ? () => Promise.resolve() : print;
  const team = await startDemoTeam(admin, say);
  const workflow = team.lead.id;
  const inspector = `${admin.url}/ui#token=${encodeURIComponent(team.visitorToken)}`;
  const printLink = (): Promise<void> =>
    json
      ? printJson({ workflow, url: admin.url, inspector })
      : print("", `Workflow   ${workflow}`, `Inspector  ${inspector}`);
  if (!wait) {
    await finishDemo({ ...team, turn: (_request, standIn) => standIn() });
    note("A script played the visitor. Add --wait to answer and approve yourself.");
    return printLink();
  }

  let linked: Promise<void> | undefined;
  const turn: Turn = async (request) => {
    await (linked ??= printLink());
    await say("", `Your turn. ${request}, in the inspector's Inbox.`);
  };
  try {
    await finishDemo({ ...team, turn });
  } catch (error) {
    // The visitor may cancel a task or close the run, and should still be able to look at it.
    if (!isStateboardError(error) || error.status !== 409) throw error;
    note(`The script ends here, since the run has left it. ${error.message}`);
  }
}
