import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliPath, runCli, spawnProgram } from "../support/process.js";
import { ADMIN_TOKEN, useBoard } from "../support/server.js";
import { scratchFolder } from "./support.js";

const board = useBoard();
const env = () => ({ STATEBOARD_URL: board.url, STATEBOARD_TOKEN: ADMIN_TOKEN });
const cli = (...args) => runCli(args, { env: env() });
const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);

test("put and get keep every digit, and take plain words as a string but never broken JSON", async () => {
  const { id, ok } = await board.workflow();
  expect(await json("put", id, "shared/a", '{"id": 9007199254740993}')).toMatchObject({ version: 2 });
  expect((await cli("get", id, "shared/a")).stdout).toBe('{\n  "id": 9007199254740993\n}\n');
  await cli("put", id, "shared/b", "two words");
  expect(await cli("put", id, "shared/c", "{id: 1}")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--text"),
  });
  expect(Object.entries((await ok.get("/state")).fields).at(-1)).toEqual(["shared/b", "two words"]);
});

test("the exit code tells a bad flag, an absent field, a conflict, a denial and a broken log apart", async () => {
  const { id, ok } = await board.workflow();
  await ok.put("/fields/shared/a", { value: 1 });
  const runs = await Promise.all([
    cli("put", id, "shared/a", "2", "--if-version", "banana"),
    cli("get", id, "shared/none"),
    cli("put", id, "shared/a", "2", "--if-version", "0"),
    cli("put", id, "shared/a", "2", "--agent", "ana"),
    cli("verify", id, "--seq", "2", "--hash", "0".repeat(64)),
  ]);
  expect(runs.map(({ code }) => code)).toEqual([2, 3, 4, 5, 7]);
  for (const run of runs) expect(run).toMatchObject({ stdout: "", stderr: expect.stringMatching(/^.+\n$/) });
});

test("memories are added, exported, imported and searched", async () => {
  const file = join(scratchFolder(), "memories.ndjson");
  const { id } = await json("memory", "add", "user:a", "Lives in Porto", "--occurred-at", "2020-02-03");
  await cli("memory", "add", "user:a", "Lives in Lisbon", "--supersedes", id, "--tag", "home");
  await cli("memory", "export", "user:a", file);
  expect((await cli("memory", "import", "user:b", file)).stdout).toBe("Imported 2, and skipped 0.\n");
  expect((await cli("memory", "search", "user:b", "lives", "--include-superseded")).stdout).toMatch(
    /2030-01-01 +Lives in Lisbon\n.*2020-02-03 +\(superseded\) Lives in Porto\n$/,
  );
});

test("verify finds damaged bytes of an artifact when it is asked to read them", async () => {
  const { id, ok } = await board.workflow();
  await ok.put("/artifacts/a", "sound bytes");
  expect((await cli("verify", id, "--artifacts")).stdout).toContain("bytes match");
  await board.sql((session) =>
    session.query("UPDATE blob_chunks SET bytes = 'other bytes' WHERE bytes = 'sound bytes'"),
  );
  expect(await Promise.all([cli("verify", id), cli("verify", id, "--artifacts")])).toMatchObject([
    { code: 0 },
    { code: 7, stderr: expect.stringContaining("artifact") },
  ]);
});

test("stored text reaches no terminal as a control code, and comes back equal from --json", async () => {
  const text = "red\u001b[31m\u009b2J\u202e\r\nnext";
  const { id, ok } = await board.workflow({ goal: text, ops: [{ op: "task.create", id: "t", title: text }] });
  await ok.put("/fields/shared/a", { value: { [text]: text }, reason: text });
  const commands = [
    ["workflows"],
    ["tasks", id],
    ["get", id],
    ["get", id, "shared/a"],
    ["log", id],
    ["diff", id],
    ["explain", id, "2"],
    ["export", id],
  ];
  for (const { code, stdout, stderr } of await Promise.all(commands.map((args) => cli(...args)))) {
    expect([code, stdout]).toEqual([0, expect.stringContaining("u009b")]);
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
  expect(await json("tasks", id)).toMatchObject([{ title: text }]);
});

test("context prints passages, and explain the ones that a commit's agent saw", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/fields/shared/page", {
    value: `${"Nothing to see here. ".repeat(200)}The code is 7719.`,
  });
  const flags = ["--max-tokens", "150", "--fit", "passages"];
  expect((await cli("context", lead.id, ...flags)).stdout).toMatch(/^- shared\/page .*partial.*7719/m);
  const { receipt } = await lead.ok.post("/context", { maxTokens: 150, fit: "passages" });
  await lead.ok.put("/fields/shared/code", { value: 1, receipt });
  expect((await cli("explain", lead.id, "3")).stdout).toMatch(/^Passages of shared\/page, v2 by lead.*7719/m);
});

