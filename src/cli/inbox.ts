import { setTimeout } from "node:timers/promises";
import type { Command } from "commander";
import { StateboardError, isTransient } from "../client/errors.js";
import type { Schemas, Stateboard } from "../client/index.js";
import { type ClientFlags, clientCommand, connect } from "./connection.js";
import { note, print, printJson, printLines, shortTime } from "./output.js";
import { pauseCommands } from "./pause-commands.js";
import { type Row, rowLines } from "./rows.js";
import { commandLine } from "./shell-word.js";

type Waiting = Schemas["AttentionItem"];

/** A workflow that a guard rail has paused. Its `id` is the rail. */
interface Pause {
  readonly kind: "pause";
  readonly workflow: string;
  readonly id: string;
  readonly title: string | undefined;
  readonly commands: string[];
}

type Item = Waiting | Pause;

type Flags = ClientFlags & { follow?: boolean; all?: boolean };

/** A pause ends no long poll, so each is short. */
const WAIT_SECONDS = 5;
const RETRY_MILLISECONDS = 2000;

/** A handoff has no command: only a worker can take a task over. */
const KINDS: Record<Waiting["kind"], { label: string; commands: string[] }> = {
  question: { label: "Question", commands: ["answer"] },
  approval: { label: "Approval", commands: ["approve", "reject"] },
  proposal: { label: "Proposal", commands: ["approve --proposal", "reject --proposal"] },
  effect: { label: "Effect", commands: ["resolve"] },
  handoff: { label: "Handoff", commands: [] },
};

export function inboxCommand(): Command {
  return clientCommand(
    "inbox",
    "list what waits for you: questions, approvals, proposals, effects in doubt and guard rails' pauses",
  )
    .argument("[workflow]", "only this workflow's")
    .option("--all", "what waits for anyone; for an admin")
    .option("-f, --follow", "go on printing them as they come")
    .action(async (workflow: string | undefined, flags: Flags) => {
      const board = connect(flags);
      const list = (): Promise<Item[]> => listInbox(board, workflow, flags);
      const items = await list();
      if (flags.json && !flags.follow) return printJson(items);
      if (items.length === 0) {
        const { agent } = await board.whoami();
        const status = commandLine("status", [workflow ?? "WORKFLOW"], flags);
        const yet = flags.follow ? " yet" : "";
        note(
          flags.all
            ? `Nothing waits${yet}.`
            : `Nothing waits for ${JSON.stringify(agent)}${yet}. To see what waits for other names: ${status}`,
        );
      }
      let changedFrom = "";
      const listOnChange = async (): Promise<Item[]> => {
        const query = { workflow, all: flags.all, changedFrom, waitSeconds: WAIT_SECONDS };
        changedFrom = (await board.call("GET /v1/attention", { query })).digest ?? "";
        return list();
      };
      for await (const item of flags.follow ? follow(listOnChange, items) : items)
        await (flags.json ? printJson(item) : printItem(item, flags));
    });
}

async function listInbox(board: Stateboard, only: string | undefined, flags: Flags): Promise<Item[]> {
  const items: Item[] = await board.attention({ workflow: only, all: flags.all }).all();
  const summaries =
    only === undefined ? board.workflows({ status: "paused" }) : await summaryOf(board, only, flags);
  for await (const summary of summaries) {
    const { id: workflow, pausedBy, reason: title } = summary;
    if (pausedBy)
      items.push({ kind: "pause", workflow, id: pausedBy, title, commands: pauseCommands(summary, flags) });
  }
  return items;
}

/** A mistyped workflow must not look like a quiet one. One that is followed may be yet to start. */
async function summaryOf(board: Stateboard, id: string, { follow }: Flags): Promise<Schemas["Workflow"][]> {
  try {
    return [await board.workflow(id).call("GET W")];
  } catch (error) {
    if (follow && error instanceof StateboardError && error.code === "not_found") return [];
    throw error;
  }
}

async function* follow(list: () => Promise<Item[]>, first: Item[]): AsyncGenerator<Item> {
  const keyOf = (item: Item): string =>
    JSON.stringify([item.kind, item.workflow, item.id, item.kind === "pause" ? item.title : item.since]);
  let [items, isReachable] = [first, true];
  let printed = new Set<string>();
  for (;;) {
    yield* items.filter((item) => !printed.has(keyOf(item)));
    printed = new Set(items.map(keyOf));
    try {
      items = await list();
      isReachable = true;
    } catch (error) {
      if (!isTransient(error)) throw error;
      if (isReachable) note(`stateboard: ${error.message} Still trying.`);
      isReachable = false;
      await setTimeout(RETRY_MILLISECONDS);
    }
  }
}

async function printItem(item: Item, flags: ClientFlags): Promise<void> {
  if (item.kind === "pause") {
    await printLines(
      rowLines([
        ["Paused by", item.id],
        ["Workflow", item.workflow],
        ["Reason", item.title],
      ]),
    );
    return print(...item.commands, "");
  }
  const { label, commands } = KINDS[item.kind];
  const rows: Row[] = [
    [label, item.id],
    ["Workflow", item.workflow],
    ["From", `${item.from}, at ${shortTime(item.since)}`],
    ...(item.forYou === false
      ? [["For", item.to?.join(", ") ?? "whoever the spec lets decide"] satisfies Row]
      : []),
    ["Title", item.title],
  ];
  await printLines(rowLines(rows));
  const yours = item.forYou === false ? [] : commands;
  await print(...yours.map((command) => commandLine(command, [item.workflow, item.id], flags)), "");
}
