import { callerWith } from "../support/http.js";

export { approval, ids, many, spyOn, task } from "../isolation/support.js";

export const question = (id, to) => ({ op: "question.ask", id, to, title: "Where?" });
export const timeOf = (board) => new Date(board.now).toISOString();

/** Claims the task, lets time pass, and completes it or, with an `error`, fails it for good. */
export async function run(board, worker, task, { seconds = 0, ...report } = {}) {
  const { lease } = await worker.ok.post(`/tasks/${task}/claim`, { leaseSeconds: 3600 });
  board.advance(seconds);
  const body = {
    token: lease.token,
    ...report,
    ...(report.error && { error: { ...report.error, retryable: false } }),
  };
  await worker.ok.post(`/tasks/${task}/${report.error ? "fail" : "complete"}`, body);
}

let projects = 0;

/** A project of its own for one test. */
export function freshProject(board) {
  const admin = board.admin.with({ "stateboard-project": `p${++projects}` });
  const lead = admin.as("lead");
  const start = async (id, spec) => lead.in((await lead.ok.post("/v1/workflows", { id, ...spec })).id);
  // Nobody decides a request that their own token made.
  const agent = async (name, rights) =>
    callerWith(board.server, (await admin.ok.post("/v1/tokens", { agent: name, ...rights })).token);
  return { admin, lead, start, agent };
}
