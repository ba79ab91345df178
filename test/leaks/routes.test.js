import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { leaksIn, marksIn } from "./marks.js";
import { changed, fittingRequest, operations, send, valuesFor } from "./requests.js";
import { rounds, seed } from "./seed.js";
import { READERS, plantWorld } from "./world.js";

/** Their writes could rightly publish a mark or end the workflow, so they send only the fitting request. */
const TRUSTED = ["keeper", "lead", "admin", "root"];

const board = useBoard();
const seenByReaders = new Set();
let world;
beforeAll(async () => {
  world = await plantWorld(board.server);
});

/** Each real value of each part of the URL, and then seeded mixtures of all that the route takes. */
function variations(operation) {
  const choices = { path: {}, query: {}, body: {} };
  const members = Object.keys(operation.body?.schema.properties ?? {}).map((name) => ({ name, in: "body" }));
  const each = [];
  for (const parameter of [...operation.parameters, ...members]) {
    const values = valuesFor(world, operation, parameter);
    if (values.length === 0) continue;
    choices[parameter.in][parameter.name] = fc.constantFrom(...values);
    if (parameter.in === "path" || ["path", "scope", "ops", "templateVersion"].includes(parameter.name))
      each.push(...[...new Set(values)].map((value) => ({ [parameter.in]: { [parameter.name]: value } })));
  }
  const some = (members) => fc.record(members, { requiredKeys: [], noNullPrototype: true });
  const parts = Object.entries(choices).filter(([, members]) => Object.keys(members).length > 0);
  const mixture = fc.record(Object.fromEntries(parts.map(([place, members]) => [place, some(members)])));
  return [...each, ...fc.sample(mixture, { seed, numRuns: 3 * rounds })];
}

test.each(operations)(
  "$method $url works, and shows no mark to those who may not see it",
  async (operation) => {
    const leaks = [];
    const replies = [];
    for (const [name, caller] of Object.entries(world.callers)) {
      const fitting = await fittingRequest(world, operation, caller);
      const isRead = operation.method === "GET";
      // The foreigner is an admin of its own project, whose marks it must leave standing.
      const varies = isRead ? name !== "root" : ![...TRUSTED, "foreigner"].includes(name);
      const changes = varies ? variations(operation).filter(keepsWorld(operation, name)) : [];
      const first = await send(caller, operation, fitting);
      const others = changes.map((change) => send(caller, operation, changed(fitting, change)));
      for (const reply of [first, ...(await Promise.all(others))]) {
        replies.push(reply);
        for (const place of marksIn(reply)) seenByReaders.add(place);
        leaks.push(...leaksIn(name, reply));
      }
    }
    expect(leaks).toEqual([]);
    expect(replies.filter(({ status }) => status >= 500)).toEqual([]);
    // A stream is read only until it pauses, which on a slow machine could be before its first event.
    if (operation.url.endsWith("/watch")) expect(replies.flatMap((reply) => marksIn(reply))).not.toEqual([]);
    const refusals = new Set(replies.map(({ text }) => /"detail":"(.*?)",/.exec(text)?.[1]));
    expect(
      replies.some(({ status }) => status < 300),
      `Nobody could call ${operation.id}, so nothing was checked. Give it a recipe in recipes.js. ${[...refusals].join(" | ")}`,
    ).toBe(true);
  },
);

/** Leaves out what a caller may rightly do and would take the marks away: closing, overwriting and forgetting. */
function keepsWorld({ id, method }, name) {
  return ({ path = {}, query = {}, body = {} }) => {
    if (method === "GET") return true;
    if (id === "setWorkflowStatus" && name === "chief") return false;
    if (name === "blind" && method === "DELETE") return false;
    const isMemory = path.memoryId ?? query.scope ?? body.scope;
    return !(isMemory && (name === "namesake" || path.memoryId === world.values.memoryId[0]));
  };
}

test("every mark was seen by someone who may see it, so the search for marks works", () => {
  expect([...seenByReaders].sort()).toEqual(Object.keys(READERS).sort());
});
