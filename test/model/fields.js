import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect } from "vitest";
import { AGENTS, refuseIf } from "./model.js";

const RULES = {
  open: { write: ["*"] },
  loose: { write: ["*"], onConflict: "overwrite" },
  strict: { write: ["ann", "bob"], requireVersion: true },
  blind: { write: ["*"], read: ["ann"] },
  "own/ann": { write: ["ann"], read: ["ann", "lead"], ttlSeconds: 10 },
  log: { write: ["*"], reducer: "append", itemTtlSeconds: 10 },
  set: { write: ["*"], reducer: "union", itemTtlSeconds: 15 },
  doc: { write: ["*"], reducer: "merge" },
  ...Object.fromEntries(["sum", "min", "max", "once"].map((reducer) => [reducer, { write: ["*"], reducer }])),
};
const PATHS = Object.keys(RULES);

const may = (agent, verb, path) =>
  (RULES[path][verb] ?? ["*"]).some((name) => name === "*" || name === agent);
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const versionOf = (state, path) => state.fields[path]?.version ?? 0;
const accumulates = (path) => !["once", undefined].includes(RULES[path].reducer);
const valueOf = ({ items, value }) => (items ? items.map((item) => item.value) : value);

function merged(target, patch) {
  if (!isObject(patch)) return patch;
  const result = isObject(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

function reduced({ agent, seq, now }, reducer, stored, value) {
  if (reducer === "append" || reducer === "union") {
    const items = [...(stored?.items ?? [])];
    for (const item of [value].flat()) {
      if (reducer === "append" || !items.some((known) => isDeepStrictEqual(known.value, item)))
        items.push({ value: item, agent, seq, addedAt: now });
    }
    return { items };
  }
  if (reducer === "merge") return { value: merged(stored?.value, value) };
  const combine = { sum: (a, b) => a + b, min: Math.min, max: Math.max }[reducer];
  refuseIf(combine && typeof value !== "number", "reducer_mismatch");
  return { value: combine && stored ? combine(stored.value, value) : value };
}

function open({ agent, state }, path) {
  refuseIf(!RULES[path], "unknown_field");
  refuseIf(!may(agent, "write", path), "forbidden");
  refuseIf(state.fields[path] && RULES[path].reducer === "once", "immutable");
  return state.fields[path];
}

function checkVersion({ agent, before, state, seq, request }, { path, ifVersion }, replaces) {
  const { onConflict, requireVersion } = RULES[path];
  if (onConflict === "overwrite") return;
  if (ifVersion !== undefined) return refuseIf(ifVersion !== versionOf(before, path), "version_conflict");
  const stored = before.fields[path];
  if (!stored || versionOf(state, path) === seq || request.reads?.[path] !== undefined) return;
  refuseIf(requireVersion || (replaces && stored.agent !== agent), "version_required");
}

function store({ state, agent, seq, now }, { path, ttlSeconds = RULES[path].ttlSeconds }, content, buildsOn) {
  const expiresAt = ttlSeconds ? now + ttlSeconds : buildsOn?.expiresAt;
  state.fields[path] = { ...content, agent, version: seq, expiresAt };
  state.changedAt[path] = seq;
}

function remove({ state, seq }, path) {
  delete state.fields[path];
  state.changedAt[path] = seq;
}

const operations = {
  write(draft, operation) {
    const stored = open(draft, operation.path);
    const { reducer } = RULES[operation.path];
    checkVersion(draft, operation, !reducer);
    store(draft, operation, reduced(draft, reducer, stored, operation.value), reducer && stored);
  },
  patch(draft, operation) {
    const stored = open(draft, operation.path);
    refuseIf(!may(draft.agent, "read", operation.path), "forbidden");
    refuseIf(accumulates(operation.path), "reducer_mismatch");
    checkVersion(draft, operation, false);
    refuseIf(!stored, "not_found");
    store(draft, operation, { value: merged(stored.value, operation.patch) }, stored);
  },
  delete(draft, operation) {
    const stored = open(draft, operation.path);
    checkVersion(draft, operation, false);
    refuseIf(!stored, "not_found");
    remove(draft, operation.path);
  },
};

function checkPreconditions({ agent, before, request: { reads = {}, unchangedSince } }) {
  for (const path of Object.keys(reads)) refuseIf(!may(agent, "read", path), "forbidden");
  for (const [path, version] of Object.entries(reads))
    refuseIf(version !== versionOf(before, path), "stale_read");
  for (const [path, seq] of Object.entries(before.changedAt))
    refuseIf(unchangedSince && seq > unchangedSince.seq && may(agent, "read", path), "stale_read");
}

function expire(draft) {
  const { state, now, seq } = draft;
  for (const [path, field] of Object.entries(state.fields)) {
    const items = field.items?.filter(({ addedAt }) => addedAt + RULES[path].itemTtlSeconds > now);
    if (field.expiresAt <= now) remove(draft, path);
    else if (items?.length < field.items?.length) store(draft, { path }, { items }, field);
  }
  return Object.values(state.changedAt).includes(seq);
}

const rarely = (arbitrary) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, { arbitrary, weight: 1 });
const number = fc.integer({ min: -3, max: 3 });
const object = fc.constantFrom({}, { a: 1 }, { a: null, b: 2 }, { a: { c: 1 } }, { a: { c: null, d: [1] } });
const value = fc.oneof(
  number,
  number,
  object,
  fc.array(fc.oneof(number, object), { maxLength: 3 }),
  fc.constantFrom(null, "é"),
);
const path = fc.constantFrom(...PATHS, ...PATHS, "log", "log", "set", "set", "open", "nowhere");
const commitsAgo = fc.constantFrom(0, 0, 0, 1, 4);
const pastSeq = (model, ago) => Math.max(1, model.seq - ago);

// Versions are drawn as "as of so many commits ago", so that many hold and some are stale.
const operation = fc
  .tuple(
    fc.oneof(
      {
        weight: 6,
        arbitrary: fc.record({ op: fc.constant("write"), path, value, ttlSeconds: rarely(fc.constant(5)) }),
      },
      { weight: 1, arbitrary: fc.record({ op: fc.constant("patch"), path, patch: object }) },
      { weight: 1, arbitrary: fc.record({ op: fc.constant("delete"), path }) },
    ),
    fc.option(commitsAgo, { freq: 2 }),
  )
  .map(([input, ago]) => (model) => ({
    ...input,
    ifVersion: ago === null ? undefined : versionOf(model.states[pastSeq(model, ago)], input.path),
  }));

const options = fc
  .tuple(rarely(fc.constantFrom(...PATHS)), commitsAgo, rarely(commitsAgo))
  .map(([read, readAgo, unchangedAgo]) => (model) => ({
    reads: read && { [read]: versionOf(model.states[pastSeq(model, readAgo)], read) },
    unchangedSince: unchangedAgo === undefined ? undefined : { seq: pastSeq(model, unchangedAgo) },
  }));

async function compareAt(caller, agent, state, seq) {
  const visible = Object.entries(state.fields).filter(([path]) => may(agent, "read", path));
  const each = (member) => Object.fromEntries(visible.map(([path, field]) => [path, member(field)]));
  expect(await caller.ok.get(`/state?at=${seq}`)).toEqual({
    seq,
    fields: each(valueOf),
    versions: each(({ version }) => version),
  });
}

async function compareAtEnd(lead, { state, states }) {
  for (const path of PATHS) {
    const reader = lead.as(AGENTS.find((agent) => may(agent, "read", path)));
    const versions = new Set(states.flatMap((past) => past?.changedAt[path] ?? []));
    expect((await reader.all(`/history/${path}`)).map(({ version }) => version)).toEqual([...versions]);
    const authored = (items) => items.map(({ value, agent, seq }) => [value, agent, seq]);
    const items = state.fields[path]?.items;
    if (items) expect(authored(await reader.all(`/items/${path}?limit=2`))).toEqual(authored(items));
  }
}

/** `operation` and `options` are arbitraries of functions from the model to a part of a commit. */
export const fields = {
  spec: { fields: RULES },
  initialState: { fields: {}, changedAt: {} },
  operation,
  options,
  operations,
  checkPreconditions,
  expire,
  compareAt,
  compareAtEnd,
  outcomes: [
    "forbidden",
    "unknown_field",
    "immutable",
    "reducer_mismatch",
    "version_conflict",
    "version_required",
    "stale_read",
    "not_found",
  ],
};
