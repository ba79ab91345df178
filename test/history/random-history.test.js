import fc from "fast-check";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { PlainHistory, rules, valuesOf } from "./plain-history.js";

const board = useBoard();
const LISTS = ["log", "recent", "set"];
const pick = (...choices) => fc.constantFrom(...choices);
const number = pick(0, 1, 2, 3, 4);
const write = (path, value) => fc.record({ op: pick("write"), path, value });
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

// `ago` counts back from the head, and becomes a `seq` when the commit is sent.
const operation = weighted(
  [9, write(pick(...LISTS), fc.array(number, { maxLength: 3 }))],
  [4, write(pick("note", "brief", "brief", "sum", "min", "max", "once"), number)],
  [1, write(pick("merge"), fc.dictionary(pick("a", "b"), number, { noNullPrototype: true }))],
  [1, fc.record({ op: pick("delete"), path: pick(...Object.keys(rules)) })],
  [4, fc.record({ op: pick("compact"), path: pick(...LISTS), ago: number })],
  [1, fc.record({ op: pick("restore"), ago: pick(0, 1, 2, 4, 8) })],
);
const step = fc.record({
  agent: pick("ann", "bob"),
  ops: fc.array(operation, { minLength: 1, maxLength: 3 }),
  seconds: pick(0, 0, 1, 3, 6),
});

function resolve({ ago, ...input }, head) {
  const seq = Math.max(1, head - ago);
  if (input.op === "compact") return { ...input, throughSeq: seq, summary: `through ${seq}` };
  return input.op === "restore" ? { ...input, at: seq } : input;
}

async function play(lead, steps) {
  const model = new PlainHistory();
  for (const { agent: drawn, ops: drawnOps, seconds } of steps) {
    const ops = drawnOps.map((input) => resolve(input, model.seq));
    const agent = ops.some(({ op }) => op === "restore") ? "lead" : drawn;
    const { body } = await lead.as(agent).post("/commits", { ops });
    expect(body.code ?? body.seq).toBe(model.commit(agent, ops) ?? model.seq);
    board.advance(seconds);
    model.now += seconds;
    model.expire();
  }
  return model;
}

async function expectHolds(workflow, fields, at) {
  expect((await workflow.ok.get(`/state?at=${at}`)).fields).toEqual(valuesOf(fields));
  const authored = (items) => items.map(({ value, agent }) => [value, agent]);
  for (const path of LISTS.filter((each) => fields[each]))
    expect(authored(await workflow.all(`/items/${path}?at=${at}&limit=4`))).toEqual(
      authored(fields[path].items),
    );
}

test("in a random history, the state at every seq, diffs and forks equal a plain model's", async () => {
  const history = fc.array(step, { minLength: 30, maxLength: 30 });
  const points = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(history, points, async (steps, pairs) => {
    const lead = await board.workflow({ fields: rules });
    const model = await play(lead, steps);
    expect((await lead.ok.get("/state")).seq).toBe(model.seq);
    for (let seq = 1; seq <= model.seq; seq++) await expectHolds(lead, model.states[seq], seq);
    for (const [from, to] of pairs.map((pair) => pair.map((n) => 1 + (n % model.seq)))) {
      const diff = await lead.all(`/diff?from=${from}&to=${to}&limit=3`);
      expect(diff.map(({ path, before, after }) => [path, before, after])).toEqual(model.diff(from, to));
      const fork = lead.in((await lead.ok.post("/fork", { at: to })).id);
      await expectHolds(fork, model.states[to], 1);
      await expectHolds(lead.in((await fork.ok.post("/fork", {})).id), model.states[to], 1);
    }
    expect((await lead.ok.get("/audit/verify")).ok).toBe(true);
  });
  await fc.assert(property, { seed: 4, numRuns: 4, unbiased: true, endOnFailure: true });
}, 240_000);
