// A coordinator splits a question among researchers who work in parallel, then joins what they found.
// The agents are scripted: where a real one would call a model, these look the answer up in NOTES.
import assert from "node:assert/strict";
import { createServer } from "stateboard";
import { Stateboard } from "stateboard/client";

const NOTES = {
  moon: "The Moon's pull raises two bulges of water.",
  sun: "The Sun adds to them at new and full moon.",
  coast: "The shape of a coast changes their height.",
};
const topics = Object.keys(NOTES);

async function research({ agent, task, stage }) {
  // The first try at one topic fails, to show a retry.
  if (task.id === "coast" && task.attempt === 1) throw new Error("The search timed out");
  // The finding, its cost and the task's completion are one commit.
  stage(
    { op: "write", path: "findings", value: NOTES[task.input.topic] },
    { op: "budget.spend", name: "usd", amount: 0.1 },
  );
  console.log(`${agent} researched "${task.id}" on attempt ${task.attempt}`);
}

async function report({ agent, inputs, stage }) {
  const findings = inputs.findings.value;
  stage({ op: "write", path: "report", value: findings.toSorted().join(" ") });
  console.log(`${agent} joined ${findings.length} findings`);
}

const server = await createServer();
try {
  // The root token acts as each agent here. In production, each has a token of its own.
  const board = new Stateboard({ url: server.url, token: server.adminToken });
  const lead = await board.as("lead").createWorkflow({
    goal: "Explain the tides",
    agents: { "researcher_*": { roles: ["researcher"] } },
    fields: {
      findings: { write: ["role:researcher"], reducer: "union" },
      report: { write: ["lead"] },
    },
    budgets: { usd: { limit: 1 } },
    autoComplete: true,
  });
  await lead.commit([
    ...topics.map((topic) => ({
      op: "task.create",
      id: topic,
      input: { topic },
      assignee: ["role:researcher"],
    })),
    { op: "task.create", id: "report", dependsOn: topics, inputs: ["findings"], assignee: ["lead"] },
  ]);
  console.log(`Scripted agents, no model. lead planned ${topics.length} searches and a report`);

  const options = {
    untilIdle: true,
    onError: (error, job) => console.log(`${job?.agent} failed at "${job?.task.id}": ${error.message}`),
  };
  const researchers = ["researcher_a", "researcher_b", "researcher_c"];
  await Promise.all(researchers.map((name) => lead.as(name).work(research, options)));
  await lead.work(report, options);

  const { status, steps, budgets } = await lead.call("GET W");
  console.log(`\n${(await lead.get("report")).value}`);
  console.log(`The workflow is ${status} after ${steps} steps, and spent ${budgets[0].spent} of 1 usd.`);
  assert.deepEqual([status, steps, budgets[0].spent], ["completed", 5, 0.3]);
} finally {
  await server.close();
}
