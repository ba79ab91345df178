import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { changed, fittingRequest, operations, send } from "../leaks/requests.js";
import { rounds, seed } from "../leaks/seed.js";
import { plantWorld } from "../leaks/world.js";
import { useBoard } from "../support/server.js";
import { BAD, positionsIn } from "./positions.js";

const board = useBoard();
let world;
beforeAll(async () => {
  world = await plantWorld(board.server);
});

const seen = new Set();
const seenHeaders = new Set();

function positionsOf({ parameters, body }) {
  // Headers are read in one place for all routes.
  const isNew = ({ name, in: place }) =>
    place !== "header" || (!seenHeaders.has(name) && seenHeaders.add(name));
  const inUrl = parameters.filter(isNew).flatMap(({ name, in: place, schema }) =>
    positionsIn(schema.items ?? schema, seen).map(({ kind }) => ({
      kind,
      change: (request, bad) => changed(request, { [place]: { [name]: bad } }),
    })),
  );
  const inBody = (body && body.schema.format !== "binary" ? positionsIn(body.schema, seen) : []).map(
    ({ kind, put }) => ({
      kind,
      change: (request, bad) => ({ ...request, body: put(request.body, bad, world.values) }),
    }),
  );
  return [...inUrl, ...inBody];
}

const cases = operations.map((operation) => ({ ...operation, positions: positionsOf(operation) }));

/** A request that hangs fails by the timeout in `send`. */
function failureIn({ status, text, label }) {
  if (status >= 500) return [`${status} for ${label}`];
  return status >= 400 && !/"(detail|jsonrpc)":/.test(text)
    ? [`${status} with no explanation for ${label}`]
    : [];
}

/** The first of those with the most rights whom the route serves. */
async function callerFor(operation) {
  for (const name of ["admin", "lead", "keeper", "root"]) {
    const caller = world.callers[name];
    const { status } = await send(caller, operation, await fittingRequest(world, operation, caller));
    if (status < 300) return caller;
  }
  throw new Error(`Nobody could call ${operation.id}. Give it a recipe in test/leaks/recipes.js.`);
}

test.each(cases)(
  "$method $url answers bad values in every position",
  { timeout: 600_000 },
  async (operation) => {
    const caller = await callerFor(operation);
    const failures = [];
    let request;
    for (const [index, { kind, change }] of operation.positions.entries()) {
      const { always, sometimes } = BAD[kind];
      const numRuns = rounds;
      const some = fc.sample(fc.constantFrom(...sometimes), {
        seed: seed + index + operation.url.length,
        numRuns,
      });
      for (const bad of new Set([...always, ...some])) {
        request ??= await fittingRequest(world, operation, caller);
        const changedRequest = change(request, bad);
        // A valid wait is no hang.
        for (const part of [changedRequest.query, changedRequest.body])
          if (part?.waitSeconds > 0) part.waitSeconds = 0.01;
        const reply = await send(caller, operation, changedRequest);
        failures.push(...failureIn(reply));
        // A write that applied has used up its task, name or version.
        if (reply.status < 300 && operation.method !== "GET") request = undefined;
      }
    }
    expect(failures).toEqual([]);
  },
);

const paged = operations.filter(({ parameters }) => parameters.some(({ name }) => name === "cursor"));
const HARD = ["a\0", "\ud83e", "", -1, 0.5, 2 ** 31, Number.MAX_SAFE_INTEGER, 1e300, null];

/** The value with each of its parts replaced in turn. */
function damaged(value) {
  if (typeof value !== "object" || value === null) return HARD;
  return Object.keys(value).flatMap((key) =>
    damaged(value[key]).map((part) => Object.assign(structuredClone(value), { [key]: part })),
  );
}

test.each(paged)("$url answers forged cursors", async (operation) => {
  const { admin } = world.callers;
  const request = changed(await fittingRequest(world, operation, admin), { query: { limit: 1 } });
  const { next } = JSON.parse((await send(admin, operation, request)).text);
  const real = next ? JSON.parse(Buffer.from(next, "base64url").toString()) : undefined;
  const forged = [
    ...damaged(real),
    ...fc.sample(fc.jsonValue({ maxDepth: 2 }), { seed, numRuns: 3 * rounds }),
  ];
  const cursors = forged.map((position) => Buffer.from(JSON.stringify(position)).toString("base64url"));
  const replies = await Promise.all(
    cursors.map((cursor) => send(admin, operation, changed(request, { query: { cursor } }))),
  );
  expect(replies.flatMap(failureIn)).toEqual([]);
});

test("after all that, every log verifies and the workflow exports", async () => {
  for (const { id } of await world.root.all("/v1/workflows"))
    expect(await world.root.in(id).ok.get("/audit/verify"), id).toMatchObject({ ok: true });
  expect((await world.lead.get("/export")).text).toContain('"type":"trailer"');
});
