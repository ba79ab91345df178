import { readFileSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Store } from "../../src/store/store.js";
import { isolated } from "../support/databases.js";
import { useBoard } from "../support/server.js";
import { approval, freshProject, ids, many, question, run, spyOn, task } from "./support.js";

const board = useBoard();
const sql = (text) => board.sql((session) => session.query(text));
const error = { message: "Card declined" };

const QUERIES = [
  ...["", "search=refund", "pausedBy=neverRunnable", "label=customer"].map((query) => `workflows?${query}`),
  ...[
    "",
    "status=failed",
    "status=failed&task=pay",
    "status=blocked",
    "status=completed&since=2030-01-01T00:00:00Z",
  ].map((query) => `tasks?${query}`),
  ...["", "by=template", "by=label:customer&interval=day", "by=task", "by=agent"].map(
    (query) => `stats?${query}`,
  ),
  "attention?waitSeconds=0",
];

/** A workflow that is in the answer to each of `QUERIES` for `boss`, if its spec lets `boss` in. */
async function troubled({ start }, id, spec) {
  const ops = [
    task("check"),
    task("pay"),
    task("mail", { dependsOn: ["pay"] }),
    approval("go"),
    question("q", ["role:chief"]),
  ];
  const workflow = await start(id, { goal: "Refund", labels: { customer: id }, ops, ...spec });
  await run(board, workflow, "check", { seconds: 5, cost: { usd: 1 } });
  await run(board, workflow, "pay", { error });
  return workflow;
}

async function answers(caller) {
  const pages = (query) =>
    Promise.all([caller.ok.get(`/v1/${query}&limit=1`), caller.all(`/v1/${query}&limit=2`)]);
  return Object.fromEntries(await Promise.all(QUERIES.map(async (query) => [query, await pages(query)])));
}

test("no answer, count, sum or digest changes with workflows that the caller may not see", async () => {
  const project = freshProject(board);
  const open = { agents: { boss: { roles: ["chief"] } } };
  await troubled(project, "first", open);
  const bound = await project.agent("boss", { workflow: "first" });
  const boundBefore = await answers(bound);
  await troubled(project, "second", open);
  const boss = await project.agent("boss");
  const before = await answers(boss);
  expect(QUERIES.filter((query) => before[query][1].length === 0)).toEqual([]);

  await troubled(project, "hidden", { agents: { ana: { roles: ["chief"] } } });
  await troubled(project, "closed", { agents: {}, onDeadEnd: "fail" });
  await (await troubled(project, "left", open)).ok.put("/spec", { goal: "Refund", agents: {} });
  await troubled(freshProject(board), "foreign", open);
  expect(await answers(boss)).toEqual(before);
  expect(await answers(bound)).toEqual(boundBefore);

  // The index of members only says where to look.
  await sql(
    `INSERT INTO links SELECT pk, 'members', E'*\\x1fspec\\x1f', project FROM workflows ON CONFLICT DO NOTHING`,
  );
  expect(await answers(boss)).toEqual(before);
  await sql(`DELETE FROM links WHERE topic = 'members' AND entry LIKE '*%'`);
});

test("a list opens only the workflows of its answer", async () => {
  const project = freshProject(board);
  const agents = { boss: { roles: ["chief"] } };
  await troubled(project, "wanted", { agents, goal: "Refund the needle" });
  for (const id of many(8, (n) => `w${n}`)) {
    const ops = [task("check"), question("q", ["ana", "role:clerk"])];
    const workflow = await project.start(id, { agents, goal: "Refund", ops });
    await run(board, workflow, "check");
    await workflow.ok.post("/status", { status: "paused" });
  }
  const opened = spyOn(Store.prototype, "readAmongOthers");
  const queries = [
    "workflows?search=needle",
    "workflows?pausedBy=neverRunnable",
    "workflows?status=paused&label=customer",
    "attention?",
    "tasks?status=failed",
    "tasks?status=blocked",
    "tasks?task=pay",
    "stats?label=customer",
  ];
  for (const query of queries)
    expect(await project.admin.as("boss").all(`/v1/${query}&limit=1`), query).not.toEqual([]);
  expect(new Set(opened.mock.calls.map(([{ workflow }]) => workflow))).toEqual(new Set(["wanted"]));
});

test("forks and imports are found", async () => {
  const project = freshProject(board);
  const origin = await troubled(project, "origin");
  await origin.ok.post("/fork", { id: "fork" });
  await project.admin.ok.post("/v1/imports?id=imported", (await origin.get("/export")).text);
  for (const query of [
    "workflows?search=refund",
    "workflows?pausedBy=neverRunnable",
    "tasks?status=failed",
    "attention?all=true&kind=question",
  ]) {
    const found = (await project.admin.all(`/v1/${query}`)).map(({ workflow, id }) => workflow ?? id);
    expect(found.toSorted(), query).toEqual(["fork", "imported", "origin"]);
  }
  expect(ids(await project.admin.all("/v1/workflows?search=import"))).toEqual(["imported"]);
});

test("a field write, a claim and a completion write to none of these indexes", async () => {
  const workflow = await freshProject(board).start("hot", { ops: [task("a"), task("b")] });
  const index = () =>
    sql(
      "SELECT ctid::text, * FROM links WHERE topic = 'search' OR (project IS NOT NULL AND topic <> 'task-queues') ORDER BY 2, 3, 4",
    );
  const before = await index();
  await workflow.ok.put("/fields/shared/x", { value: 1 });
  await run(board, workflow, "a", { cost: { usd: 1 } });
  expect(await index()).toEqual(before);
});

// Its project is in the shared schema.
test.skipIf(isolated)(
  "the migration fills the indexes as commits do, whatever text a spec holds",
  async () => {
    const project = freshProject(board);
    const agents = { 'a"\\': { roles: ["é", "b"] }, "c*": { roles: many(9, (n) => `r${n}`) }, d: {} };
    for (const [n, goal] of ["A\0b\ud800\\u0000\x1f", "X".repeat(1234), "y".repeat(8001), ""].entries())
      await project.start(`Ascii${n}`, { goal, agents, labels: { Key: "Value" } });
    const ended = await troubled(project, "ended");
    await ended.ok.post("/tasks/mail/cancel", {});
    await ended.ok.post("/status", { status: "completed" });
    await project.start("scripts", { goal: "Вернуть ДЕНЬГИ 😀 300\u212A İzmir" });
    for (const id of ["n1", "n2"]) await project.start(id);

    const mine = `topic ~ E'^(waiting|tasks-ended|roles|search|workflows\\x1e(paused-by|closed|tasks-left))'`;
    const index = () => sql(`SELECT * FROM links WHERE ${mine} AND entry NOT LIKE '%zmir%' ORDER BY 1, 2, 3`);
    const kept = await index();
    await sql(`DELETE FROM links WHERE ${mine}; DROP FUNCTION search_trigrams CASCADE`);
    const folder = new URL("../../migrations/", import.meta.url);
    await sql(
      readFileSync(
        new URL(
          readdirSync(folder).find((name) => name.endsWith("_queries.sql")),
          folder,
        ),
        "utf8",
      ),
    );
    expect(await index()).toEqual(kept);
    for (const text of ["уть Деньги", "😀 300k", "İZMIR"])
      expect(ids(await project.lead.all(`/v1/workflows?limit=1&search=${encodeURIComponent(text)}`))).toEqual(
        ["scripts"],
      );
  },
);
