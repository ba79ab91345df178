import { hash } from "node:crypto";
import { createInterface } from "node:readline";
import type { Command } from "commander";
import type { Workflow } from "../client/index.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { note, print, printJson, printLines } from "./output.js";
import { type Row, rowLines } from "./rows.js";
import { fromShellWord } from "./shell-word.js";

const CODE_CHARACTERS = 20;

export interface DecisionFlags extends ClientFlags {
  readonly yes?: boolean;
  readonly confirm?: string;
}

export interface Decision {
  /** What is being decided. If these change before the person has agreed, nothing is sent. */
  readonly subject: readonly Row[];
  /** Shown after the subject, and free to change. */
  readonly more?: readonly Row[];
  /** Undefined if the person only looks. */
  readonly action: Action | undefined;
}

interface Action {
  /** Holds no stored text, since it is printed at the left margin. */
  readonly question: string;
  /** Carries the versions that were shown, wherever the server takes them. */
  send(options: { dryRun?: true }): Promise<Outcome>;
}

interface Outcome {
  readonly reply: object;
  readonly summary: string;
}

export function decisionCommand(name: string, description: string): Command {
  return withConfirmation(
    clientCommand(name, description).argument("<workflow>", "the workflow's id", fromShellWord),
  );
}

export function withConfirmation(command: Command): Command {
  return command
    .option("--confirm <code>", "do not ask, if it is still as it was shown with this code")
    .option("-y, --yes", "do not ask, whatever it is now");
}

export function decide(
  flags: DecisionFlags,
  workflowId: string,
  load: (workflow: Workflow) => Promise<Decision>,
): Promise<void> {
  const workflow = connect(flags).workflow(workflowId);
  return decideAbout(flags, ["Workflow", workflowId], () => load(workflow));
}

/** Shows what is being decided, gets the person's word, and sends the decision. */
export async function decideAbout(
  flags: DecisionFlags,
  heading: Row,
  load: () => Promise<Decision>,
): Promise<void> {
  const [{ agent }, { subject, more = [], action }] = await Promise.all([connect(flags).whoami(), load()]);
  const codeOf = (rows: readonly Row[]): string =>
    hash("sha256", JSON.stringify([heading, rows])).slice(0, CODE_CHARACTERS);
  const code = codeOf(subject);

  const lines = rowLines([["You are", agent], heading, ...subject, ...more]);
  if (flags.json) for (const line of lines) note(line);
  else await printLines(lines);
  if (!action) return;

  if (flags.confirm !== undefined) requireSame(flags.confirm, code);
  else if (!flags.yes) {
    // Nobody is asked about a decision that would be refused.
    await action.send({ dryRun: true });
    if (!process.stdin.isTTY || !process.stderr.isTTY || !(flags.json ?? process.stdout.isTTY))
      throw new Failure(EXIT.usage, `Nothing was done yet. To go ahead, add --confirm ${code}`);
    if (!(await agrees(action.question))) throw new Failure(EXIT.failed, "Nothing was done.");
    requireSame(code, codeOf((await load()).subject));
  }
  const { reply, summary } = await action.send({});
  await (flags.json ? printJson(reply) : print(summary));
}

function requireSame(shown: string, present: string): void {
  if (shown === present) return;
  throw new Failure(EXIT.conflict, "It is no longer as you were shown it, so nothing was done. Look again.");
}

/** The end of input is a no. */
async function agrees(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const answer: IteratorResult<string, unknown> = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return !answer.done && /^y(es)?$/i.test(answer.value.trim());
}
