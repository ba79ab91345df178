import { createRequire } from "node:module";
import { Command } from "commander";
import { answerCommand } from "./answer.js";
import { approveCommand, rejectCommand } from "./approve.js";
import { artifactsCommand } from "./artifacts.js";
import { budgetCommand } from "./budget.js";
import { cancelCommand, reopenCommand } from "./cancel.js";
import { contextCommand } from "./context.js";
import { costCommand } from "./cost.js";
import { demoCommand } from "./demo.js";
import { explainCommand } from "./explain.js";
import { EXIT, asFailure } from "./failure.js";
import { getCommand, putCommand } from "./fields.js";
import { diffCommand, verifyCommand } from "./history.js";
import { inboxCommand } from "./inbox.js";
import { logCommand } from "./log.js";
import { mcpConfigCommand } from "./mcp-config.js";
import { mcpCommand } from "./mcp.js";
import { memoryCommand } from "./memory.js";
import { migrateCommand } from "./migrate.js";
import { printable } from "./output.js";
import { pauseCommand, resumeCommand } from "./pause.js";
import { projectsCommand } from "./projects.js";
import { purgeCommand } from "./purge.js";
import { refuseRepeatedOptions } from "./repeated-options.js";
import { resolveCommand } from "./resolve.js";
import { serveCommand } from "./serve.js";
import { statsCommand } from "./stats.js";
import { statusCommand } from "./status.js";
import { tasksCommand } from "./tasks.js";
import { templatesCommand } from "./templates.js";
import { tokenCommand } from "./token.js";
import { exportCommand, importCommand } from "./transfer.js";
import { webhookCommand } from "./webhook.js";
import { locksCommand, workflowsCommand } from "./workflows.js";

const manifest = createRequire(import.meta.url)("../../package.json") as Record<
  "version" | "description",
  string
>;

const COMMANDS = [
  serveCommand,
  migrateCommand,
  artifactsCommand,
  projectsCommand,
  tokenCommand,
  webhookCommand,
  workflowsCommand,
  templatesCommand,
  getCommand,
  putCommand,
  contextCommand,
  tasksCommand,
  statusCommand,
  locksCommand,
  costCommand,
  statsCommand,
  inboxCommand,
  answerCommand,
  approveCommand,
  rejectCommand,
  resolveCommand,
  cancelCommand,
  reopenCommand,
  budgetCommand,
  pauseCommand,
  resumeCommand,
  logCommand,
  diffCommand,
  explainCommand,
  verifyCommand,
  exportCommand,
  importCommand,
  purgeCommand,
  memoryCommand,
  mcpCommand,
  mcpConfigCommand,
  demoCommand,
];

/** Commands import the server or the MCP SDK only when they run, so that the others start quickly. */
export async function runProgram(argv: readonly string[]): Promise<void> {
  const program = new Command("stateboard").description(manifest.description).version(manifest.version);
  for (const create of COMMANDS) program.addCommand(refuseRepeatedOptions(create()));
  program.exitOverride(({ code, exitCode }) => {
    process.exit(exitCode === 0 || code === "stateboard" ? exitCode : EXIT.usage);
  });
  try {
    await program.parseAsync(argv);
  } catch (error) {
    const failure = asFailure(error);
    if (!failure) throw error;
    const line = printable(failure.message.replace(/\s*\n\s*/g, " "));
    program.error(`stateboard: ${line}`, { code: "stateboard", exitCode: failure.exitCode });
  }
}
