import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./generated/schema.js";

const [baseUrl, admin] = process.argv.slice(2);
const clientFor = (token?: string) =>
  createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
const id = "tides";
const agents = { lead: { roles: ["coordinator"] }, "researcher_*": { roles: ["researcher"] } };

const created = await clientFor(admin).POST("/v1/workflows", {
  body: { id, goal: "Explain the tides", agents },
});
assert.equal(created.data?.seq, 1);
const mint = async (agent: string) =>
  clientFor((await clientFor(admin).POST("/v1/tokens", { body: { agent } })).data?.token);
const [lead, a, b] = [await mint("lead"), await mint("researcher_a"), await mint("researcher_b")];

const put = (agent: typeof lead, path: string, value: string[], ifVersion?: number) =>
  agent.PUT("/v1/workflows/{id}/fields/{path}", {
    params: { path: { id, path } },
    body: { value, ifVersion },
  });
assert.equal(
  (await put(a, "agents/researcher_a/findings", ["moon"])).data?.path,
  "agents/researcher_a/findings",
);
assert.equal((await put(b, "agents/researcher_b/findings", ["sun"])).data?.version, 3);
assert.equal((await put(b, "agents/researcher_a/findings", [])).error?.code, "forbidden");

const params = { path: { id } };
const state = await lead.GET("/v1/workflows/{id}/state", {
  params: { ...params, query: { prefix: "agents" } },
});
assert.deepEqual(state.data?.versions, {
  "agents/researcher_a/findings": 2,
  "agents/researcher_b/findings": 3,
});
const merged = await lead.POST("/v1/workflows/{id}/commits", {
  params,
  body: {
    ops: [{ op: "write", path: "shared/all_findings", value: ["moon", "sun"] }],
    reads: state.data?.versions,
    reason: "Merge",
  },
});
assert.equal(merged.data?.seq, 4);
assert.deepEqual((await put(lead, "shared/all_findings", [], 0)).error?.current?.value, ["moon", "sun"]);

const audit = await lead.GET("/v1/workflows/{id}/audit", { params: { ...params, query: { after: 1 } } });
assert.deepEqual(
  audit.data?.items.map(({ agent }) => agent),
  ["researcher_a", "researcher_b", "lead"],
);
assert.equal((await lead.GET("/v1/workflows/{id}/audit/verify", { params })).data?.ok, true);

// @ts-expect-error This compiles only if the operations have lost their types.
const wrong = await lead.POST("/v1/workflows/{id}/commits", { params, body: { ops: [{ op: "wrote" }] } });
assert.equal(wrong.error?.code, "invalid_request");
console.log("done");
