import { expect } from "vitest";
import { NO_SEQ, refuseIf, selects } from "./model.js";

const OPEN_IN_A_PAUSE =
  /^(task\.(heartbeat|complete|fail|release|handoff(\.decline)?)|approval\.decide|budget\.settle|message\.ack)$/;

const isUnfinished = ({ phase }) => phase === "waiting" || phase === "running";
const isInUse = ({ phase }) => phase === "running" || phase === "completed";
const inputVersion = ({ fields }) => fields.loose?.version ?? 0;
const dependantsOf = ({ tasks }, id) =>
  Object.values(tasks).filter(({ dependsOn }) => dependsOn.includes(id));

function holds({ fields }, { path, equals, minItems }) {
  return minItems ? fields[path]?.items.length >= minItems : fields[path]?.value === equals;
}

/** Readiness is worked out afresh each time, where the server keeps counters and indexes. */
function obstacleOf(state, { dependsOn, approval, when, retryAt }) {
  const dependencies = dependsOn.map((id) => state.tasks[id]);
  const decision = approval ? (state.approvals[approval]?.status ?? "pending") : "approved";
  if (dependencies.some(({ phase }) => phase === "failed" || phase === "cancelled"))
    return "failedDependency";
  if (dependencies.some(isUnfinished)) return "dependency";
  if (decision !== "approved") return decision === "pending" ? "approval" : "refusedApproval";
  if (!when.every((condition) => holds(state, condition))) return "condition";
  return retryAt && "retry";
}

export function statusOf(state, task) {
  if (task.phase !== "waiting") return task.phase;
  return obstacleOf(state, task) ? "blocked" : "ready";
}

export function assigneesOf(task) {
  return task.escalated ? task.escalateTo : task.assignee;
}

function isPaused(state) {
  const left = Object.values(state.tasks).filter(isUnfinished);
  const cannotRun = (task) =>
    task.phase === "waiting" &&
    ["failedDependency", "dependency", "refusedApproval"].includes(obstacleOf(state, task));
  return left.length > 0 && left.every(cannotRun);
}

function checkStatus({ before, agent }, { op }) {
  const gives = op === "task.claim" || op === "task.handoff.accept";
  refuseIf(isPaused(before) && (gives || (agent !== "lead" && !OPEN_IN_A_PAUSE.test(op))), "workflow_paused");
}

function find({ state }, id) {
  refuseIf(!state.tasks[id], "not_found");
  return state.tasks[id];
}

function managed(draft, id, phases) {
  refuseIf(draft.agent !== "lead", "forbidden");
  refuseIf(!phases.includes(find(draft, id).phase), "invalid_transition");
  return find(draft, id);
}

function held(draft, { task: id, token }) {
  const task = find(draft, id);
  refuseIf(task.lease?.token !== token, "lease_lost");
  refuseIf(task.lease.holder !== draft.agent, "forbidden");
  return task;
}

function lend({ agent, now }, task, { leaseSeconds }, { lease }) {
  task.lease = { holder: agent, token: lease?.token, leaseSeconds, until: now + leaseSeconds };
}

function leave(task, phase) {
  Object.assign(task, { phase, lease: undefined, retryAt: undefined });
  if (phase !== "completed") Object.assign(task, { stale: false, undermined: false });
}

function failAttempt(task, retryable, retryAt) {
  task.errorCount++;
  const retries = ++task.failures < (task.maxAttempts ?? 3) && retryable;
  const escalates = !retries && task.escalateTo && !task.escalated;
  leave(task, retries || escalates ? "waiting" : "failed");
  if (retries) task.retryAt = retryAt;
  if (escalates) Object.assign(task, { escalated: true, failures: 0 });
}

function markStale(state, task) {
  if (!isInUse(task) || task.stale) return;
  task.stale = true;
  if (task.phase === "completed") spreadFrom(state, task);
}

function spreadFrom(state, { id }) {
  for (const dependant of dependantsOf(state, id)) markStale(state, dependant);
}

function offered(draft, id, mayAnswer) {
  const task = find(draft, id);
  refuseIf(!task.lease?.offeredTo, "invalid_transition");
  refuseIf(!mayAnswer(task.lease).includes(draft.agent), "forbidden");
  return task;
}

