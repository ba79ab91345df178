import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Store } from "../../src/store/store.js";
import { useBoard } from "../support/server.js";

const board = useBoard();
const agents = { a1: { roles: ["r"] }, a2: {}, b: { roles: ["r"] } };
const reached = { "*": ["a1", "a2", "b"], "a*": ["a1", "a2"], "role:r": ["a1", "b"], a1: ["a1"], b: ["b"] };
const names = Object.keys(agents);
const message = (to) => ({ op: "message.send", to, type: "n", body: null });

test("after any sends and acknowledgements, each inbox holds exactly what is unacknowledged", async () => {
  const step = fc.record({
    agent: fc.constantFrom(...names),
    to: fc.option(fc.subarray(Object.keys(reached), { minLength: 1, maxLength: 2 }), { freq: 2 }),
    pick: fc.nat(),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 60 }), async (steps) => {
    const lead = await board.workflow({ agents });
    const model = Object.fromEntries(names.map((name) => [name, []]));
    for (const { agent, to, pick } of steps) {
      if (to) {
        const { id } = await lead.as(agent).ok.post("/messages", { to, type: "n", body: null });
        const recipients = new Set(to.flatMap((selector) => reached[selector]));
        for (const name of recipients) if (name !== agent || to.includes(name)) model[name].push(id);
      } else if (model[agent].length > 0) {
        await lead
          .as(agent)
          .ok.post(`/messages/${model[agent].splice(pick % model[agent].length, 1)[0]}/ack`);
      }
    }
    for (const name of names) {
      for (const query of ["limit=3", `at=${(await lead.ok.get("/state")).seq}`])
        expect((await lead.as(name).all(`/inbox?${query}`)).map(({ id }) => id)).toEqual(model[name]);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 6 });
});

/** How many records and links the server visits to list an inbox of two messages. */
async function visitsOf(caller) {
  let visits = 0;
  const read = Store.prototype.read;
  async function* counted(items) {
    for await (const item of items) {
      visits++;
      yield item;
    }
  }
  const watch = (state) => ({
    get: (...key) => (visits++, state.get(...key)),
    scan: (...range) => counted(state.scan(...range)),
    links: (...range) => counted(state.links(...range)),
  });
  const spy = vi.spyOn(Store.prototype, "read").mockImplementation(function (reader, work) {
    return read.call(this, reader, (reading) => work({ ...reading, state: watch(reading.state) }));
  });
  expect(await caller.all("/inbox").finally(() => spy.mockRestore())).toHaveLength(2);
  expect(visits).toBeGreaterThan(0);
  return visits;
}

test.each(["*", "a*", "role:r", "a1"])(
  "an inbox does not visit the acknowledged messages to %s",
  async (to) => {
    const visits = [];
    for (const count of [10, 300]) {
      const lead = await board.workflow({ agents });
      const { results } = await lead.ok.post("/commits", { ops: Array(count).fill(message([to])) });
      const acknowledged = results.slice(1, -1).toReversed();
      await lead
        .as("a1")
        .ok.post("/commits", { ops: acknowledged.map(({ id }) => ({ op: "message.ack", message: id })) });
      visits.push(await visitsOf(lead.as("a1")));
    }
    expect(visits[1]).toBe(visits[0]);
  },
);
