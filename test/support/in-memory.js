import { decide } from "../../src/kernel/decide/decide.js";
import { Overlay } from "../../src/kernel/state/overlay.js";

const environment = { now: 1, randomText: () => "secret" };
const nothing = async function* () {};

/** A workflow in the kernel alone. Gives a function that commits, and counts the records and entries that it read. */
export async function workflowInMemory(spec) {
  const empty = { seq: 0, get: async () => undefined, mayHaveLinks: () => false, isLoaded: () => true };
  const state = new Overlay({ ...empty, links: nothing, scan: nothing, revisions: nothing });
  async function commit(ops, agent = "lead", create = undefined) {
    let reads = 0;
    const counting = (method) =>
      async function* (...range) {
        for await (const item of state[method](...range)) yield (reads++, item);
      };
    const counted = Object.assign(Object.create(state), {
      get: (...lookup) => (reads++, state.get(...lookup)),
      ...Object.fromEntries(["links", "scan", "revisions"].map((method) => [method, counting(method)])),
    });
    const submission = {
      workflow: "w",
      actor: { project: "p", agent, admin: false },
      request: { ops, create },
    };
    const { draft, results } = await decide(counted, submission, environment);
    state.absorb(draft.ledger.state);
    return { reads, draft, result: results[0] };
  }
  await commit([], "lead", { id: "w", spec });
  return commit;
}
