import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { cliOn } from "./in-process.js";
import { scratchFolder } from "./support.js";

const board = useBoard();
const cli = cliOn(board);

function push(name, bytes, ...flags) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, bytes);
  return cli("templates", "push", file, ...flags);
}

test("a template is the same however it was saved, and as `show` prints it", async () => {
  const yaml = "# Refunds\nspec:\n  goal: Rückgabe\n";
  expect((await push("same.yaml", yaml)).stdout).toBe("same is now at version 1.\n");
  for (const [name, bytes, ...flags] of [
    ["same.yml", `\ufeff${yaml.replaceAll("\n", "\r\n")}`],
    ["same.json", Buffer.from('\ufeff{"spec": {"goal": "Rückgabe"}}\r\n', "utf16le")],
    ["other.yaml", `name: same\n${yaml}`],
    ["other.yaml", yaml, "--name", "same"],
    ["shown.txt", (await cli("templates", "show", "same", "1")).stdout],
  ])
    expect(await push(name, bytes, ...flags)).toMatchObject({
      code: 0,
      stdout: "same is unchanged at version 1.\n",
    });
});

test.each([
  ["", /is empty/],
  ["# To do\n", /nothing but comments/],
  ["goal: A bare spec\n", /unknown member "goal".*spec: is required/],
  ["spec:\n\tgoal: Tabs\n", /line 2/],
  ['{"spec": {},}', /line 1/],
  [Buffer.from("spec: {goal: é}", "latin1"), /Windows-1252/],
])("the file %j adds no version", async (bytes, cause) => {
  expect(await push("bad.yaml", bytes)).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  expect(await cli("templates", "show", "bad")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("`stateboard templates`"),
  });
});

test("steps that were left in the file are pushed again only on request", async () => {
  const file = (goal) => `spec: {goal: ${goal}}\nmigration: [{pattern: a, moveTo: b}]\n`;
  for (const words of ["is now at", "is unchanged at"])
    expect((await push("left.yaml", file("a"))).stdout).toContain(words);
  expect(await push("left.yaml", file("b"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would run again"),
  });
  expect((await push("left.yaml", file("b"), "--repeat-migration")).stdout).toBe(
    "left is now at version 2.\n",
  );
});

test("a migration with a refusal exits with 1, and `job` prints it again", async () => {
  await push("runs.yaml", "spec: {}");
  const create = ["workflows", "create", "--template", "runs", "--label", "x", "--id"];
  for (const id of ["fit", "unfit"])
    expect(await cli(...create, id)).toEqual({ code: 0, stdout: `${id}\n`, stderr: "" });
  await cli("put", "unfit", "shared/a", "1");
  await push("runs.yaml", "spec: {fields: {shared/a: {schema: {type: string}}}}");

  const { code, stdout } = await cli("templates", "migrate", "runs", "--label", "x", "--json");
  expect([code, JSON.parse(stdout).migrated]).toEqual([1, 1]);
  expect((await cli("templates", "job", JSON.parse(stdout).job)).stdout).toBe(
    "Migrated 1 to version 2, and refused 1.\nunfit: refused: shared/a would not fit\n",
  );
  expect((await cli("templates", "migrate", "runs", "--workflow", "unfit")).stdout).toMatch(
    /^shared\/a: .*string/,
  );
  expect((await cli("templates", "migrate", "same", "--workflow", "fit")).code).toBe(2);
  expect((await cli("workflows", "create", "spec.yaml", "--template", "runs")).code).toBe(2);
});

test.each([
  ["named.yaml", "name: first # ours\nspec: {labels: {zip: 01234}}\n"],
  ["named.json", '{\n\t"name":"first",\n\t"spec": {"labels": {"zip": "01234"}}}'],
])("--name wins over the name in %s", async (file, text) => {
  expect((await push(file, text, "--name", file)).stdout).toBe(`${file} is now at version 1.\n`);
  expect((await board.admin.ok.get(`/v1/templates/${file}`)).spec).toEqual({ labels: { zip: "01234" } });
});

test("a step that can match nothing gets a warning at the push and in a dry run, unless the run's spec covers it", async () => {
  await push("typo.yaml", "spec: {fields: {doc: {}, tmp/*: {}}}");
  for (const id of ["typo1", "typo2", "edited"])
    await cli("workflows", "create", "--template", "typo", "--id", id);
  await board.admin.ok.put("/v1/workflows/edited/spec", { fields: { dco: {}, "tmp/*": {} }, version: 1 });
  const steps =
    "{pattern: dco, moveTo: text}, {pattern: tmp/**, moveTo: old/**}, {pattern: old/a, delete: yes}";
  const warning =
    'Warning: migration[0] of version 2 matches nothing: no rule or step before it covers "dco". The nearest pattern is "doc".\n';
  expect(await push("typo.yaml", `spec: {}\nmigration: [${steps}]`)).toEqual({
    code: 0,
    stdout: "typo is now at version 2.\n",
    stderr: warning,
  });
  const dryRun = async (...flags) =>
    (await cli("templates", "migrate", "typo", "--dry-run", ...flags)).stdout;
  expect((await dryRun()).match(/Warning.*\n/g)).toEqual([warning]);
  expect(await dryRun("--workflow", "typo1")).toContain(warning);
  expect(await dryRun("--workflow", "edited")).toMatch(/^Would migrate(?![^]*Warning)/);
});
