import { ADMIN_TOKEN } from "./cluster.js";
import { eventually } from "./timing.js";

/** Leases go on expiring, so everything is read as of one `seq`. */
export async function readOutcome(cluster, workflow) {
  const read = (path) => administer(cluster, `/v1/workflows/${workflow}${path}`);
  const state = await read("/state");
  const log = await listAll(cluster, `/v1/workflows/${workflow}/audit?limit=500&before=${state.seq + 1}`);
  const budgets = (await read(`/budgets?at=${state.seq}`)).items;
  return { state, log, budgets, verification: await verify(cluster, workflow, log.at(-1)) };
}

export function verify(cluster, workflow, { seq, hash }) {
  return administer(cluster, `/v1/workflows/${workflow}/audit/verify?seq=${seq}&hash=${hash}`);
}

export async function administer(cluster, path, body, key, method = body ? "POST" : "GET") {
  const { ok, reply } = await eventually(`an answer to ${path}`, async () => {
    const response = await fetch(cluster.up()[0].url + path, {
      method,
      headers: { authorization: `Bearer ${ADMIN_TOKEN}`, ...(key && { "idempotency-key": key }) },
      body: body && JSON.stringify(body),
    });
    const reply = await response.json();
    return !response.headers.has("retry-after") && { ok: response.ok, reply };
  });
  if (!ok) throw new Error(`${path} was refused: ${reply.detail}`);
  return reply;
}

/** `path` has a query already. */
export async function listAll(cluster, path) {
  const items = [];
  for (let page; page?.next !== null; items.push(...page.items))
    page = await administer(cluster, page ? `${path}&cursor=${page.next}` : path);
  return items;
}
