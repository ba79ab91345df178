import fc from "fast-check";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { fields } from "./fields.js";
import { AGENTS, Model } from "./model.js";

const capabilities = [fields];
const { MODEL_SEED = 1, MODEL_RUNS = 15 } = process.env;

const board = useBoard();
const together = (parts) => Object.assign({}, ...parts);

const commitStep = fc.record({
  agent: fc.constantFrom(...AGENTS),
  server: fc.nat(1),
  ops: fc.array(fc.oneof(...capabilities.map(({ operation }) => operation)), { minLength: 1, maxLength: 3 }),
  options: fc.tuple(...capabilities.flatMap(({ options }) => options ?? [])),
  dryRun: fc.nat(9).map((roll) => roll === 9),
});
const waitStep = fc.record({ waitSeconds: fc.integer({ min: 1, max: 8 }) });
const steps = fc.array(fc.oneof({ arbitrary: commitStep, weight: 7 }, { arbitrary: waitStep, weight: 1 }), {
  maxLength: 120,
  size: "max",
});

/** Gives the outcomes that it met. */
async function play(script, servers) {
  const lead = await board.workflow(together(capabilities.map(({ spec }) => spec)));
  const model = new Model(capabilities);
  const outcomes = [];
  for (const { waitSeconds, agent, server, ops, options, dryRun } of script) {
    if (waitSeconds) {
      board.advance(waitSeconds);
      model.advance(waitSeconds);
      expect((await lead.ok.get()).seq).toBe(model.seq);
      continue;
    }
    const request = {
      ops: ops.map((draw) => draw(model)),
      ...together(options.map((draw) => draw(model))),
      dryRun,
    };
    const { body } = await lead.as(agent).via(servers[server]).post("/commits", request);
    const { seq, code, opIndex } = body;
    expect({ seq, code, opIndex }, `${agent} sent ${JSON.stringify(request)}`).toEqual(
      model.commit(agent, request),
    );
    outcomes.push(code ?? "committed");
  }

  for (let seq = 1; seq <= model.seq; seq++) {
    for (const { compareAt } of capabilities)
      await Promise.all(AGENTS.map((agent) => compareAt(lead.as(agent), agent, model.states[seq], seq)));
  }
  for (const { compareAtEnd } of capabilities) await compareAtEnd?.(lead, model);
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: model.seq });
  return outcomes;
}

test(
  "random commits by random agents agree with a plain model, at every seq",
  { timeout: 600_000 },
  async () => {
    const servers = [board.server, await board.secondServer()];
    const met = [];
    await fc.assert(
      fc.asyncProperty(steps, async (script) => {
        met.push(...(await play(script, servers)));
      }),
      { seed: Number(MODEL_SEED), numRuns: Number(MODEL_RUNS), endOnFailure: true },
    );
    // The comparison means little unless the draws reach every rule.
    expect(new Set(met)).toEqual(new Set(["committed", ...capabilities.flatMap(({ outcomes }) => outcomes)]));
    expect(met.filter((outcome) => outcome === "committed").length).toBeGreaterThan(met.length / 5);
  },
);
