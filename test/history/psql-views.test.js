import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { defaultFields } from "../../src/kernel/workflow/default-fields.js";
import { isolated, uniqueName } from "../support/databases.js";
import { useBoard } from "../support/server.js";

const board = useBoard();
const page = readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8");
const blocks = [...page.matchAll(/^```sql\n([^]*?)^```/gm)].map(([, block]) => block);
const VIEWS = ["workflow_summaries", "fields", "list_items", "tasks", "artifacts", "audit_log"];

const ODD = 'NUL \0, half \ud800, whole 🌊, spelled \\u0000, both \\\0, "quoted"';
const readable = (text) => text?.toWellFormed().replaceAll("\0", "\ufffd") ?? null;
const time = (text) => (text ? new Date(text) : null);
const list = { reducer: "append", write: ["*"] };

const OWNER_RULES = {
  "a/**": { write: ["ann", "role:editor"] },
  "a/*/x": { write: ["bob*"] },
  "a/b/*": { write: [] },
  "a/inherits": { read: ["*"] },
  "a/{agent}/own/**": { write: ["{agent}", "ann"] },
  "agents/{agent}/**": { read: ["*"] },
  "shared/**": { write: ["bob"] },
  "work/{task}": { write: ["{task}"] },
  unsaid: {},
};
const OWNERS = {
  "a/c": ["ann", "role:editor"],
  "a/c/x": ["bob*"],
  "a/c/x/y": ["ann", "role:editor"],
  "a/b/x": [],
  "a/inherits": ["ann", "role:editor"],
  "a/bob/own/1/2": ["bob", "ann"],
  "a/bob/own": ["ann", "role:editor"],
  "a/*/own/1": ["ann"],
  "agents/bob/note": ["bob"],
  "shared/note": ["bob"],
  "work/held": ["bob"],
  "work/free": [],
  unsaid: ["role:coordinator"],
};

const workflows = {};
let rows, answers, refusals;

const create = async (id, spec) => (workflows[id] = await board.workflow({ id, ...spec }));
const commit = (caller, ...ops) => caller.ok.post("/commits", { ops });
const write = (path, value) => ({ op: "write", path, value });
const rowsOf = (view, id) => rows[view].filter(({ workflow }) => workflow === id);

async function failTask(caller, id, message) {
  const { token } = (await caller.ok.post(`/tasks/${id}/claim`)).lease;
  await caller.ok.post(`/tasks/${id}/fail`, { token, error: { message } });
}

async function runTides() {
  const budgets = { usd: { limit: 5 }, unused: { limit: 1 } };
  const lead = await create("tides", {
    goal: "Explain the tides",
    labels: { team: "sea" },
    budgets,
    fields: { notes: list },
  });
  const ann = lead.as("ann");
  await lead.ok.post("/tasks", { id: "done", title: "Write", budgets: { usd: { limit: 1 } } });
  const { token } = (await lead.ok.post("/tasks/done/claim")).lease;
  await lead.ok.post("/budgets/usd/spend", { amount: 0.1, task: "done" });
  await lead.ok.post("/budgets/usd/spend", { amount: 0.2 });
  board.advance(1.5);
  await lead.ok.post("/tasks/done/complete", { token, result: { pages: 2 } });
  await lead.ok.put("/artifacts/report", "bytes");
  await lead.ok.post("/tasks", {
    id: "find",
    title: "Find",
    assignee: "ann",
    maxAttempts: 5,
    retryDelaySeconds: 0,
  });
  await lead.ok.post("/tasks", {
    id: "sum",
    dependsOn: ["done", "find"],
    parent: "done",
    priority: 7,
    deadline: "2031-01-01T00:00:00Z",
  });
  await failTask(ann, "find", "No data");
  await failTask(ann, "find", "Timed out");
  await ann.ok.post("/tasks/find/claim", { leaseSeconds: 3600 });
  await lead.ok.post("/commits", { ops: [write("shared/plan", "Three parts")], reason: "A start" });
  await commit(lead, write("shared/plan", "Ten parts"), write("notes", [1, 2]));
  await commit(ann, write("notes", [3]), write("agents/ann/private", { a: 1 }));
}

