import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const agents = { "res_*": { roles: ["researcher"] }, res_chief: { roles: ["editor"] }, guest: {} };

async function rightsOn(lead, agent, path) {
  const caller = lead.as(agent);
  const write = await caller.post(`/fields/${path}`, { value: { tool: "t", raw: 1 }, dryRun: true });
  const read = await caller.get(`/fields/${path}`);
  expect([200, 403]).toContain(write.status);
  expect([404, 403]).toContain(read.status);
  return (read.status === 403 ? "-" : "r") + (write.status === 403 ? "-" : "w");
}

test.each([
  ["agents/res_a/notes", { res_a: "rw", res_b: "--", lead: "r-" }],
  ["scratch/res_a/x/y", { res_a: "rw", res_b: "--", lead: "--" }],
  ["shared/plan", { res_a: "r-", lead: "rw" }],
  ["coordinator/plan", { res_a: "--", lead: "rw" }],
  ["tools/res_a/call", { res_a: "rw", guest: "--", lead: "r-" }],
  ["findings", { res_a: "rw", res_chief: "rw", guest: "r-", lead: "r-" }],
  ["draft", { res_a: "--", res_chief: "rw" }],
  ["box", { guest: "-w", lead: "rw" }],
  ["bare", { guest: "r-", lead: "rw" }],
  ["a/b/c", { res_a: "rw", res_b: "r-", guest: "r-" }],
  ["a/x/c", { res_a: "r-", res_b: "rw", guest: "r-" }],
  ["a/x/y", { res_a: "r-", res_b: "r-", guest: "rw" }],
  ["team/red/x", { res_a: "rw" }],
  ["team/redwood/x", { res_a: "--" }],
  ["agents/res_a/typed", { res_a: "rw", res_b: "--" }],
  ["coordinator/typed", { res_a: "--", lead: "rw" }],
])("rights on %s are %j", async (path, expected) => {
  const lead = await board.workflow({
    agents,
    fields: {
      findings: { write: ["role:researcher"] },
      draft: { write: ["role:editor"], read: ["role:editor"] },
      box: { write: ["*"], read: ["lead"] },
      bare: {},
      "a/**": { write: ["guest"] },
      "a/*/c": { write: ["res_b"] },
      "a/b/**": { write: ["res_a"] },
      "team/**": { read: [] },
      "team/red/**": { write: ["res_a"], read: ["res_a"] },
      "agents/*/typed": { schema: { type: "object" } },
      "coordinator/**": { schema: { type: "object" } },
    },
  });
  for (const [agent, rights] of Object.entries(expected))
    expect([agent, await rightsOn(lead, agent, path)]).toEqual([agent, rights]);
});

test("a path with no rule is refused, even to an admin, with the nearest pattern", async () => {
  const lead = await board.workflow();
  for (const caller of [lead, board.admin.in(lead.id)]) {
    expect(await caller.put("/fields/sharde/plan", { value: 1 })).toMatchObject(
      refused(422, "unknown_field", { nearest: "shared/**" }),
    );
  }
  const bare = await board.workflow({ defaultFields: false });
  expect(await bare.put("/fields/shared/plan", { value: 1 })).toMatchObject(refused(422, "unknown_field"));
});

test("to an agent that is no member, the workflow does not exist", async () => {
  const lead = await board.workflow({ agents });
  const stranger = lead.as("stranger");
  for (const path of ["", "/spec", "/state", "/fields", "/audit", "/audit/verify", "/refusals"])
    expect(await stranger.get(path)).toMatchObject(refused(404, "not_found"));
  expect(await stranger.put("/fields/agents/stranger/x", { value: 1 })).toMatchObject(
    refused(404, "not_found"),
  );
  expect(await lead.all("/refusals")).toEqual([]);
});

test("an admin passes ACLs, but not versions or schemas", async () => {
  const lead = await board.workflow({ fields: { n: { write: ["lead"], schema: { type: "integer" } } } });
  await lead.ok.put("/fields/n", { value: 1 });
  const admin = board.admin.in(lead.id);
  expect(await admin.put("/fields/n", { value: 2 })).toMatchObject(refused(428, "version_required"));
  expect(await admin.put("/fields/n", { value: "2", ifVersion: 2 })).toMatchObject(
    refused(422, "schema_violation"),
  );
  expect((await admin.put("/fields/n", { value: 2, ifVersion: 2 })).status).toBe(200);
});

test("a new read rule covers history too", async () => {
  const lead = await board.workflow({ fields: { note: {} } });
  await lead.ok.put("/fields/note", { value: "was public" });
  await lead.ok.put("/spec", { fields: { note: { read: ["lead"] } } });
  const guest = lead.as("guest");
  expect((await guest.get("/fields/note?at=2")).status).toBe(403);
  expect((await guest.ok.get("/state?at=2")).fields).toEqual({});
  expect((await guest.all("/audit"))[1]).toEqual({ seq: 2 });
});
