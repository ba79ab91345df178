// A blackboard: nobody tells an agent when to act. Each task names the state that it needs, and turns ready when
// that holds. The agents are scripted: where a real one would call a model, these do a little arithmetic.
import assert from "node:assert/strict";
import { createServer } from "stateboard";
import { Stateboard } from "stateboard/client";

const agents = {
  researcher: () => ({ path: "heights", value: [4.1, 3.8, 5.3] }),
  analyst: ({ heights }) => ({ path: "analysis", value: { highest: Math.max(...heights.value) } }),
  writer: ({ analysis }) => ({ path: "article", value: `The highest tide was ${analysis.value.highest} m.` }),
};

const spec = {
  goal: "Report the highest tide",
  fields: {
    heights: { write: ["researcher"], reducer: "append" },
    analysis: { write: ["analyst"] },
    article: { write: ["writer"] },
  },
  ops: [
    { id: "research", assignee: ["researcher"] },
    { id: "analyse", assignee: ["analyst"], when: [{ path: "heights", minItems: 3 }], inputs: ["heights"] },
    { id: "write", assignee: ["writer"], when: [{ path: "analysis", exists: true }], inputs: ["analysis"] },
  ].map((task) => ({ op: "task.create", ...task })),
};

/** Waits for the agent's tasks with a long poll, until `signal`. */
function run(workflow, name, signal) {
  const handle = ({ inputs, stage }) => stage({ op: "write", ...agents[name](inputs) });
  return workflow.as(name).work(handle, { signal, onError: console.error });
}

async function printUntilWritten(workflow) {
  for await (const { seq, agent, ops } of workflow.watch({ after: 1, signal: AbortSignal.timeout(60_000) })) {
    console.log(`${seq} ${agent}: ${ops.map(({ op, path, task }) => `${op} ${path ?? task}`).join(", ")}`);
    if (ops.some(({ path }) => path === "article")) return;
  }
}

const server = await createServer();
const stop = new AbortController();
try {
  // The root token acts as each agent here. In production, each has a token of its own.
  const board = new Stateboard({ url: server.url, token: server.adminToken });
  const workflow = await board.as("owner").createWorkflow(spec);
  console.log("Scripted agents, no model. All three start at once, and the state decides their order:");
  const working = Promise.all(Object.keys(agents).map((name) => run(workflow, name, stop.signal)));
  await Promise.race([printUntilWritten(workflow), working]);
  stop.abort();
  await working;

  const { value: article } = await workflow.get("article");
  console.log(`\n${article}`);
  assert.equal(article, "The highest tide was 5.3 m.");

  await workflow.as("researcher").append("heights", 6.2);
  const stale = [];
  for await (const task of workflow.tasks({ stale: true })) stale.push(task.id);
  console.log(
    `A new measurement came in, so these tasks are stale and can be reopened: ${stale.join(", ")}.`,
  );
  assert.deepEqual(stale, ["analyse", "write"]);
} finally {
  stop.abort();
  await server.close();
}
