import { eventually } from "./timing.js";

const FIRST_TIMEOUT_MS = 1000;
const RETRIED = [429, 503];

/**
 * One agent in one workflow. Each call is recorded with its start, its end and its outcome: "acknowledged",
 * "refused" (the server said that nothing was applied) or "unknown".
 */
export class Client {
  constructor({ cluster, calls, workflow, name, token, random, sticky = false }) {
    Object.assign(this, { cluster, calls, workflow, name, random, sticky });
    this.headers = { authorization: `Bearer ${token}` };
  }

  /** A sticky client keeps to one server, whose commits then take the guarded path and not the locked one. */
  base() {
    const up = this.cluster.up();
    return `${(this.sticky ? up[0] : this.random.pick(up))?.url}/v1/workflows/${this.workflow}`;
  }

  /** `facts` is what the checkers need to know. The audit entry names the call by its `correlationId`. */
  commit(kind, build, { keyed = true, ...facts } = {}) {
    const id = `${this.workflow}.${this.name}.${this.calls.length}`;
    const body = { ...build(id), correlationId: id };
    return this.call({ id, kind, ...facts }, "/commits", body, { key: keyed && id, retry: keyed });
  }

  async call(facts, path, body, { key, retry = true } = {}) {
    const call = { ...facts, start: performance.now(), attempts: [] };
    this.calls.push(call);
    let last;
    await eventually(`an answer to ${facts.kind}`, async () => {
      last = await this.#attempt(path, body, key, FIRST_TIMEOUT_MS * (call.attempts.length + 1));
      call.attempts.push({ status: last.status, outcomeUnknown: last.reply?.outcomeUnknown });
      return !retry || (last.status && !RETRIED.includes(last.status));
    });
    return Object.assign(call, last, { end: performance.now(), outcome: outcomeOf(call.attempts) });
  }

  async #attempt(path, body, key, timeoutMs) {
    try {
      const response = await fetch(this.base() + path, {
        method: body ? "POST" : "GET",
        headers: { ...this.headers, ...(key && { "idempotency-key": key }) },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(timeoutMs),
      });
      return { reply: await response.json(), status: response.status };
    } catch {
      return {};
    }
  }
}

function outcomeOf(attempts) {
  const last = attempts.at(-1);
  if (last.status < 300) return "acknowledged";
  // An attempt that was never answered may still sit in a frozen server, and be decided afresh when that wakes.
  return last.outcomeUnknown || attempts.some(({ status }) => !status) ? "unknown" : "refused";
}
