import { expect, test, vi } from "vitest";
import { Stateboard } from "../../src/client/index.js";
import { JobRunner } from "../../src/store/jobs.js";
import { cliOn } from "../cli/in-process.js";
import { refused, useBoard } from "../support/server.js";

const board = useBoard({ logger: undefined });
const fields = { note: { write: ["*"] } };
const spec = { fields, ops: [{ op: "write", path: "note", value: "Ada's address" }] };
let projects = 0;

/** In a project of its own: run -> retry -> replay, of which only the first has the label, and an unrelated one. */
async function customer() {
  const project = `p${++projects}`;
  const admin = board.admin.with({ "stateboard-project": project });
  const fork = (from, id) => admin.in(from).ok.post("/fork", { id, spec: { fields } });
  const promote = async (id, scope) => (await admin.in(id).ok.post("/promote", { path: "note", scope })).id;
  await admin.ok.post("/v1/workflows", { id: "run", labels: ["acme"], memoryScopes: ["user:ada"], ...spec });
  await admin.ok.post("/v1/workflows", { id: "other", ...spec });
  await fork("run", "retry");
  await fork("retry", "replay");
  const memories = [
    { id: await promote("run", "user:ada"), scope: "user:ada" },
    { id: await promote("replay", "project"), scope: "project" },
  ];
  const unrelated = await promote("other", "project");
  const ids = async (path) => (await admin.all(path)).map(({ id }) => id).sort();
  const left = async () => ({
    workflows: await ids("/v1/workflows"),
    memories: [...(await ids("/v1/memories?scope=project")), ...(await ids("/v1/memories?scope=user:ada"))],
  });
  return {
    project,
    admin,
    fork,
    promote,
    memories,
    left,
    onlyOthers: { workflows: ["other"], memories: [unrelated] },
  };
}

const reasons = ({ remaining }) => remaining.map(({ kind, id, reason }) => `${kind} ${id} ${reason}`);

test.each(["/v1/workflows/run?cascade=true", "/v1/workflows?label=acme&cascade=true"])(
  "DELETE %s takes forks of forks and promoted memories, as its dry run says",
  async (url) => {
    const [{ admin, memories, left, onlyOthers }, namesake] = [await customer(), await customer()];
    const [before, elsewhere] = [await left(), await namesake.left()];
    const expected = {
      purged: 3,
      forgotten: 2,
      workflows: [{ id: "run" }, { id: "retry", forkOf: "run" }, { id: "replay", forkOf: "retry" }],
      memories,
      remaining: [],
      truncated: false,
    };
    expect(await admin.ok.delete(`${url}&dryRun=true`)).toEqual({ ...expected, dryRun: true });
    expect(await left()).toEqual(before);
    const key = { "idempotency-key": "once" };
    expect(await admin.ok.delete(url, undefined, key)).toEqual(expected);
    expect(await left()).toEqual(onlyOthers);
    expect(await admin.all("/v1/purges")).toHaveLength(3);
    expect(await namesake.left()).toEqual(elsewhere);

    await admin.ok.post("/v1/workflows", { id: "run", labels: ["acme"] });
    expect(await admin.ok.delete(url, undefined, key)).toEqual(expected);
    expect((await left()).workflows).toEqual(["other", "run"]);
  },
);

test("without a cascade, forks and memories remain, and the reply says so when asked", async () => {
  const { admin, memories, left } = await customer();
  const dry = await admin.ok.delete("/v1/workflows/run?dryRun=true");
  expect(reasons(dry)).toEqual([
    "workflow retry fork",
    "workflow replay fork",
    `memory ${memories[0].id} promoted`,
  ]);
  expect(await admin.ok.delete("/v1/workflows/run?cascade=false")).toEqual({ ...dry, dryRun: undefined });
  expect(await admin.ok.delete("/v1/workflows/retry")).toEqual({ purged: 1 });
  expect(await left()).toMatchObject({ workflows: ["other", "replay"], memories: { length: 3 } });
});

test("an origin remains, and so does a lent scope's other memory", async () => {
  const { admin } = await customer();
  await admin.ok.post("/v1/memories", { scope: "user:ada", text: "Prefers e-mail" });
  expect(reasons(await admin.ok.delete("/v1/workflows/retry?cascade=true"))).toEqual(["workflow run origin"]);
  expect(reasons(await admin.ok.delete("/v1/workflows/run?cascade=true"))).toEqual(["scope user:ada lent"]);
  expect(await admin.all("/v1/memories?scope=user:ada")).toMatchObject([{ text: "Prefers e-mail" }]);
});

test("a fork is found past a purged one, and a later workflow of that id is spared", async () => {
  const { admin, left } = await customer();
  await admin.ok.delete("/v1/workflows/retry");
  board.advance(1);
  await admin.ok.post("/v1/workflows", { id: "retry" });
  expect(reasons(await admin.ok.delete("/v1/workflows/replay?dryRun=true"))[0]).toBe("workflow run origin");
  expect(await admin.ok.delete("/v1/workflows/run?cascade=true")).toMatchObject({ purged: 2 });
  expect((await left()).workflows).toEqual(["other", "retry"]);
});

