import { beforeAll, expect, test } from "vitest";
import { entryHash } from "../../src/store/audit/chain.js";
import { useBoard } from "../support/server.js";

const board = useBoard();

const CUT_TAIL = ["audit", "revisions"].map(
  (table) => `DELETE FROM ${table} WHERE workflow = $1 AND seq = 5`,
);
const REWIND = [
  ...CUT_TAIL,
  "DELETE FROM records WHERE workflow = $1 AND version = 5",
  "UPDATE workflows SET seq = 4, hash = (SELECT hash FROM audit WHERE workflow = $1 AND seq = 4) WHERE pk = $1",
];

async function rehashWithoutKey(session, pk) {
  const [previous, last] = await session.query(
    "SELECT * FROM audit WHERE workflow = $1 AND seq > 3 ORDER BY seq",
    [pk],
  );
  const hash = entryHash(previous.hash, { ...last, agent: "eve" });
  await session.query("UPDATE audit SET agent = 'eve', hash = $2 WHERE workflow = $1 AND seq = 5", [
    pk,
    hash,
  ]);
  await session.query("UPDATE workflows SET hash = $2 WHERE pk = $1", [pk, hash]);
}

// Commits 2 and 3 write `a`, 4 appends to `list`, and 5 writes `b`.
const EDITS = [
  ["an entry's agent", 3, "UPDATE audit SET agent = 'eve' WHERE workflow = $1 AND seq = 3"],
  ["an entry's changes", 3, "UPDATE audit SET changes = 'not JSON' WHERE workflow = $1 AND seq = 3"],
  ["an entry's signature", 2, "UPDATE audit SET mac = 'x' WHERE workflow = $1 AND seq = 2"],
  ["an entry, with its hash made anew", 5, rehashWithoutKey],
  ["a removed entry", 3, "DELETE FROM audit WHERE workflow = $1 AND seq = 3"],
  ["a past value", 2, "UPDATE revisions SET value = '9' WHERE workflow = $1 AND seq = 2 AND key = 'a'"],
  ["a blanked value", 2, "UPDATE revisions SET value = NULL WHERE workflow = $1 AND seq = 2 AND key = 'a'"],
  ["a reason", 3, `UPDATE revisions SET value = '"lie"' WHERE workflow = $1 AND seq = 3 AND kind = 'reason'`],
  ["a list's item", 4, "UPDATE revisions SET added = '[9]' WHERE workflow = $1 AND key = 'list'"],
  ["a removed revision", 2, "DELETE FROM revisions WHERE workflow = $1 AND seq = 2 AND key = 'a'"],
  [
    "a planted revision",
    3,
    `INSERT INTO revisions VALUES ($1, 3, 0, 'field', 'b', 'eve', 'write', '{}', '9')`,
  ],
  ["a current value", 3, "UPDATE records SET value = '9' WHERE workflow = $1 AND key = 'a'"],
  ["a removed field", 5, "DELETE FROM records WHERE workflow = $1 AND key = 'b'"],
  ["a planted field", 4, "INSERT INTO records VALUES ($1, 4, 0, 'field', 'c', 'eve', '{}', '9')"],
  ["a cut tail", 5, CUT_TAIL],
];

const edited = new Map();

// One visit to the database serves all the cases, since the embedded one must restart for it.
beforeAll(async () => {
  const edits = [...EDITS, ["rewound", 5, REWIND], ["untouched", 0, []]];
  for (const [name] of edits) {
    const lead = await board.workflow({ fields: { "*": {}, list: { reducer: "append" } } });
    for (const [value, path] of ["a", "a", "list", "b"].entries())
      await lead.ok.post(`/fields/${path}`, { value, reason: "why" });
    edited.set(name, { lead, noted: await lead.ok.get("/audit/verify") });
  }
  await board.sql(async (session) => {
    await session.query("SET LOCAL citus.propagate_set_commands = local");
    await session.query("SET LOCAL session_replication_role = replica");
    for (const [name, , steps] of edits) {
      const [{ pk }] = await session.query("SELECT pk FROM workflows WHERE id = $1", [
        edited.get(name).lead.id,
      ]);
      for (const step of [steps].flat())
        await (typeof step === "string" ? session.query(step, [pk]) : step(session, pk));
    }
  });
});

test.each(EDITS)("verification finds %s at commit %i", async (name, brokenAt) => {
  const { lead, noted } = edited.get(name);
  expect(noted).toMatchObject({ ok: true, seq: 5 });
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: false, brokenAt });
});

test("a head noted earlier catches a workflow that was rewound whole", async () => {
  const check = ({ lead, noted }) => lead.ok.get(`/audit/verify?seq=${noted.seq}&hash=${noted.hash}`);
  expect(await edited.get("rewound").lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: 4 });
  expect(await check(edited.get("rewound"))).toMatchObject({ ok: false, brokenAt: 5 });
  expect(await check(edited.get("untouched"))).toEqual(edited.get("untouched").noted);
});

test("the database itself refuses to update, delete or truncate the log", async () => {
  await board.sql(async (session) => {
    for (const statement of [
      "UPDATE audit SET agent = 'eve'",
      "DELETE FROM audit WHERE seq = 1",
      "TRUNCATE audit",
    ]) {
      await session.query("SAVEPOINT attempt");
      await expect(session.query(statement)).rejects.toThrow(/append-only/);
      await session.query("ROLLBACK TO attempt");
    }
  });
});
