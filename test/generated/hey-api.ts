import assert from "node:assert/strict";
import { client } from "./generated/client.gen.js";
import * as api from "./generated/sdk.gen.js";

const [baseUrl, admin] = process.argv.slice(2);
client.setConfig({ baseUrl });
const id = "tides";
const agents = { lead: { roles: ["coordinator"] }, "researcher_*": { roles: ["researcher"] } };

const created = await api.createWorkflow({ auth: admin, body: { id, goal: "Explain the tides", agents } });
assert.equal(created.data?.seq, 1);
const mint = async (agent: string) => (await api.createToken({ auth: admin, body: { agent } })).data?.token;
const [lead, a, b] = [await mint("lead"), await mint("researcher_a"), await mint("researcher_b")];

const put = (auth: string | undefined, path: string, value: string[], ifVersion?: number) =>
  api.putField({ auth, path: { id, path }, body: { value, ifVersion } });
assert.equal(
  (await put(a, "agents/researcher_a/findings", ["moon"])).data?.path,
  "agents/researcher_a/findings",
);
assert.equal((await put(b, "agents/researcher_b/findings", ["sun"])).data?.version, 3);
assert.equal((await put(b, "agents/researcher_a/findings", [])).error?.code, "forbidden");

const asLead = { auth: lead, path: { id } };
const state = await api.getState({ ...asLead, query: { prefix: "agents" } });
assert.deepEqual(state.data?.versions, {
  "agents/researcher_a/findings": 2,
  "agents/researcher_b/findings": 3,
});
const merged = await api.commit({
  ...asLead,
  body: {
    ops: [{ op: "write", path: "shared/all_findings", value: ["moon", "sun"] }],
    reads: state.data?.versions,
    reason: "Merge",
  },
});
assert.equal(merged.data?.seq, 4);
assert.deepEqual((await put(lead, "shared/all_findings", [], 0)).error?.current?.value, ["moon", "sun"]);

const audit = await api.listAudit({ ...asLead, query: { after: 1 } });
assert.deepEqual(
  audit.data?.items.map(({ agent }) => agent),
  ["researcher_a", "researcher_b", "lead"],
);
assert.equal((await api.verifyAudit(asLead)).data?.ok, true);

// @ts-expect-error This compiles only if the operations have lost their types.
const wrong = await api.commit({ ...asLead, body: { ops: [{ op: "wrote" }] } });
assert.equal(wrong.error?.code, "invalid_request");
console.log("done");
