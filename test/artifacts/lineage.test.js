import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();

/** `shared/plan`@2 -> data@3 -> report@4 */
async function pipeline(spec, path = "shared/plan") {
  const lead = await board.workflow(spec);
  await lead.ok.put(`/fields/${path}`, { value: 1 });
  await lead.ok.put(`/artifacts/data?from=field:${path}@2`, "data");
  await lead.ok.put("/artifacts/report?from=artifact:data@3", "report");
  return lead;
}

const refs = (nodes) => nodes.map(({ ref }) => ref);

test("the commit that moves an input marks everything downstream, and moves no version", async () => {
  const lead = await pipeline();
  const note = "ok\0\ud83e";
  await lead.ok.post("/artifacts/report/validation", { version: 4, status: "valid", note });
  const { seq } = await lead.ok.put("/fields/shared/plan", { value: 2 });
  expect(await lead.all("/artifacts?stale=true")).toMatchObject([
    { name: "data", version: 3, staleBecause: ["shared/plan"] },
    { name: "report", version: 4, staleBecause: ["shared/plan"], validation: { status: "valid", note } },
  ]);
  expect(await lead.all(`/artifacts?stale=true&at=${seq - 1}`)).toEqual([]);
  const write = { ops: [{ op: "write", path: "shared/x", value: 1 }], reads: { "artifact:report": 4 } };
  await lead.ok.post("/commits", write);
  await lead.ok.put("/artifacts/report?from=artifact:data@3", "from stale data");
  expect((await lead.ok.get("/artifacts/report")).stale).toBe(true);
  expect(await lead.post("/commits", write)).toMatchObject(refused(409, "stale_read"));
});

test("a revision is not stale for replacing its own ancestor", async () => {
  const lead = await pipeline();
  await lead.ok.put("/artifacts/data?from=artifact:report@4&from=artifact:data@3", "revised");
  expect(await lead.all("/artifacts")).toMatchObject([{ stale: false }, { stale: true }]);
  await lead.ok.put("/fields/shared/plan", { value: 2 });
  expect((await lead.ok.get("/artifacts/data")).staleBecause).toEqual(["shared/plan"]);
});

test("lineage walks both ways", async () => {
  const lead = await pipeline();
  const lineage = (path) => lead.ok.get(`/artifacts/${path}`);
  expect(refs((await lineage("report/lineage")).upstream)).toEqual([
    "artifact:data@3",
    "field:shared/plan@2",
  ]);
  expect(refs((await lineage("report/lineage?depth=1")).upstream)).toEqual(["artifact:data@3"]);
  expect(refs((await lineage("data/lineage")).downstream)).toEqual(["artifact:report@4"]);
});

test("no route shows a reader a hidden artifact, input or cause", async () => {
  const lead = await pipeline({ artifacts: { data: { read: ["lead"] } } }, "coordinator/secret");
  await lead.ok.put("/fields/coordinator/secret", { value: 2, reason: "secret" });
  const other = lead.as("other");
  for (const path of [
    "/artifacts",
    "/artifacts/report/lineage",
    "/artifacts/report/versions",
    "/audit?after=1",
  ]) {
    const text = JSON.stringify(await other.ok.get(path));
    expect(text).toContain("report");
    expect(text).not.toMatch(/data|secret/);
  }
  for (const path of ["", "/content", "/versions", "/lineage"])
    expect(await other.get(`/artifacts/data${path}`)).toMatchObject(refused(403, "forbidden"));
  expect(await other.put("/artifacts/x?from=artifact:data@3", "x")).toMatchObject(refused(403, "forbidden"));
});

test("without a rule, only the first producer and coordinators add versions", async () => {
  const lead = await board.workflow({ artifacts: { open: { write: ["*"], validate: ["judge"] } } });
  for (const name of ["own", "open"]) await lead.as("ann").ok.put(`/artifacts/${name}`, "1");
  expect(await lead.as("bob").put("/artifacts/own", "2")).toMatchObject(refused(403, "forbidden"));
  for (const agent of ["lead", "ann"]) await lead.as(agent).ok.put("/artifacts/own", "2");
  await lead.as("bob").ok.put("/artifacts/open", "2");
  const verdict = { version: 3, status: "valid" };
  expect(await lead.post("/artifacts/open/validation", verdict)).toMatchObject(refused(403, "forbidden"));
});

test.each(["data@3", "artifact:data", "artifact:data@4", "field:shared/plan@99"])(
  "from=%s is refused",
  async (from) => {
    expect(await (await pipeline()).put(`/artifacts/x?from=${from}`, "x")).toMatchObject(
      refused(400, "invalid_request"),
    );
  },
);

test.each([{ "a/**/b": {} }, { a: { read: ["{task}"] } }, { "*": {}, "{agent}": {} }])(
  "the rules %j are an invalid spec",
  async (artifacts) => {
    expect(await board.admin.post("/v1/workflows", { artifacts })).toMatchObject(
      refused(422, "invalid_spec"),
    );
  },
);

test("a task's holder writes what belongs to the task, with the lease where only {task} allows it", async () => {
  const lead = await board.workflow({ artifacts: { "drafts/{task}": { write: ["{task}"] } } });
  await lead.ok.post("/tasks", { id: "t" });
  await lead.ok.put("/artifacts/report?task=t", "1");
  const bob = lead.as("bob");
  const { lease } = await bob.ok.post("/tasks/t/claim");
  await bob.ok.put("/artifacts/report", "2");
  expect(await bob.put("/artifacts/drafts/t", "1")).toMatchObject(refused(428, "lease_required"));
  const ops = [{ op: "artifact.put", name: "drafts/t", text: "1" }];
  await bob.ok.post("/tasks/t/complete", { token: lease.token, ops });
  expect((await lead.get("/artifacts/drafts/t/content")).text).toBe("1");
  expect(await bob.put("/artifacts/report", "3")).toMatchObject(refused(403, "forbidden"));
});
