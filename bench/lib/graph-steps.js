import assert from "node:assert/strict";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { freshName, range, value } from "./load.js";

/** Each step adds a message. A run ends when the thread's length is a multiple of its input and its steps. */
export function replyingGraph(checkpointer, steps) {
  return new StateGraph(MessagesAnnotation)
    .addNode("reply", () => ({ messages: [{ role: "assistant", content: value() }] }))
    .addEdge(START, "reply")
    .addConditionalEdges("reply", ({ messages }) => (messages.length % (steps + 1) === 0 ? END : "reply"))
    .compile({ checkpointer });
}

/** Each worker takes one new thread after another through `runs` runs. A run ends once all of it is saved. */
export async function graphSteps(checkpointer, { threads, runs, steps, durability, seconds }) {
  const graph = replyingGraph(checkpointer, steps);
  const started = performance.now();
  let done = 0;
  const lastThreads = await Promise.all(
    range(threads).map(async () => {
      for (;;) {
        const config = { configurable: { thread_id: freshName() }, durability, recursionLimit: steps + 1 };
        for (let run = 0; run < runs; run++) await graph.invoke({ messages: [value()] }, config);
        done += runs * steps;
        if (performance.now() - started > seconds * 1000) return config;
      }
    }),
  );
  const rate = done / ((performance.now() - started) / 1000);
  for (const config of lastThreads)
    assert.equal((await graph.getState(config)).values.messages.length, runs * (steps + 1));
  return { rate, done };
}
