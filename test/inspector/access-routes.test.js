import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();

const SPEC = {
  agents: { "scout_*": { roles: ["scout"] }, clerk: {} },
  taskManagers: ["clerk"],
  fields: {
    "vault/**": { read: ["clerk"], write: ["clerk"], redact: [{ pointer: "/pin", except: ["lead"] }] },
    "vault/keys": { reducer: "append" },
    "vault/*": { read: ["*"], propose: ["role:scout"] },
    "drafts/{task}": { write: ["{task}"], read: ["{task}", "role:coordinator"] },
  },
};

test("the access table gives each member's reach, with what a rule inherits", async () => {
  const lead = await board.workflow(SPEC);
  const { patterns, items } = await lead.as("scout_1").ok.get("/access");
  const cell = (agent, pattern) =>
    items.find((item) => item.agent === agent).access[patterns.findIndex((rule) => rule.pattern === pattern)];
  expect(items.map(({ agent }) => agent)).toEqual(["clerk", "lead", "scout_*"]);
  expect(cell("scout_*", "vault/**")).toEqual({ read: [], write: [], propose: [], redacted: false });
  expect(cell("scout_*", "vault/*")).toEqual({ read: ["all"], write: [], propose: ["all"], redacted: true });
  expect(cell("lead", "vault/keys")).toEqual({ read: ["all"], write: [], propose: [], redacted: false });
  expect(cell("clerk", "vault/keys").write).toEqual(["all"]);
  expect(cell("clerk", "agents/{agent}/**")).toMatchObject({ read: ["own"], write: ["own"] });
  expect(cell("lead", "drafts/{task}")).toMatchObject({ read: ["all"], write: ["held"] });
});

test("the access table is paged by agent, and has a row for anyone when the spec names no members", async () => {
  const lead = await board.workflow();
  expect((await lead.all("/access?limit=1")).map(({ agent }) => agent)).toEqual(["*", "lead"]);
});

test("the access table lists whom the rules name, and marks a name that is no member's", async () => {
  const rules = {
    fields: { plan: { write: ["ann", "bot_*", "role:x"], redact: [{ pointer: "/a", except: ["cy"] }] } },
    effects: { pay: { resolve: ["di"] } },
  };
  const members = async (spec) =>
    (await (await board.workflow(spec)).all("/access")).map(({ agent, member }) => [agent, member]);
  expect(await members(rules)).toEqual(["*", "ann", "bot_*", "cy", "di", "lead"].map((name) => [name, true]));
  expect(await members({ ...rules, agents: { ann: {} } })).toEqual([
    ["ann", true],
    ["cy", false],
    ["di", false],
    ["lead", true],
  ]);
});

test("the rule at a path names its owners", async () => {
  const lead = await board.workflow(SPEC);
  expect(await lead.ok.get("/rules/agents/clerk/notes")).toMatchObject({
    pattern: "agents/{agent}/**",
    write: ["clerk"],
  });
  expect((await lead.ok.get("/rules/drafts/intro")).write).toEqual(["holder:intro"]);
  expect(await lead.get("/rules/valut")).toMatchObject(refused(422, "unknown_field"));
});

test("an agent reads its own rights", async () => {
  const lead = await board.workflow(SPEC);
  expect(await lead.ok.get("/rights")).toMatchObject({ coordinator: true, creator: true });
  expect(await lead.as("clerk").ok.get("/rights")).toEqual({
    agent: "clerk",
    roles: [],
    coordinator: false,
    creator: false,
    taskManager: true,
  });
});

test.each(["/access", "/rights", "/rules/vault/keys"])("%s is not found by an outsider", async (path) => {
  const lead = await board.workflow(SPEC);
  expect(await lead.as("outsider").get(path)).toMatchObject(refused(404, "not_found"));
});