async function runLists() {
  const fields = {
    log: list,
    set: { ...list, reducer: "union" },
    recent: { ...list, itemTtlSeconds: 10 },
    gone: list,
    empty: list,
  };
  const lead = await create("lists", { fields });
  const compact = (path, throughSeq) => ({
    op: "compact",
    path,
    throughSeq,
    summary: `through ${throughSeq}`,
  });
  const addToAll = (...items) =>
    commit(lead, ...["log", "set", "recent", "gone"].map((path) => write(path, items)));
  const first = await addToAll(1, 2);
  board.advance(6);
  const second = await addToAll(2, [3]);
  await commit(
    lead,
    write("empty", []),
    write("log", [4]),
    compact("log", first.seq),
    compact("recent", first.seq),
    write("recent", [4]),
  );
  const third = await addToAll(5);
  workflows.fork = lead.in((await lead.ok.post("/fork", { id: "fork" })).id);
  await commit(workflows.fork, write("log", [6]));
  // Only the summary of `recent` expires: what its commit appended stays.
  board.advance(5);
  await commit(lead, compact("log", second.seq), { op: "delete", path: "set" });
  await commit(lead, write("set", [9]));
  const restored = await create("restored", { fields });
  const { seq } = await commit(restored, write("log", [1, 2]));
  await commit(restored, write("log", [3]), compact("log", seq));
  await commit(restored, { op: "restore", at: seq });
  await commit(restored, write("log", [third.seq]));
  await lead.ok.post("/commits", { ops: [write("gone", ["secret"])], reason: "secret" });
  await board.admin.in("lists").ok.post("/erase", { path: "gone" });
  await commit(lead, write("gone", ["after"]));
}

async function runOwners() {
  const lead = await create("owners", { fields: OWNER_RULES });
  await commit(board.admin.in("owners"), ...Object.keys(OWNERS).map((path) => write(path, 1)));
  await lead.ok.post("/tasks", { id: "held", assignee: "bob" });
  await lead.as("bob").ok.post("/tasks/held/claim", { leaseSeconds: 3600 });

  await create("defaults");
  const value = { title: "t", chosen: "c", tool: "t", raw: 1 };
  const paths = Object.keys(defaultFields).map(pathUnder);
  await commit(
    board.admin.in("defaults"),
    ...paths.map((path) => write(path, path === "decisions" ? [value] : value)),
  );

  const uncovered = await create("uncovered");
  await commit(uncovered, write("shared/note", 1));
  await commit(uncovered, { op: "spec.update", spec: { defaultFields: false } });
  await uncovered.ok.post("/status", { status: "completed" });
}

const pathUnder = (pattern) => pattern.replace("{agent}", "ann").replace(/\*+/, "x");

async function runOddValues() {
  const fields = { set: { reducer: "union", key: ODD, description: ODD }, log: list };
  const lead = await create("odd", { goal: ODD, fields });
  const huge = `{"ops":[{"op":"spec.update","spec":${JSON.stringify({ goal: ODD, fields }).slice(0, -2)},"big":{"schema":{"const":1e999999}}}}},
    {"op":"write","path":"log","value":[1e999999,${JSON.stringify(ODD)}]},{"op":"write","path":"shared/big","value":1e999999}]}`;
  await lead.ok.post("/commits", huge, { "content-type": "application/json" });
  await lead.ok.post("/commits", {
    ops: [write("set", [{ [ODD]: 1 }]), write("shared/odd", ODD)],
    reason: ODD,
  });
  await lead.ok.post("/tasks", { id: "odd", title: ODD });
  await failTask(lead, "odd", ODD);
}

/** Reads everything at once, since the embedded database must restart for it. Roles span the cluster, so this one is undone. */
async function readAsAnalyst(session) {
  const [{ allowed }] = await session.query(
    "SELECT rolsuper AS allowed FROM pg_roles WHERE rolname = current_user",
  );
  await session.query("SAVEPOINT before_role");
  // The page's grants are for the shared schema.
  if (allowed && !isolated) {
    const role = uniqueName();
    await session.query(`${blocks[5].replaceAll("analyst", role)} SET LOCAL ROLE ${role}`);
    refusals = [];
    for (const statement of [
      "SELECT * FROM tokens",
      "SELECT * FROM records",
      "UPDATE records SET value = NULL",
    ]) {
      await session.query("SAVEPOINT attempt");
      refusals.push(await session.query(statement).catch(({ code }) => code));
      await session.query("ROLLBACK TO attempt");
    }
  }
  answers = await Promise.all(blocks.slice(0, 5).map((block) => session.query(block)));
  rows = {};
  for (const view of VIEWS) rows[view] = await session.query(`SELECT * FROM ${view} ORDER BY 2, 3, 4`);
  await session.query("ROLLBACK TO before_role");
}