test("what is forked or promoted while the cascade runs goes too", async () => {
  const { admin, fork, promote, left, onlyOthers } = await customer();
  const spy = vi.spyOn(JobRunner.prototype, "runNow").mockImplementationOnce(async function (...job) {
    spy.mockRestore();
    await fork("replay", "late");
    await fork("late", "later");
    await promote("later", "project");
    await promote("run", "project");
    return this.runNow(...job);
  });
  await admin.ok.delete("/v1/workflows/run?cascade=true");
  expect(await left()).toEqual(onlyOthers);
});

test("a purge that fails is listed as remaining, stops no other, and is tried again", async () => {
  const { admin, left, onlyOthers } = await customer();
  const sql = (text) => board.sql((session) => session.query(text));
  await sql("ALTER TABLE public.purges ADD CONSTRAINT broken CHECK (id <> 'retry') NOT VALID");
  expect(reasons(await admin.ok.delete("/v1/workflows/run?cascade=true"))).toEqual(["workflow retry failed"]);
  expect((await left()).workflows).toEqual(["other", "retry"]);
  await sql("ALTER TABLE public.purges DROP CONSTRAINT broken");
  board.advance(10);
  await board.server.sweep();
  expect(await left()).toEqual(onlyOthers);
});

test("only an admin of the whole project learns of forks and memories", async () => {
  const { project, left } = await customer();
  const before = await left();
  for (const rights of [{ project }, { project, admin: true, workflow: "run" }]) {
    const caller = await board.agent("lead", rights);
    for (const url of ["/run?cascade=true", "/run?dryRun=true", "?label=acme&dryRun=true"])
      expect(await caller.delete(`/v1/workflows${url}`)).toMatchObject(refused(403, "forbidden"));
  }
  expect(await left()).toEqual(before);
});

test("an unknown workflow or a mistyped option is refused, and an unknown label takes nothing", async () => {
  const { admin } = await customer();
  expect(await admin.delete("/v1/workflows/none?cascade=true")).toMatchObject(refused(404, "not_found"));
  for (const query of ["dryRun=yes", "dryRun=", "dry_run=true"])
    expect(await admin.delete(`/v1/workflows/run?${query}`)).toMatchObject(refused(400, "invalid_request"));
  expect(await admin.ok.delete("/v1/workflows?label=none&cascade=true")).toMatchObject({
    purged: 0,
    workflows: [],
  });
});

test("a list is cut at 1,000, and the count is whole", async () => {
  const { admin, project, left, onlyOthers } = await customer();
  const items = Array.from({ length: 1000 }, () => ({ text: "More" }));
  await admin.ok.post("/v1/memories/batch", { scope: "user:ada", items });
  const promoteAll = `UPDATE public.memories SET source_pk = (SELECT pk FROM public.workflows WHERE project = $1 AND id = 'run')
    WHERE text = '"More"'`;
  await board.sql((session) => session.query(promoteAll, [project]));
  const reply = await admin.ok.delete("/v1/workflows/run?cascade=true");
  expect(reply).toMatchObject({ forgotten: 1002, memories: { length: 1000 }, truncated: true });
  expect(await left()).toEqual(onlyOthers);
});

test("the TypeScript client purges by id and by label", async () => {
  const { project, left, onlyOthers } = await customer();
  const client = new Stateboard({ url: board.url, token: board.server.adminToken, project });
  expect(await client.workflow("run").purge({ cascade: true, dryRun: true })).toMatchObject({ purged: 3 });
  expect(await client.purgeWorkflows("acme", { cascade: true })).toMatchObject({ purged: 3, forgotten: 2 });
  expect(await left()).toEqual(onlyOthers);
});

test("`stateboard purge` deletes only what it has shown", async () => {
  const { project, fork, left, onlyOthers } = await customer();
  const purge = (...args) => cliOn(board)("purge", ...args, "--project", project);
  const codeOf = ({ stderr }) => /--confirm (\w+)/.exec(stderr)[1];
  const all = ["--label", "acme", "--cascade"];
  for (const args of [[], ["run", ...all]]) expect((await purge(...args, "--yes")).code).toBe(2);
  expect((await purge("run", "--dry-run", "--yes")).stdout).toContain("Remains    | workflow retry. A fork");
  expect(JSON.parse((await purge(...all, "--dry-run", "--json")).stdout)).toMatchObject({ purged: 3 });
  const shown = await purge(...all);
  expect(shown.stdout).toContain("Goes       | workflow replay, a fork of retry\n");
  await fork("run", "late");
  expect((await purge(...all, "--confirm", codeOf(shown))).code).toBe(4);
  expect((await left()).workflows).toHaveLength(5);
  const done = await purge(...all, "--confirm", codeOf(await purge(...all)));
  expect(done.stdout).toContain("Purged. Workflows: 4, memories: 2.");
  expect(await left()).toEqual(onlyOthers);
});
