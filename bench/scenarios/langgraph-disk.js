import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { StateboardSaver } from "../../dist/langgraph/index.js";
import { openCheckpointer } from "../lib/langgraph.js";
import { startPostgres, tableBytes } from "../lib/postgres.js";
import { startStateboard } from "../lib/stateboard.js";

/** How much the tables grow while a real graph adds one message at each step. */
async function growth(url, checkpointer, steps) {
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("reply", () => ({
      messages: [{ role: "assistant", content: randomBytes(150).toString("base64") }],
    }))
    .addEdge(START, "reply")
    .addConditionalEdges("reply", ({ messages }) => (messages.length < steps ? "reply" : END))
    .compile({ checkpointer });
  const config = { configurable: { thread_id: "thread" }, recursionLimit: steps + 1, durability: "sync" };
  const before = await tableBytes(url);
  await graph.invoke({ messages: [] }, config);
  assert.equal((await graph.getState(config)).values.messages.length, steps);
  return { bytes: (await tableBytes(url)) - before };
}

export default async function langgraphDisk(lab) {
  const database = await startPostgres(lab);
  const steps = lab.size(1000);
  return [
    {
      title: `Disk for a graph of ${steps} steps, each adding a message of 200 characters`,
      target: "under a tenth of the peer's",
      figure: "bytes",
      unit: "bytes",
      rounds: 1,
      contenders: {
        async Stateboard() {
          const url = await database();
          const { port, headers } = await startStateboard(lab, url);
          return growth(
            url,
            new StateboardSaver({ url: `127.0.0.1:${port}`, token: headers.authorization }),
            steps,
          );
        },
        async "LangGraph checkpointer"() {
          const url = await database();
          return growth(url, await openCheckpointer(lab, url), steps);
        },
      },
    },
  ];
}
