import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const SPECS = {
  JSON: ["application/json", '{\n  "goal": "Café\\nnaïve\\n"\n}\n'],
  YAML: ["application/yaml", "# The plan\ngoal: |\n  Café\n  naïve\n"],
};
const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

test.for([
  ["with a byte-order mark and CRLF", (text) => Buffer.from(windows(text)), ""],
  ["as UTF-16 by PowerShell", (text) => Buffer.from(windows(text), "utf16le"), ""],
  ["as big-endian UTF-16", (text) => Buffer.from(windows(text), "utf16le").swap16(), ""],
  ["as Windows-1252, and sent as such", (text) => Buffer.from(text, "latin1"), "; charset=windows-1252"],
])("a spec saved %s means the same", async ([, save, charset]) => {
  for (const [type, text] of Object.values(SPECS)) {
    const { id } = await board.admin.ok.post("/v1/workflows", save(text), { "content-type": type + charset });
    expect(await board.admin.in(id).ok.get()).toMatchObject({ goal: "Café\nnaïve\n" });
  }
});

test.for(Object.keys(SPECS))("%s in an undeclared charset is refused by name", async (format) => {
  const [type, text] = SPECS[format];
  expect(
    await board.admin.post("/v1/workflows", Buffer.from(text, "latin1"), { "content-type": type }),
  ).toMatchObject(refused(400, "invalid_request", { detail: expect.stringContaining("UTF-8") }));
});

test.for([
  "2031-02-03T04:05:06Z",
  "2031-02-03T06:05:06+02:00",
  "2031-02-03T04:05:06.0000000Z",
  "2031-02-03 04:05:06+00:00",
  "2031-02-03t04:05:06z",
  "2031-02-03T04:05:06+0000",
  "02/03/2031",
  "2031-02-03",
  "Mon, 03 Feb 2031 04:05:06 GMT",
  1927857906,
])("the time %s is read exactly, or refused with an example", async (deadline) => {
  const lead = await board.workflow();
  const { status, body } = await lead.post("/tasks", { id: "t", deadline });
  if (status === 201) expect(Date.parse(body.deadline)).toBe(Date.UTC(2031, 1, 3, 4, 5, 6));
  else expect([status, body.detail]).toEqual([400, expect.stringMatching(/deadline.*\d{4}-\d\d-\d\dT/)]);
});

const create = (body, headers) => board.admin.post("/v1/workflows", body, headers);
const named = (status, code, cause) => refused(status, code, { detail: expect.stringMatching(cause) });

async function specOf(body) {
  const { id } = await board.admin.ok.post("/v1/workflows", body);
  return board.admin.in(id).ok.get("/spec");
}

test("in YAML, yes and no are booleans and a label is text, but a value stays as it is", async () => {
  const { id } = await board.admin.ok.post(
    "/v1/workflows",
    `x-strict: &strict { requireVersion: On }
autoComplete: yes
defaultFields: NO
labels: { year: 2026, zip: 01234, version: 1.10, done: True }
fields:
  a: { <<: [*strict] }
ops:
  - { op: write, path: a, value: { autoComplete: yes, labels: [2026] } }
  - { op: task.create, id: t, when: [{ path: a, exists: no }] }
`,
  );
  const workflow = board.admin.in(id);
  expect(await workflow.ok.get("/spec")).toEqual({
    autoComplete: true,
    defaultFields: false,
    labels: { year: "2026", zip: "01234", version: "1.10", done: "True" },
    fields: { a: { requireVersion: true } },
    version: 1,
  });
  expect((await workflow.ok.get("/fields/a")).value).toEqual({ autoComplete: "yes", labels: [2026] });
  expect((await workflow.ok.get("/tasks/t")).when).toMatchObject([{ exists: false }]);
  expect((await specOf("labels: [2026, a]")).labels).toEqual(["2026", "a"]);
});

test("$schema and x- members of a spec are ignored, wherever it arrives", async () => {
  const spec = { $schema: "./spec.schema.json", "x-note": { a: 1 }, goal: "Tides" };
  expect(await specOf(spec)).toEqual({ goal: "Tides", version: 1 });
  const lead = await board.workflow();
  await lead.ok.put("/spec", spec);
  await lead.ok.post("/commits", { ops: [{ op: "spec.update", spec }] });
  expect(await lead.ok.get("/spec")).toEqual({ goal: "Tides", version: 3 });
  const fork = lead.in((await lead.ok.post("/fork", { spec })).id);
  expect(Object.keys(await fork.ok.get("/spec"))).toEqual(["goal", "version"]);
  expect(await lead.put("/spec", { $schema: "a" })).toMatchObject(named(400, "invalid_request", /no spec/));
});

