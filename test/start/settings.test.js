import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { SETTINGS } from "../../src/start/setting-table.js";
import { readSettings, readStorageSettings } from "../../src/start/settings.js";
import { runCli } from "../support/process.js";

const defaults = {
  port: 7411,
  workers: 1,
  host: "127.0.0.1",
  dataDir: resolve(".stateboard"),
  database: { dataDir: resolve(".stateboard") },
  logLevel: "info",
};

test("with nothing set, the server is local and embedded", () => {
  expect(readSettings({}, {})).toEqual(defaults);
});

test.each(["", "  "])("variables that hold %j count as unset", (blank) => {
  const env = Object.fromEntries(Object.values(SETTINGS).map(({ variable }) => [variable, blank]));
  expect(readSettings({}, env)).toEqual(defaults);
});

test("every variable is read, without the carriage return of a Windows env file", () => {
  const settings = readSettings(
    {},
    {
      PORT: "8080\r",
      HOST: "[::1]\r",
      DATABASE_URL: "postgres://db/app\r",
      STATEBOARD_POOL_SIZE: "5\r",
      STATEBOARD_DATA_DIR: "~/state\r",
      STATEBOARD_ADMIN_TOKEN: "root-token\r",
      STATEBOARD_AUDIT_KEY: "new, old\r",
      LOG_LEVEL: "WARNING\r",
    },
  );
  expect(settings).toEqual({
    port: 8080,
    workers: 1,
    host: "::1",
    database: { url: "postgres://db/app", poolSize: 5 },
    dataDir: join(homedir(), "state"),
    adminToken: "root-token",
    auditKeys: ["new", "old"],
    logLevel: "warn",
  });
});

test("a flag beats its variable, even a bad one", () => {
  expect(readSettings({ port: "0" }, { PORT: "banana" }).port).toBe(0);
});

test("migrating ignores the settings that only serving needs", () => {
  expect(readStorageSettings({}, { PORT: "banana" }).database).toEqual(defaults.database);
});

test.each([
  ["PORT", "banana"],
  ["PORT", "65536"],
  ["PORT", "-1"],
  ["PORT", "80.5"],
  ["PORT", "0x50"],
  ["HOST", "http://localhost"],
  ["HOST", "localhost:7411"],
  ["LOG_LEVEL", "loud"],
  ["STATEBOARD_POOL_SIZE", "0"],
  ["STATEBOARD_WORKERS", "0"],
])("%s=%s is refused by name and value", (variable, value) => {
  expect(() => readSettings({}, { [variable]: value })).toThrow(
    new RegExp(`^${variable} must be .+, not "${value}"\\.$`),
  );
});

test.each([
  ["STATEBOARD_ADMIN_TOKEN", "hunter two"],
  ["STATEBOARD_ADMIN_TOKEN", "hunterß"],
  ["STATEBOARD_AUDIT_KEY", ",hunter"],
])("%s=%s is refused without being repeated", (variable, value) => {
  expect(() => readSettings({}, { [variable]: value })).toThrow(new RegExp(`^${variable} (?!.*hunter)`));
});

test("the help names each flag and its variable", async () => {
  const { code, stdout } = await runCli(["serve", "--help"]);
  expect(code).toBe(0);
  for (const { flag, variable } of Object.values(SETTINGS)) {
    expect(stdout).toContain(flag);
    expect(stdout).toContain(variable);
  }
});

test("a mistyped flag is refused with the nearest one", async () => {
  const { code, stderr } = await runCli(["serve", "--prot", "0"]);
  expect(code).toBe(1);
  expect(stderr).toContain("--port");
});

test.each(["s3://bucket", "s3://bucket/a/b-1"])(
  "the artifact store may be %s, with a slash or without",
  (url) => {
    for (const text of [url, `${url}/`])
      expect(readSettings({}, { STATEBOARD_ARTIFACT_STORE: text }).artifactStore).toBe(url);
  },
);

test.each([
  "bucket",
  "s3://",
  "https://host/bucket",
  "s3://key:secret@bucket",
  "s3://bucket/../a",
  "s3://bucket//a",
])("the artifact store %s is refused, and not repeated", (text) => {
  expect(() => readSettings({}, { STATEBOARD_ARTIFACT_STORE: text })).toThrow(
    /^STATEBOARD_ARTIFACT_STORE must be s3:\/\/BUCKET(?!.*secret)/,
  );
});
