import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { Store } from "../../src/store/store.js";
import { useBoard } from "../support/server.js";
import { approval, ids, many, spyOn, task } from "./support.js";

const board = useBoard();
const CROWD = 600;
const listedFor = async (agent, query = "") => ids(await board.admin.as(agent).all(`/v1/workflows${query}`));
const sql = (text, params) => board.sql((session) => session.query(text, params));

// Links of other agents' workflows, which are before and after all others in each index. Opening one would be counted.
beforeAll(async () => {
  const model = await board.workflow({ agents: { boss: {} }, ops: [task("t"), approval("go")] });
  await sql(
    `INSERT INTO workflows (project, id) SELECT project, 'crowd-' || n FROM workflows, generate_series(1, ${CROWD}) n`,
  );
  await sql(
    `INSERT INTO links SELECT w.pk, topic, CASE WHEN topic = 'workflows' AND w.pk % 2 = 0 THEN '9' || entry ELSE entry END, l.project
     FROM workflows w, links l WHERE w.id <> $1`,
    [model.id],
  );
});

test("among other agents' workflows, claims and lists open the caller's alone, in a few queries", async () => {
  board.advance(1);
  const own = await board.workflow({ agents: { guest: {} }, ops: [task("t")] });
  const guest = board.admin.as("guest");
  const opened = spyOn(Store.prototype, "readAmongOthers");
  await guest.ok.get("/v1/workflows");
  const queries = spyOn(opened.mock.contexts[0].database, "query");

  expect(await listedFor("guest", "?limit=20")).toEqual([own.id]);
  expect(await guest.all("/v1/attention?limit=20")).toEqual([]);
  expect(await board.admin.as("stranger").post("/v1/claims")).toMatchObject({ status: 204 });
  expect(await guest.ok.post("/v1/claims")).toMatchObject({ workflow: own.id });
  expect(new Set(opened.mock.calls.map(([{ workflow }]) => workflow))).toEqual(new Set([own.id]));
  const scans = queries.mock.calls.flatMap(([text], n) =>
    /FROM links l|AS id\s+FROM \(/.test(text) ? queries.mock.settledResults[n].value : [],
  );
  expect(scans.length).toBeGreaterThan(0);
  expect(scans.length).toBeLessThan(CROWD / 10);
});

test("pages of an agent's own workflows and approvals keep their order, through ties in time", async () => {
  const made = [];
  for (const step of [0, 0, 1, 0, 1]) {
    board.advance(step);
    made.push(
      (
        await board.workflow({
          agents: { "pager-*": {} },
          ops: many(2, (n) => ({ ...approval(`a${n}`), approvers: ["pager-1"] })),
        })
      ).id,
    );
  }
  const pager = await board.agent("pager-1");
  expect(await listedFor("pager-1", "?limit=2")).toEqual(made.toReversed());
  const waiting = (await pager.all("/v1/attention?limit=3")).map(
    ({ workflow, id }) => `${made.indexOf(workflow)}${id}`,
  );
  expect(waiting).toEqual(["0a0", "1a0", "0a1", "1a1", "2a0", "3a0", "2a1", "3a1", "4a0", "4a1"]);
});

test("the index follows spec changes, forks, imports and purges", async () => {
  const lead = await board.workflow({ agents: { ana: {} } });
  expect([await listedFor("ana"), await listedFor("bob")]).toEqual([[lead.id], []]);
  await lead.ok.put("/spec", { agents: { "bo*": {} } });
  expect([await listedFor("ana"), await listedFor("bob")]).toEqual([[], [lead.id]]);
  await lead.ok.post("/fork", { id: "fork", spec: { agents: { ana: {} } } });
  await board.admin.ok.post("/v1/imports?id=imported", (await lead.get("/export")).text);
  expect([await listedFor("ana"), await listedFor("bob")]).toEqual([["fork"], ["imported", lead.id]]);
  expect(await listedFor("lead")).toEqual(expect.arrayContaining([lead.id, "fork", "imported"]));
  await lead.ok.put("/spec", { goal: "Open to all" });
  expect(await listedFor("anyone")).toEqual([lead.id]);
  await board.admin.in(lead.id).ok.delete();
  expect([await listedFor("anyone"), await listedFor("bob")]).toEqual([[], ["imported"]]);
});

test("the migration fills the index as commits do, whatever text a spec holds", async () => {
  const names = ["a\\u0000", "b\\", 'c"', "__proto__", "é😀*", "\\\\ud800"];
  const agents = Object.fromEntries(names.map((name) => [name, {}]));
  const awkward = ["\0", "\ud800", "\\\0", "\udc00\\", { agents: { nested: {} } }];
  const fields = { x: { schema: { enum: awkward } } };
  for (const spec of [{ agents, fields }, { fields }, { agents: {} }]) await board.workflow(spec);
  await sql("DELETE FROM links WHERE workflow IN (SELECT pk FROM workflows WHERE seq = 0)");
  const index = () => sql("SELECT * FROM links WHERE topic = 'members' ORDER BY workflow, entry");
  const kept = await index();
  expect(kept.map(({ entry }) => entry.split("\x1f")[0])).toEqual(expect.arrayContaining(names));
  await sql("DELETE FROM links WHERE topic = 'members'");
  await sql(readFileSync(new URL("../../migrations/0010_members.sql", import.meta.url), "utf8"));
  expect(await index()).toEqual(kept);
});