test("explain says which items of a list the agent saw", async () => {
  const lead = await board.workflow({ fields: { log: { reducer: "append", write: ["*"] } } });
  await lead.ok.post("/fields/log", { value: ["a", "word ".repeat(500), "c", "d"] });
  const { receipt } = await lead.ok.post("/context", { maxTokens: 150 });
  await lead.ok.put("/fields/shared/code", { value: 1, receipt });
  expect((await cli("explain", lead.id, "3")).stdout).toContain(
    "Saw only part of log: items 1, 3-4 whole; 1 left out",
  );
});

test("a token is minted alone on stdout, listed and revoked", async () => {
  const token = (await cli("token", "ana")).stdout.trim();
  const ana = board.admin.with({ authorization: `Bearer ${token}` });
  const { agent, tokenId } = await ana.ok.get("/v1/whoami");
  expect(agent).toBe("ana");
  expect((await cli("token", "list")).stdout).toMatch(new RegExp(`^ID +AGENT[^]*${tokenId} +ana`));
  await cli("token", "revoke", tokenId);
  expect((await ana.get("/v1/whoami")).status).toBe(401);
});

test("what looks like a subcommand of token mints nothing, unless create says so", async () => {
  const before = await board.admin.all("/v1/tokens");
  const slips = [
    [["lst"], "list"],
    [["reovke"], "revoke"],
    [["rm"], "revoke"],
    [["--json", "list"], "list"],
  ];
  expect(await Promise.all(slips.map(([args]) => cli("token", ...args)))).toMatchObject(
    slips.map(([, meant]) => ({ code: 2, stdout: "", stderr: expect.stringContaining(`token ${meant}`) })),
  );
  expect(await board.admin.all("/v1/tokens")).toEqual(before);
  expect(await json("token", "create", "lst")).toMatchObject({ agent: "lst" });
});

test("a spec file means the same as Notepad or PowerShell saves it, and another charset is named", async () => {
  const folder = scratchFolder();
  const text = "goal: Café\r\n";
  const create = async (bytes, index) => {
    writeFileSync(join(folder, `${index}.yaml`), bytes);
    return cli("workflows", "create", join(folder, `${index}.yaml`), "--json");
  };
  const files = [
    Buffer.from(`\ufeff${text}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(text, "latin1"),
  ];
  expect(await Promise.all(files.map(create))).toMatchObject([
    { code: 0, stdout: expect.stringContaining('"Café"') },
    { code: 0, stdout: expect.stringContaining('"Café"') },
    { code: 2, stderr: expect.stringContaining("UTF-8") },
  ]);
});

test("log --follow prints commits as they happen", async () => {
  const { id, ok } = await board.workflow();
  const follower = spawnProgram(process.execPath, [cliPath, "log", id, "--follow", "--json"], { env: env() });
  await expect.poll(follower.stdout, { timeout: 60_000 }).toContain('"seq":1');
  await ok.put("/fields/shared/a", { value: "later" });
  await expect.poll(follower.stdout, { timeout: 60_000 }).toContain('"value":"later"');
  await follower.kill();
});

test("the demo's agents meet a conflict, hand off and get an approval, each under its own token", async () => {
  const { code, stdout } = await cli("demo");
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/scripted[^]*version_conflict[^]*lease_lost[^]*approved/),
  ]);
  const [, id, token] = /Workflow +(\S+)\nInspector +\S+\/ui#token=(\S+)/.exec(stdout);
  const lead = board.admin.with({ authorization: `Bearer ${token}` }).in(id);
  expect(await lead.ok.get("")).toMatchObject({ status: "completed", progress: { completed: 3 } });
  expect((await lead.ok.get("/fields/outline")).value).toEqual(["Introduction", "The Moon", "The Sun"]);
  expect((await lead.all("/audit")).filter(({ actedBy }) => actedBy)).toEqual([]);
});

test("with no server to be found, the demo starts its own", async () => {
  const { code, stdout, stderr } = await runCli(["demo", "--json"]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("in memory")]);
  expect(JSON.parse(stdout).inspector).toContain("/ui#token=");
});
