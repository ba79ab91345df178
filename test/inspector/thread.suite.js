import { join } from "node:path";
import { AIMessage, RemoveMessage, ToolMessage } from "@langchain/core/messages";
import { Annotation, MessagesAnnotation, START, StateGraph, interrupt } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { stepsOf } from "../../src/inspector/thread/steps.js";
import { StateboardSaver } from "../../src/langgraph/index.js";
import { finished, spawnProgram } from "../support/process.js";
import { ADMIN_TOKEN } from "../support/server.js";
import { accessible, press, shows, useInspector } from "./browser.js";

const { board, openRun } = useInspector();
/** A Python that has the client and LangGraph. */
const python = process.env.LANGGRAPH_PYTHON;

async function saved(builder, input, id) {
  const checkpointer = new StateboardSaver({ url: board.url, token: ADMIN_TOKEN });
  await builder
    .compile({ checkpointer })
    .invoke(input, { configurable: { thread_id: id }, recursionLimit: 100 });
  return checkpointer.workflowId(id);
}

function savedByJavaScript() {
  const call = { id: "call", name: "tide_table", args: { harbour: "Brest" } };
  const builder = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, plan: Annotation() }))
    .addSequence({
      planner: () => ({
        plan: { harbour: "Brest" },
        messages: [
          new AIMessage({ content: "Let me look.", tool_calls: [call] }),
          new AIMessage({ content: "Scratch that", id: "scratch" }),
        ],
      }),
      tools: () => ({
        messages: [
          new ToolMessage({ content: "Pleine mer à 06:12", tool_call_id: "call" }),
          new RemoveMessage({ id: "scratch" }),
        ],
      }),
      review: () => interrupt("Send it?"),
    })
    .addEdge(START, "planner");
  return saved(builder, { messages: [["user", "When is <b>high</b> tide?"]] }, "javascript");
}

async function savedByPython() {
  const env = { STATEBOARD_URL: board.url, STATEBOARD_TOKEN: ADMIN_TOKEN, LANGSMITH_TRACING: "false" };
  const ended = await finished(spawnProgram(python, [join(import.meta.dirname, "thread.py")], { env }));
  expect(ended).toMatchObject({ code: 0 });
  return ended.stdout.trim();
}

test.for([
  ["JavaScript", savedByJavaScript],
  ["Python", savedByPython],
])("a thread that %s saved reads as nodes, channels and messages", async ([language, save], { skip }) => {
  skip(language === "Python" && !python, "LANGGRAPH_PYTHON is not set");
  const id = await save();
  const page = await openRun({ id });
  const thread = page.getByRole("region", { name: "Thread" });
  await shows(thread, /waiting.*Next: review/s);
  const nodes = thread.locator(".trail > li > .row > strong");
  const order = ["review", "tools", "planner", "input"];
  await expect.poll(() => nodes.allInnerTexts()).toEqual(order);
  await shows(thread.getByRole("listitem"), /review.*interrupted/s);
  await shows(thread.getByRole("listitem"), /tools.*Pleine mer à 06:12Removes a message scratch/s);
  await accessible(page);

  await press(page, "Channels");
  await shows(page.getByRole("article", { name: "plan" }), /written by.*planner.*"harbour": "Brest"/s);
  await accessible(page);
  await page.getByRole("link", { name: "3 messages" }).click();
  await expect
    .poll(() => thread.getByRole("listitem").allInnerTexts())
    .toEqual([
      expect.stringMatching(/^User\s+When is <b>high<\/b> tide\?$/),
      expect.stringMatching(/^Assistant\s+Let me look\.\s+Calls tide_table.*Brest/s),
      expect.stringMatching(/^Tool\s+Pleine mer à 06:12$/),
    ]);
  await accessible(page);

  // LangGraph saves in the background, so the nodes' commits may come in any order.
  const commits = await board.admin.in(id).all("/audit");
  expect(stepsOf(commits).map(({ node }) => node)).toEqual(order);

  const isBeforeTools = ({ path, value }) =>
    path?.startsWith("checkpoints/") && value.next?.includes("tools");
  const { seq } = commits.find(({ ops }) => ops.some(isBeforeTools));
  await page.getByRole("slider").fill(String(seq));
  await shows(thread, "Scratch that");
});

test("a long conversation is rebuilt from its pieces", async () => {
  const text = (number) => `Turn ${number}: ${"é".repeat(number === 3 ? 300_000 : 50)}`;
  const builder = new StateGraph(MessagesAnnotation)
    .addNode("talk", ({ messages }) => ({ messages: [new AIMessage(text(messages.length))] }))
    .addEdge(START, "talk")
    .addConditionalEdges("talk", ({ messages }) => (messages.length < 55 ? "talk" : "__end__"));
  const page = await openRun({ id: await saved(builder, { messages: [] }, "long") }, { view: "Messages" });
  await page.getByText("55 messages").waitFor();
  await press(page, "Show earlier (5 messages)");
  await press(page, "Show all 300,008 characters");
  await expect
    .poll(() => page.locator(".prose").allTextContents())
    .toEqual(Array.from({ length: 55 }, (_, number) => text(number)));
});
