import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { freshName, range, value } from "./load.js";

export const RUNS = 4;
export const STEPS = 5;

/** A baseline brings its own saver and client. */
export async function saverFor({ checkout, port, headers }) {
  const { StateboardSaver } = await import(pathToFileURL(join(checkout, "dist/langgraph/index.js")));
  return new StateboardSaver({ url: `127.0.0.1:${port}`, token: headers.authorization });
}

/** Each step adds a message. A run ends when the thread's length is a multiple of its input and its steps. */
function replyingGraph(checkpointer, steps) {
  return new StateGraph(MessagesAnnotation)
    .addNode("reply", () => ({ messages: [{ role: "assistant", content: value() }] }))
    .addEdge(START, "reply")
    .addConditionalEdges("reply", ({ messages }) => (messages.length % (steps + 1) === 0 ? END : "reply"))
    .compile({ checkpointer });
}

/** Each worker takes one new thread after another through its runs. A run ends once all of it is saved. */
export async function graphSteps(checkpointer, { threads, steps = STEPS, durability, seconds }) {
  const graph = replyingGraph(checkpointer, steps);
  const started = performance.now();
  let done = 0;
  const lastThreads = await Promise.all(
    range(threads).map(async () => {
      for (;;) {
        const config = { configurable: { thread_id: freshName() }, durability, recursionLimit: steps + 1 };
        for (let run = 0; run < RUNS; run++) await graph.invoke({ messages: [value()] }, config);
        done += RUNS * steps;
        if (performance.now() - started > seconds * 1000) return config;
      }
    }),
  );
  const rate = done / ((performance.now() - started) / 1000);
  for (const config of lastThreads)
    assert.equal((await graph.getState(config)).values.messages.length, RUNS * (steps + 1));
  return { rate, steps: done };
}
