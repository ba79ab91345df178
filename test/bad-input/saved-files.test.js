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