beforeAll(async () => {
  for (const run of [runTides, runLists, runOwners, runOddValues]) await run();
  // A read first commits whatever has expired.
  for (const lead of Object.values(workflows)) await lead.ok.get("");
  await board.sql(readAsAnalyst);
}, 60_000);

test("the page's role cannot touch the tables", ({ skip }) => {
  skip(!refusals, "only a superuser can make the role");
  expect(refusals).toEqual(["42501", "42501", "42501"]);
});

test("the page's five queries give what the API gives", async () => {
  const { tides } = workflows;
  const [running, failing, waiting, fields, changes] = answers;
  const listed = await board.admin.all("/v1/workflows?status=running");
  expect(running.map(({ workflow }) => workflow).sort()).toEqual(listed.map(({ id }) => id).sort());
  const { spent } = await tides.ok.get("/budgets/usd");
  expect(running[0]).toEqual({
    workflow: "tides",
    goal: "Explain the tides",
    labels: ["team", "team=sea"],
    usd: String(spent),
  });

  const find = await tides.ok.get("/tasks/find");
  expect(failing.map(({ id }) => id)).toEqual(["odd", "find"]);
  expect(failing[1]).toMatchObject({
    title_text: find.title,
    assignee: find.assignee,
    last_error: find.errors[1].message,
  });
  expect(waiting).toEqual([{ id: "sum", waits_for: "find", status: find.status, holder: find.holder }]);

  const state = await board.admin.in("tides").ok.get("/state");
  expect(Object.fromEntries(fields.map(({ path, value }) => [path, JSON.parse(value)]))).toEqual(
    state.fields,
  );

  const entries = await tides.all("/audit?path=shared/plan");
  expect(entries).toHaveLength(2);
  expect(changes).toEqual(
    entries.map(({ seq, at, agent, ops, reason = null }) => {
      const { op, value } = ops.find(({ path }) => path === "shared/plan");
      return { seq, at: time(at), agent, operations: [op], value: JSON.stringify(value), reason };
    }),
  );
});