const operations = {
  "task.create"({ state, agent }, plan) {
    refuseIf(agent !== "lead", "forbidden");
    refuseIf(state.tasks[plan.id], "already_exists");
    state.tasks[plan.id] = {
      ...plan,
      phase: "waiting",
      attempt: 0,
      failures: 0,
      errorCount: 0,
      stale: false,
    };
  },
  "task.edit"(draft, { task, dependsOn }) {
    managed(draft, task, ["waiting", "completed", "failed", "cancelled"]).dependsOn = dependsOn;
  },
  "task.cancel"(draft, { task }) {
    leave(managed(draft, task, ["waiting", "running", "failed"]), "cancelled");
  },
  "task.reopen"(draft, { task: id }) {
    const task = managed(draft, id, ["completed", "failed", "cancelled"]);
    if (task.phase === "completed") {
      spreadFrom(draft.state, task);
      for (const dependant of dependantsOf(draft.state, id).filter(isInUse)) dependant.undermined = true;
    }
    leave(Object.assign(task, { attempt: 0, failures: 0, escalated: false, result: undefined }), "waiting");
  },
  "task.claim"(draft, operation, result) {
    const { state, agent } = draft;
    const task = find(draft, operation.task);
    refuseIf(!selects(assigneesOf(task), agent), "forbidden");
    refuseIf(task.phase !== "waiting", "invalid_transition");
    refuseIf(/approval/i.test(obstacleOf(state, task)), "approval_required");
    refuseIf(obstacleOf(state, task), "invalid_transition");
    const stale = task.dependsOn.some((id) => state.tasks[id].stale);
    Object.assign(task, { phase: "running", attempt: task.attempt + 1, pinned: inputVersion(state), stale });
    lend(draft, task, operation, result);
    state.steps++;
  },
  "task.heartbeat"(draft, operation) {
    const { lease } = held(draft, operation);
    lease.until = draft.now + lease.leaseSeconds;
    return NO_SEQ;
  },
  "task.complete"(draft, { result, ops, acceptStale, ...operation }) {
    const task = held(draft, operation);
    refuseIf(!acceptStale && (task.undermined || hasMovedInput(draft.state, task)), "stale_inputs");
    for (const inner of ops) draft.operations[inner.op](draft, inner);
    leave(Object.assign(task, { result }), "completed");
    if (task.stale) spreadFrom(draft.state, task);
  },
  "task.fail"(draft, operation) {
    const task = held(draft, operation);
    const retryAt = task.retryDelaySeconds && draft.now + task.retryDelaySeconds * 2 ** task.failures;
    failAttempt(task, operation.error.retryable ?? true, retryAt);
  },
  "task.release"(draft, operation) {
    leave(held(draft, operation), "waiting");
  },
  "task.handoff"(draft, operation) {
    const { lease } = held(draft, operation);
    refuseIf(operation.to.includes(draft.agent), "invalid_request");
    lease.offeredTo = operation.to;
  },
  "task.handoff.accept"(draft, operation, result) {
    lend(
      draft,
      offered(draft, operation.task, ({ offeredTo }) => offeredTo),
      operation,
      result,
    );
  },
  "task.handoff.decline"(draft, { task }) {
    offered(draft, task, ({ offeredTo, holder }) => [...offeredTo, holder]).lease.offeredTo = undefined;
  },
};

function hasMovedInput(state, { inputs, pinned }) {
  return inputs.length > 0 && pinned !== inputVersion(state);
}

function expire({ state, now }) {
  const due = Object.values(state.tasks).filter(({ lease, retryAt }) => (lease?.until ?? retryAt) <= now);
  for (const task of due) {
    if (task.lease) failAttempt(task, true);
    else task.retryAt = undefined;
  }
  return due.length > 0;
}

function settle({ state }) {
  const loops = (id, path) =>
    path.includes(id) || state.tasks[id].dependsOn.some((next) => loops(next, [...path, id]));
  refuseIf(
    Object.keys(state.tasks).some((id) => loops(id, [])),
    "dependency_cycle",
  );
  for (const task of Object.values(state.tasks)) if (hasMovedInput(state, task)) markStale(state, task);
}

async function compareAt(caller, agent, state, seq) {
  if (agent !== "lead") return;
  const expected = Object.keys(state.tasks)
    .sort()
    .map((id) => {
      const task = state.tasks[id];
      const { attempt, errorCount, stale, lease, result = null } = task;
      const [status, assignee] = [statusOf(state, task), assigneesOf(task)];
      const blocked = status === "blocked" && { blockedOn: obstacleOf(state, task) };
      return {
        id,
        status,
        assignee,
        attempt,
        errorCount,
        stale,
        result,
        holder: lease?.holder ?? null,
        ...blocked,
      };
    });
  expect(await caller.all(`/tasks?at=${seq}`), `tasks at ${seq}`).toMatchObject(expected);
}

async function compareAtEnd(lead, { state }) {
  const { status, steps, progress } = await lead.ok.get();
  expect({ status, steps }).toEqual({ status: isPaused(state) ? "paused" : "running", steps: state.steps });
  for (const name of ["blocked", "ready", "running", "completed", "failed", "cancelled"]) {
    const ids = Object.keys(state.tasks).filter((id) => statusOf(state, state.tasks[id]) === name);
    expect((await lead.all(`/tasks?status=${name}`)).map(({ id }) => id)).toEqual(ids.sort());
    expect(progress[name]).toBe(ids.length);
  }
}

/** A task's one possible input is the field `loose`. `task-draws.js` makes its operations. */
export const tasks = {
  initialState: { tasks: {}, steps: 0 },
  operations,
  checkStatus,
  expire,
  settle,
  compareAt,
  compareAtEnd,
  outcomes: [
    "invalid_transition",
    "lease_lost",
    "stale_inputs",
    "approval_required",
    "dependency_cycle",
    "workflow_paused",
  ],
};
