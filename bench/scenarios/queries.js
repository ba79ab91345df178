import assert from "node:assert/strict";
import { ORIGINALS, multiplyWorkflows } from "../lib/crowd.js";
import { drain, load } from "../lib/load.js";
import { query, startPostgres } from "../lib/postgres.js";
import { startStateboard } from "../lib/stateboard.js";

const ANSWER = 50;

/** It has an open question and, if it fails, a failed task with a cost. */
async function addRefund(board, id, { goal, to, fails }) {
  const ops = [
    { op: "task.create", id: "pay" },
    { op: "question.ask", id: "where", to: [to], title: "Where to?" },
  ];
  const agents = { worker: { roles: ["clerk"] }, ana: { roles: ["manager"] } };
  await board.admin.send("POST", "/v1/workflows", { id, goal, agents, labels: { customer: id.at(-1) }, ops });
  if (!fails) return;
  const task = `/v1/workflows/${id}/tasks/pay`;
  const { lease } = await board.send("POST", `${task}/claim`, {});
  const report = { error: { message: "Card declined", retryable: false }, cost: { usd: 0.02 } };
  await board.send("POST", `${task}/fail`, { token: lease.token, ...report });
}

/** The caller is a member of every workflow. The older ones have failures too, and wait for other names and roles. */
async function filled(lab, url, workflows) {
  const board = await startStateboard(lab, url);
  await drain(8, ORIGINALS, (n) => {
    const to = n % 2 ? "ana" : "role:manager";
    return addRefund(board, `old${n}`, { goal: `Refund order ${n}`, to, fails: n % 10 === 0 });
  });
  await multiplyWorkflows(url, Math.max(1, Math.round(workflows / ORIGINALS)));
  const today = new Date().toISOString();
  await drain(8, ANSWER, (n) => {
    const to = n % 2 ? "worker" : "role:clerk";
    return addRefund(board, `new${n}`, { goal: `Refund the disputed order ${n}`, to, fails: true });
  });
  const [{ count }] = await query(url, "SELECT count(*) FROM workflows");
  return { board, today, count };
}

export default async function queries(lab) {
  const database = await startPostgres(lab);
  const sides = [
    await filled(lab, await database(), lab.size(100_000)),
    await filled(lab, await database(), 1000),
  ];
  const asked = {
    "A page of failed tasks": [ANSWER, ({ today }) => `tasks?status=failed&since=${today}`],
    "The attention list": [ANSWER, () => "attention"],
    "One day's statistics": [10, ({ today }) => `stats?by=label:customer&since=${today}`],
    "A search of workflows": [ANSWER, () => "workflows?search=disputed+order"],
    "A search that finds nothing": [0, () => "workflows?search=refund+order+lost"],
  };
  return Object.entries(asked).map(([title, [items, pathOf]]) => {
    const ask = async (side) =>
      assert.equal((await side.board.send("GET", `/v1/${pathOf(side)}`)).items.length, items);
    return {
      title,
      target: "at most 3",
      figure: "p50",
      unit: "ms",
      contenders: Object.fromEntries(
        sides.map((side) => [`${side.count} workflows`, () => load(1, lab.seconds, () => ask(side))]),
      ),
    };
  });
}
