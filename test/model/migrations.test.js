// Random templates, writes, migrations, restores and forks, beside the documented rules kept as plainly as possible.
import fc from "fast-check";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";

const { MODEL_SEED = 1, MODEL_RUNS = 6 } = process.env;
const board = useBoard();

const FOLDERS = ["one", "two", "list", "log"];
const PATHS = FOLDERS.flatMap((folder) => [`${folder}/a`, `${folder}/b`]);
const isList = (path) => path.startsWith("l");
const PATCHES = [
  [[{ op: "add", path: "/y", value: 0 }], (value) => ({ ...value, y: 0 })],
  [
    [{ op: "move", from: "/x", path: "/y" }],
    ({ x, ...rest }) => (x === undefined ? undefined : { ...rest, y: x }),
  ],
];

/** `strict` is the folder whose values need a `y`. */
function specOf(strict) {
  const rule = (folder) => ({
    write: ["*"],
    ...(isList(folder) ? { reducer: "append" } : { onConflict: "overwrite" }),
    ...(folder === strict && { [isList(folder) ? "itemSchema" : "schema"]: { required: ["y"] } }),
  });
  return { fields: Object.fromEntries(FOLDERS.map((folder) => [`${folder}/*`, rule(folder)])) };
}

const fits = (path, value, strict) =>
  Array.isArray(value) === isList(path) &&
  [value].flat().every((item) => item && (!path.startsWith(`${strict}/`) || "y" in item));

/** Undefined if anything would not fit. */
function migrated(fields, versions, from, to) {
  if (from === to) return fields;
  let entries = Object.entries(fields);
  for (const { pattern, patch, moveTo } of versions.slice(from, to).flatMap(({ steps }) => steps))
    entries = entries.flatMap(([path, value]) => {
      if (pattern !== path && pattern !== path.replace(/.$/, "*")) return [[path, value]];
      if (moveTo) return [[moveTo.replace("*", path.at(-1)), value]];
      if (!patch) return [];
      const apply = (item) => item && PATCHES.find(([known]) => known === patch)[1](item);
      return [[path, Array.isArray(value) ? value.map(apply) : apply(value)]];
    });
  const result = Object.fromEntries(entries);
  const isWhole = Object.keys(result).length === entries.length;
  return isWhole && entries.every(([path, value]) => fits(path, value, versions[to - 1].strict))
    ? result
    : undefined;
}

const path = fc.constantFrom(...PATHS);
const pattern = fc.oneof(path, fc.constantFrom(...FOLDERS.map((folder) => `${folder}/*`)));
const step = fc.oneof(
  fc.record({ pattern, patch: fc.constantFrom(...PATCHES.map(([patch]) => patch)) }),
  fc.record({ pattern, delete: fc.constant(true) }),
  fc.record({ pattern: path, moveTo: path }),
  fc.constantFrom({ pattern: "one/*", moveTo: "two/*" }, { pattern: "list/*", moveTo: "log/*" }),
);
const version = fc.record({
  strict: fc.constantFrom(...FOLDERS, "", "", "", ""),
  steps: fc.array(step, { maxLength: 3 }),
});
const action = fc.record({
  kind: fc.constantFrom(
    "write",
    "write",
    "write",
    "write",
    "migrate",
    "migrate",
    "restore",
    "restore",
    "fork",
  ),
  path,
  value: fc.record({ x: fc.nat(9), y: fc.nat(9) }, { requiredKeys: [], noNullPrototype: true }),
  roll: fc.nat(99),
});

let templates = 0;

async function play(versions, actions, met) {
  const template = `t${++templates}`;
  for (const [index, { strict, steps }] of versions.entries()) {
    const spec = { ...specOf(strict), goal: `Version ${index + 1}` };
    await board.admin.ok.put(`/v1/templates/${template}`, { spec, migration: steps });
  }
  let lead = await board.workflow({ template, templateVersion: 1 });
  /** The state after each commit. */
  let states = [{ version: 1, fields: {} }];
  async function compareHistory() {
    for (const [index, { fields }] of states.entries())
      expect((await lead.ok.get(`/state?at=${index + 1}`)).fields).toEqual(fields);
    expect(await lead.ok.get()).toMatchObject({ seq: states.length, templateVersion: states.at(-1).version });
    expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true });
  }

  for (const { kind, path, value, roll } of actions) {
    const now = states.at(-1);
    const at = 1 + (roll % states.length);
    const from = ["restore", "fork"].includes(kind) ? states[at - 1] : now;
    const version = kind === "migrate" ? now.version + 1 + (roll % 2) : now.version;
    if (version > versions.length) continue;
    const written = isList(path) ? [...(now.fields[path] ?? []), value] : value;
    const fields =
      kind === "write"
        ? fits(path, written, versions[version - 1].strict) && { ...now.fields, [path]: written }
        : migrated(from.fields, versions, from.version, version);
    const request = {
      write: [`/fields/${path}`, { value }],
      migrate: ["/migrate", { templateVersion: version }],
    }[kind];
    const { body } = await lead.post(...(request ?? [`/${kind}`, { at }]));
    expect(body.code, JSON.stringify({ kind, body })).toBe(fields ? undefined : "schema_violation");
    if (from.version < version) met.add(`${kind} ${fields ? "applied" : "refused"}`);
    if (!fields && kind === "migrate") {
      // Without the named fields the rest fits, and the points before are then ones that do not.
      await lead.ok.post("/commits", { ops: body.paths.map((path) => ({ op: "delete", path })) });
      const rest = Object.fromEntries(
        Object.entries(now.fields).filter(([path]) => !body.paths.includes(path)),
      );
      expect(migrated(rest, versions, now.version, version)).toBeDefined();
      states.push({ version: now.version, fields: rest });
    }
    if (!fields) continue;
    if (kind === "fork") {
      expect((await lead.in(body.id).ok.get("/state")).fields).toEqual(fields);
      // Most runs stay with the origin, whose longer history crosses more migrations.
      if (roll % 5 > 0) continue;
      await compareHistory();
      [lead, states] = [lead.in(body.id), []];
    }
    states.push({ version, fields });
  }
  await compareHistory();
}

test(
  "migrations, and restores and forks across them, agree with a plain model",
  { timeout: 600_000 },
  async () => {
    const met = new Set();
    const versions = fc.array(version, { minLength: 14, maxLength: 14 });
    const actions = fc.array(action, { minLength: 60, maxLength: 60 });
    await fc.assert(
      fc.asyncProperty(versions, actions, (...drawn) => play(...drawn, met)),
      { seed: Number(MODEL_SEED), numRuns: Number(MODEL_RUNS), endOnFailure: true, unbiased: true },
    );
    const wanted = ["migrate", "restore", "fork"].flatMap((kind) => [`${kind} applied`, `${kind} refused`]);
    expect([...met].sort()).toEqual(wanted.sort());
  },
);
