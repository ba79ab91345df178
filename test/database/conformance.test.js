import { sql } from "kysely";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { DatabaseUnavailable, openDatabase, sqlState } from "../../src/store/database/index.js";
import { freshDatabase, silentLog } from "../support/databases.js";

let fresh, database;
const ids = async (session = database) =>
  (await session.query("SELECT id FROM things ORDER BY id")).map(({ id }) => id);
const insert = (session, id) => session.query("INSERT INTO things VALUES ($1)", [id]);
const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

beforeAll(async () => {
  fresh = await freshDatabase({ migrated: false });
  database = await openDatabase(fresh.target, silentLog);
  await database.query("CREATE TABLE things (id int8 PRIMARY KEY)");
});
beforeEach(() => database.query("DELETE FROM things"));
afterAll(async () => {
  await database?.close();
  await fresh?.drop();
});

describe("values", () => {
  const bytes = Buffer.from([0, 255, 92, 34]);
  it.each([
    ["int8", Number.MAX_SAFE_INTEGER],
    ["int8", null],
    ["float8", 0.1],
    ["bool", false],
    ["text", "é 😀 ' \\"],
    ["text", "\ufeffstarts with a byte-order mark"],
    ["timestamptz", new Date("2030-01-02T03:04:05.678Z")],
    ["bytea", bytes],
    ["bytea", Buffer.alloc(0)],
    ["text[]", ["a,b", '"', "\\", "NULL", "", "{}", null]],
    ["int8[]", [1, -2, null, 2 ** 40]],
    ["bytea[]", [bytes, null, Buffer.alloc(0)]],
    ["timestamptz[]", [new Date(0)]],
    ["text[]", []],
    ["int8[]", []],
    ["bytea[]", []],
  ])("returns a %s as it was bound: %j", async (type, value) => {
    expect(await database.query(`SELECT $1::${type} AS value`, [value])).toStrictEqual([{ value }]);
  });

  it.each(["json", "jsonb"])("takes a string bound to %s as JSON text", async (type) => {
    const rows = await database.query(`SELECT $1::${type} AS value`, ['{"a":[1]}']);
    expect(rows).toEqual([{ value: { a: [1] } }]);
  });

  it("carries 8 MiB each way", async () => {
    const text = "é".repeat(4 * 1024 * 1024);
    const [row] = await database.query("SELECT $1::text AS text", [text]);
    expect(row.text === text).toBe(true);
  });

  it("does not blame the database for a value that cannot be encoded", async () => {
    const error = await failure(database.query("SELECT $1::json", [{ big: 1n }]));
    expect(error).toBeInstanceOf(TypeError);
  });
});

describe("statements", () => {
  it("returns the last rows of several statements", async () => {
    expect(await database.query("SELECT 1 AS a; SELECT 2 AS b")).toEqual([{ b: 2 }]);
  });

  it.each([
    ["SELEC $1", [1], "42601"],
    ["SELECT $1::int, $2::int", [1], "08P01"],
    ["SELECT $1::int", ["x"], "22P02"],
    ["INSERT INTO things VALUES ($1), ($1)", [1], "23505"],
    ["INSERT INTO things VALUES (1); SELECT 1 / 0", [], "22012"],
  ])("reports the SQLSTATE of %s, applies nothing and goes on", async (text, params, state) => {
    const error = await failure(database.query(text, params));
    expect(error).not.toBeInstanceOf(DatabaseUnavailable);
    expect(sqlState(error)).toBe(state);
    expect(await ids()).toEqual([]);
  });

  it("does not take a system error's code for a SQLSTATE", () => {
    expect(sqlState(Object.assign(new Error("broken pipe"), { code: "EPIPE" }))).toBeUndefined();
  });

  it("runs Kysely queries and counts the rows that they change", async () => {
    await database.kysely
      .insertInto("things")
      .values([{ id: 1 }, { id: 2 }])
      .execute();
    const result = await database.kysely.deleteFrom("things").where("id", "=", 1).execute();
    expect(result[0].numDeletedRows).toBe(1n);
    expect(await database.kysely.selectFrom("things").selectAll().execute()).toEqual([{ id: 2 }]);
  });
});

describe("transactions", () => {
  it("commits and returns the work's result", async () => {
    const seen = await database.transaction(async (session) => {
      await Promise.all([1, 2, 3].map((id) => insert(session, id)));
      return ids(session);
    });
    expect([seen, await ids()]).toEqual([
      [1, 2, 3],
      [1, 2, 3],
    ]);
  });

  it("rolls back everything, Kysely's writes too, when the work throws", async () => {
    const attempt = database.transaction(async (session) => {
      await insert(session, 1);
      await sql`INSERT INTO things VALUES (${2})`.execute(session.kysely);
      throw new Error("changed my mind");
    });
    await expect(attempt).rejects.toThrow("changed my mind");
    expect(await ids()).toEqual([]);
  });

  it("does not report success when the work swallowed a failed statement", async () => {
    const attempt = database.transaction(async (session) => {
      await insert(session, 1);
      await insert(session, 1).catch(() => undefined);
    });
    expect(sqlState(await failure(attempt))).toBe("23505");
    expect(await ids()).toEqual([]);
  });

  it("keeps a neighbour's write out of a transaction that rolls back", async () => {
    let neighbour;
    const attempt = database.transaction(async (session) => {
      neighbour = insert(database, 2);
      await insert(session, 1);
      throw new Error("no");
    });
    await failure(attempt);
    await neighbour;
    expect(await ids()).toEqual([2]);
  });

  it("refuses a session that is used after its transaction", async () => {
    const session = await database.transaction(async (inner) => inner);
    await expect(insert(session, 1)).rejects.toThrow("already ended");
  });

  it("makes a snapshot repeatable and read only", async () => {
    const inSnapshot = (work) => database.transaction(work, { snapshot: true });
    expect(await inSnapshot((session) => session.query("SHOW transaction_isolation"))).toEqual([
      { transaction_isolation: "repeatable read" },
    ]);
    expect(sqlState(await failure(inSnapshot((session) => insert(session, 1))))).toBe("25006");
  });
});

// PgBouncer in transaction mode carries no notifications.
it.skipIf(process.env.TEST_POOLER_URL)("delivers notifications on their channel", async () => {
  const heard = [];
  await new Promise((ready) => database.listen("Odd name", (text) => heard.push(text), ready));
  await database.notify("other", "no");
  await database.notify("Odd name", "yes");
  await expect.poll(() => heard).toEqual(["yes"]);
});

it("is unavailable once closed, and may be closed twice", async () => {
  await database.close();
  await database.close();
  await expect(ids()).rejects.toBeInstanceOf(DatabaseUnavailable);
});
