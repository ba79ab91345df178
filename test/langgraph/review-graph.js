import { Annotation, Command, END, START, StateGraph, interrupt } from "@langchain/langgraph";
import { StateboardSaver, StateboardStore } from "../../src/langgraph/index.js";

// Run as a program, once to start the thread and once, with an answer, to resume it.
const [answer] = process.argv.slice(2);
const ran = [];
const node = (name, work) => async (state, config) => {
  ran.push(name);
  return { notes: [await work(state, config)] };
};

const graph = new StateGraph(
  Annotation.Root({ notes: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }) }),
)
  .addNode(
    "search",
    node("search", async (_state, { store }) => {
      await store.put(["sources"], "moon", { pulls: "the sea" });
      return "searched";
    }),
  )
  .addNode(
    "ask",
    node("ask", () => `approved by ${interrupt("Who approves?")}`),
  )
  .addNode(
    "write",
    node("write", async (_state, { store }) => (await store.get(["sources"], "moon")).value.pulls),
  )
  .addEdge(START, "search")
  .addEdge(START, "ask")
  .addEdge(["search", "ask"], "write")
  .addEdge("write", END)
  .compile({ checkpointer: new StateboardSaver(), store: new StateboardStore() });

const input = answer ? new Command({ resume: answer }) : { notes: ["start"] };
const state = await graph.invoke(input, { configurable: { thread_id: "review" } });
console.log(JSON.stringify({ ran: ran.sort(), notes: state.notes, asked: state.__interrupt__?.[0].value }));
