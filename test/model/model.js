/**
 * The documented rules, kept as plainly as possible and sharing no code with the server. Each capability adds its own
 * part of the state, its operations and its comparison with the API: see `fields.js`.
 */
export class Model {
  now = 0;

  constructor(capabilities) {
    this.capabilities = capabilities;
    this.operations = Object.assign({}, ...capabilities.map(({ operations }) => operations));
    const created = Object.assign({}, ...capabilities.map(({ initialState }) => initialState));
    /** `states[seq]` is the whole state after that commit. */
    this.states = [undefined, created];
  }

  get seq() {
    return this.states.length - 1;
  }

  get state() {
    return this.states[this.seq];
  }

  /** What the reply should hold: the commit's `seq`, or the refusal's `code` and `opIndex`. */
  commit(agent, request) {
    const draft = this.#draft({ agent, request });
    let opIndex;
    try {
      for (const capability of this.capabilities) capability.checkPreconditions?.(draft);
      for (const [index, operation] of request.ops.entries()) {
        opIndex = index;
        this.operations[operation.op](draft, operation);
      }
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return { code: error.message, opIndex };
    }
    if (!request.dryRun) this.states.push(draft.state);
    return { seq: draft.seq };
  }

  /** Whatever falls due goes in one commit by `system`. */
  advance(seconds) {
    this.now += seconds;
    const draft = this.#draft({ agent: "system" });
    if (this.capabilities.map((capability) => capability.expire?.(draft)).includes(true))
      this.states.push(draft.state);
  }

  #draft(members) {
    const { now, states, state: before } = this;
    return { ...members, now, states, before, state: structuredClone(before), seq: this.seq + 1 };
  }
}

class Refused extends Error {}

export function refuseIf(broken, code) {
  if (broken) throw new Refused(code);
}

export const AGENTS = ["lead", "ann", "bob"];
