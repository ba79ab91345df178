import type { Command } from "commander";
import { Stateboard } from "../client/index.js";
import { stopSignal } from "../start/shutdown.js";
import { type ClientFlags, clientCommand, connect, findTarget } from "./connection.js";
import { runDemoTeam } from "./demo-team.js";
import { note, print, printJson } from "./output.js";

export function demoCommand(): Command {
  return clientCommand("demo", "run a team of scripted agents through a conflict, a handoff and an approval")
    .option("--stay", "keep the demo's own server running even when the output is not a terminal")
    .action(async (flags: ClientFlags & { stay?: boolean }) => {
      const target = findTarget(flags);
      if (target) return show(connect(flags, target), flags);

      note("No server is running here, so the demo starts one in memory.");
      const { createServer } = await import("../server.js");
      const server = await createServer();
      try {
        await show(new Stateboard({ url: server.url, token: server.adminToken }), flags);
        if (flags.stay || process.stdout.isTTY) {
          const stopped = stopSignal();
          note("The link works until you press Ctrl-C. Nothing is kept.");
          await stopped;
        } else note("The demo's server stops now, and the link with it. Add --stay to keep it running.");
      } finally {
        await server.close();
      }
    });
}

async function show(admin: Stateboard, { json }: ClientFlags): Promise<void> {
  const { workflow, leadToken } = await runDemoTeam(admin, json ? () => Promise.resolve() : print);
  const inspector = `${admin.url}/ui#token=${encodeURIComponent(leadToken)}`;
  await (json
    ? printJson({ workflow, url: admin.url, inspector })
    : print("", `Workflow   ${workflow}`, `Inspector  ${inspector}`));
}
