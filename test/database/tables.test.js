import { readFileSync } from "node:fs";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../src/store/database/index.js";
import { freshDatabase, silentLog } from "../support/databases.js";

/** What the drivers make of each Postgres type. */
const READ_AS = {
  bigint: "number",
  integer: "number",
  real: "number",
  numeric: "string",
  text: "string",
  boolean: "boolean",
  bytea: "Buffer",
  "timestamp with time zone": "Date",
};

async function migratedColumns(database) {
  const rows = await database.query(`
    SELECT relname || '.' || attname AS name, format_type(atttypid, NULL) AS type, NOT attnotnull AS nullable,
      atthasdef OR attidentity <> '' AS generated
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
    WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace`);
  const readAs = (type) => type.replace(/[^[]+/, (element) => READ_AS[element] ?? element);
  return Object.fromEntries(rows.map(({ name, type, ...rest }) => [name, { ...rest, type: readAs(type) }]));
}

/** From the file's syntax alone: a type checker would take seconds. So the file must spell its types out. */
function typedColumns() {
  const text = readFileSync(new URL("../../src/store/tables.ts", import.meta.url), "utf8");
  const file = ts.createSourceFile("tables.ts", text, ts.ScriptTarget.Latest, true);
  const named = (name) => file.statements.find((statement) => statement.name?.text === name);
  const membersOf = (node) => {
    const { members, heritageClauses = [] } = node.members ? node : named(node.getText());
    return [...heritageClauses.flatMap(({ types }) => types.flatMap(membersOf)), ...members];
  };
  const describeColumn = ({ type, questionToken }) => {
    const generated = type.typeName?.text === "Generated";
    const read = (generated ? type.typeArguments[0] : type).getText() + (questionToken ? " | undefined" : "");
    return {
      type: read.replace(/^readonly | \| null$/g, "").replace(/^".*"$/, "string"),
      nullable: read.endsWith(" | null"),
      generated,
    };
  };
  return Object.fromEntries(
    membersOf(named("Tables")).flatMap((table) =>
      membersOf(table.type).map((column) => [
        `${table.name.text}.${column.name.text}`,
        describeColumn(column),
      ]),
    ),
  );
}

test("the table types have the tables, columns, types, nulls and defaults of a migrated database", async () => {
  const { target, drop } = await freshDatabase();
  onTestFinished(drop);
  const database = await openDatabase(target, silentLog);
  onTestFinished(() => database.close());
  const migrated = await migratedColumns(database);
  expect(migrated["workflows.pk"]).toEqual({ type: "number", nullable: false, generated: true });
  expect(typedColumns()).toEqual(migrated);
});