const TWICE = '{"fields": {"a/*": {"read": ["ana"]},\n "a\\/*": {"write": ["ben"]}}}';
const UPDATE = `{"op": "spec.update", "spec": ${TWICE}}`;

test.for([
  ["post", "/../../workflows", TWICE],
  ["post", "/../../workflows", `{"ops": [${UPDATE}]}`],
  ["put", "/spec", TWICE],
  ["post", "/fork", `{"spec": ${TWICE}}`],
  ["post", "/commits", `{"ops": [{"op": "write", "path": "shared/a", "value": [{}, "\\"{"]}, ${UPDATE}]}`],
  ["post", "/approvals", `{"title": "May I?", "ops": [${UPDATE}]}`],
  ["post", "/commits", `{"ops": [{"op": "task.complete", "id": "t", "ops": [${UPDATE}]}]}`],
])("a pattern given twice to %s %s is refused by name", async ([method, url, body]) => {
  const lead = await board.workflow();
  expect(await lead[method](url, body)).toMatchObject(
    named(422, "invalid_spec", /fields: the key "a\/\*" is given twice.* line 2, column 2/),
  );
});

test.for([
  '{"fields": {"a": {}}, "fields": {"b": {}}}',
  '{"agents": {"ana": {"roles": ["a"]}, "ana": {}}}',
  '{"fields": {"a": {"read": ["ana"], "read": ["*"]}}}',
  '{"fields": {"a": {"schema": {"required": ["a"], "required": ["b"]}}}}',
])("any other key given twice in the spec %s is refused too", async (body) => {
  expect(await create(body)).toMatchObject(named(422, "invalid_spec", /given twice/));
});

test("in a field's own value, the last of two equal keys still wins", async () => {
  const value = '{"spec": {"a": 1, "a": 2}}';
  const { id } = await board.admin.ok.post(
    "/v1/workflows",
    `{"fields": {"a": {"read": ["*"]}, "b": {"read": ["*"]}}, "ops": [{"op": "write", "path": "a", "value": ${value}}]}`,
  );
  const workflow = board.admin.in(id);
  await workflow.ok.put("/fields/b", '{"value": {}}');
  await workflow.ok.patch("/fields/b", value);
  expect((await workflow.ok.get("/state")).fields).toEqual({ a: { spec: { a: 2 } }, b: { spec: { a: 2 } } });
});

test.for([
  ['```json\n{"goal": "a"}\n```\n', /Markdown/],
  ['// The plan\n{\n  "goal": "a"\n}\n', /no comments/],
  ["maxSteps: 5 // five\n", /\/\/ starts no comment/],
  ['{"goal\u00a0": "a"}', /no-break space/],
  ["fields:\n  **:\n    read: [ana]\n", /line 2.*needs quotes.*"\*\*"/],
  ["{goal:Tides}", /PowerShell/],
  ["spec.json", /file name.*@/],
  ["C:\\My plans\\spec.yaml", /file name.*@/],
  ["ops: [{op: write, path: shared/a, value: 01234}]\n", /quote it/],
  ['autoComplete: "yes"\n', /without quotes/],
  ["\ufeff\r\n", /empty/],
])("the body %j is refused with its cause", async ([body, cause]) => {
  expect(await create(body)).toMatchObject(named(400, "invalid_request", cause));
});

test("no body is the default spec, but an empty YAML file is not", async () => {
  expect((await create()).status).toBe(201);
  expect(await create("", { "content-type": "application/yaml" })).toMatchObject(
    named(400, "invalid_request", /empty/),
  );
});

test.for([
  [{ banana: 1 }, /^body: unknown member "banana" \(valid here: id, template, /],
  [{ fields: { a: { remarks: "" } } }, /"remarks" \(valid here: description, read, /],
  [{ fields: { a: { reducer: "banana" } } }, /min, max, once\.$/],
  [{ ops: [{ op: "banana" }] }, /"banana" is not known; it must be one of .*write/],
  [{ gaol: "a" }, /did you mean "goal"/],
  [{ fields: { a: { ttl: 1 } } }, /did you mean "ttlSeconds"/],
  [{ fields: { a: { readers: [] } } }, /did you mean "read"/],
])("%j gets a suggestion only if one is like it", async ([body, cause]) => {
  expect(await create(body)).toMatchObject(named(400, "invalid_request", cause));
});

test("a YAML spec of 120,000 items is refused, and long ones that come together are each read", async () => {
  const long = (goal) => `x-list: [${"a,".repeat(10_000)}]\ngoal: ${goal}\n`;
  expect(
    await Promise.all(
      [long("one"), `labels: [${"a,".repeat(120_000)}]`, long("two")].map((each) => create(each)),
    ),
  ).toMatchObject([{ body: { goal: "one" } }, named(413, "too_large", /100,000/), { body: { goal: "two" } }]);
});