test.each(VIEWS)("the page lists the columns of %s, in order", (view) => {
  const section = page.split(`### \`${view}\``)[1].split("\n#")[0];
  const listed = [...section.matchAll(/^\| (`.*?) \|/gm)].flatMap(([, cell]) => cell.match(/\w+/g));
  expect(["project", "workflow", ...listed]).toEqual(Object.keys(rows[view][0]));
});

test("the columns of release 0.1.0 come first, with the same values", async () => {
  const first = (row, count) => Object.entries(row).slice(2, 2 + count);
  const task = await workflows.tides.ok.get("/tasks/done");
  expect(first(rowsOf("tasks", "tides")[0], 9)).toEqual(
    Object.entries({
      id: "done",
      title: '"Write"',
      status: "completed",
      holder: null,
      attempt: 1,
      stale: false,
      result: '{"pages":2}',
      version: task.version,
      updated_at: time(task.updatedAt),
    }),
  );
  const { version, updatedAt } = await workflows.tides.ok.get("/fields/notes");
  expect(first(rowsOf("fields", "tides")[1], 6)).toEqual(
    Object.entries({
      path: "notes",
      value: null,
      items: 3,
      version,
      updated_by: "ann",
      updated_at: time(updatedAt),
    }),
  );
  expect(rows.artifacts).toMatchObject([
    { name: "report", version: 7, size: 5, producer: "lead", stale: false },
  ]);
});

test("workflows and tasks are as in the API", async () => {
  expect(rows.workflow_summaries).toHaveLength(Object.keys(workflows).length);
  for (const row of rows.workflow_summaries) {
    const { status, goal, seq, creator, createdAt, updatedAt, closedAt } =
      await workflows[row.workflow].ok.get("");
    expect(row).toMatchObject({
      status,
      goal: readable(goal),
      seq,
      created_by: creator,
      created_at: time(createdAt),
      updated_at: time(updatedAt),
      closed_at: time(closedAt),
    });
    expect(row.spend).toEqual(row.workflow === "tides" ? { usd: 0.3 } : {});
  }
  expect(rows.tasks).toHaveLength(5);
  for (const row of rows.tasks) {
    const task = await workflows[row.workflow].ok.get(`/tasks/${row.id}`);
    expect(row).toMatchObject({
      title_text: readable(task.title),
      assignee: task.assignee,
      depends_on: task.dependsOn,
      blocked_on: task.blockedOn ?? null,
      parent: task.parent ?? null,
      priority: task.priority,
      error_count: task.errorCount,
      errors: task.errors.map(({ message }) => readable(message)),
      created_by: task.createdBy,
      created_at: time(task.createdAt),
      started_at: time(task.startedAt),
      finished_by: task.finishedBy ?? null,
      finished_at: time(task.finishedAt),
      deadline: time(task.deadline),
      retry_at: time(task.retryAt),
    });
  }
});

test.each(["lists", "fork", "restored", "odd"])(
  "the values and items of %s are as in the API",
  async (id) => {
    const { fields } = await workflows[id].ok.get("/state");
    const shown = rowsOf("fields", id).map((row) => [row.path, JSON.parse(row.value ?? row.list_value)]);
    expect(Object.fromEntries(shown)).toEqual(fields);
    for (const { path } of rowsOf("fields", id).filter(({ items }) => items !== null)) {
      const items = rowsOf("list_items", id).filter((item) => item.path === path);
      expect(items.map(({ position, value, seq }) => [position, JSON.parse(value), seq])).toEqual(
        (await workflows[id].all(`/items/${path}`)).map(({ value, seq }, index) => [index + 1, value, seq]),
      );
    }
  },
);

test("a list keeps what was appended beside a summary that has expired", () => {
  expect(rowsOf("fields", "lists").find(({ path }) => path === "recent").list_value).toBe("[2,[3],4,5]");
});

test("an owner is the write of the rule in force", async () => {
  const ownersIn = (id) => Object.fromEntries(rowsOf("fields", id).map(({ path, owner }) => [path, owner]));
  expect(ownersIn("owners")).toEqual(OWNERS);
  expect(ownersIn("uncovered")).toEqual({ "shared/note": null });
  const defaults = Object.entries(defaultFields).map(([pattern, rule]) => [
    pathUnder(pattern),
    rule.write.map((selector) => selector.replace("{agent}", "ann")),
  ]);
  expect(ownersIn("defaults")).toEqual(Object.fromEntries(defaults));
});

test("the audit view has every commit, and nothing that was erased", async () => {
  for (const [id, lead] of Object.entries(workflows)) {
    const commits = new Map(
      rowsOf("audit_log", id).map(({ seq, agent, reason }) => [seq, { seq, agent, reason }]),
    );
    const entries = await board.admin.in(lead.id).all("/audit");
    expect([...commits.values()]).toEqual(
      entries.map(({ seq, agent, reason }) => ({ seq, agent, reason: readable(reason) })),
    );
  }
  expect(JSON.stringify(rows)).not.toContain("secret");
  expect(rowsOf("audit_log", "lists").filter(({ erased }) => erased)).toHaveLength(4);
});

test("the server lets in exactly the agents that an owner names", async () => {
  const lead = await board.workflow({ fields: OWNER_RULES });
  await lead.ok.post("/tasks", { id: "held", assignee: "bob" });
  const { token } = (await lead.as("bob").ok.post("/tasks/held/claim")).lease;
  for (const [path, owner] of Object.entries(OWNERS)) {
    for (const [agent, lease] of [["ann"], ["bob", token]]) {
      const { body } = await lead.as(agent).post("/commits", { ops: [write(path, 1)], lease });
      expect([path, agent, body.code !== "forbidden"]).toEqual([
        path,
        agent,
        owner.includes(agent) || owner.includes(`${agent}*`),
      ]);
    }
  }
});
