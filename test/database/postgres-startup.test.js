import { once } from "node:events";
import net from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { openDatabase, StartupError } from "../../src/store/database/index.js";
import { checkServer } from "../../src/store/database/postgres/startup-checks.js";
import { administer, onPostgres, silentLog, uniqueName, urlOf } from "../support/databases.js";

async function refusal(url) {
  const error = await openDatabase({ url }, silentLog).catch((reason) => reason);
  expect(error).toBeInstanceOf(StartupError);
  expect(error.message).not.toMatch(/hunter2|\n/);
  return error.message;
}

async function urlOfMock(onConnection) {
  const server = net.createServer(onConnection);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `postgres://me:hunter2@127.0.0.1:${server.address().port}/app`;
}

it.each([
  "hunter2",
  "mysql://me:hunter2@127.0.0.1/app",
  "postgres://me:hunter2@127.0.0.1:port/app",
  "postgres://me:12/hunter2@127.0.0.1/app",
  "postgres://me:12?hunter2@127.0.0.1/app",
  "postgres://me:12#hunter2@127.0.0.1/app",
])("explains the form of a URL when given %s", async (url) => {
  expect(await refusal(url)).toContain("postgres://user:password@host:5432/database");
});

it("names a host that does not answer as Postgres", async () => {
  const url = await urlOfMock((socket) => socket.destroy());
  expect(await refusal(url)).toMatch(/127\.0\.0\.1:\d+\/app.*Check that Postgres is running/);
});

it("explains a wrong password", async () => {
  const fields = Buffer.from("SFATAL\0C28P01\0Mpassword authentication failed\0\0");
  const reply = Buffer.concat([Buffer.from([0x45, 0, 0, 0, fields.length + 4]), fields]);
  const url = await urlOfMock((socket) => socket.once("data", () => socket.end(reply)));
  expect(await refusal(url)).toContain("Check the user and password");
});

it("refuses Postgres 14", async () => {
  const attempt = checkServer(async () => [{ major: 14, encoding: "UTF8" }], "db:5432/app");
  await expect(attempt).rejects.toThrow("is Postgres 14. Upgrade it to 15");
});

describe.runIf(onPostgres)("on a real server", () => {
  it("explains a missing database", async () => {
    expect(await refusal(urlOf(uniqueName()))).toMatch(/does not exist.*createdb/);
  });

  it("refuses a database that is not UTF8", async () => {
    const name = uniqueName();
    const run = (text) => administer((admin) => admin.query(text));
    await run(
      `CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C' LOCALE_PROVIDER libc`,
    );
    onTestFinished(() => run(`DROP DATABASE ${name}`));
    expect(await refusal(urlOf(name))).toContain("encoded as SQL_ASCII");
  });
});
