import { Stateboard } from "../../src/client/index.js";
import { ADMIN_TOKEN } from "../support/server.js";
import { faultyProxy } from "./proxy.js";

export function clientAt(url, options) {
  return new Stateboard({ url, token: ADMIN_TOKEN, agent: "lead", ...options });
}

/** A new workflow, reached directly and through a faulty proxy. */
export async function behindProxy(board, fault, options) {
  const direct = await clientAt(board.url).createWorkflow({ fields: { log: { reducer: "append" } } });
  const proxy = await faultyProxy(board.url, fault);
  return { direct, proxy, flaky: clientAt(proxy.url, options).workflow(direct.id) };
}

export function failure(promise) {
  return promise.then(
    (value) => Promise.reject(new Error(`Expected an error, got ${JSON.stringify(value)}`)),
    (error) => error,
  );
}
