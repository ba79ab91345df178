import { expect, test } from "vitest";
import { callerWith } from "../support/http.js";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const note = { scope: "project", text: "Refunds take five days" };

test("a token writes the project's memories by default", async () => {
  const writer = await board.agent("writer");
  expect(await writer.ok.get("/v1/whoami")).toMatchObject({ projectMemory: "write" });
  await writer.ok.post("/v1/memories", note);
});

test.each([{}, { admin: true }])("with `read` and %j, no route changes them", async (rights) => {
  const reader = await board.agent("reader", { projectMemory: "read", actAs: "*", ...rights });
  const lead = await board.workflow({ ops: [{ op: "write", path: "shared/a", value: "Text" }] });
  const { id } = await board.admin.ok.post("/v1/memories", note);
  const before = await board.admin.all("/v1/memories?scope=project");
  for (const caller of [reader, reader.as("lead")]) {
    const replies = [
      await caller.post("/v1/memories", note),
      await caller.post("/v1/memories/batch", { scope: "project", items: [{ text: "More" }] }),
      await caller.put(`/v1/memories/${id}`, { text: "Changed" }),
      await caller.delete(`/v1/memories/${id}`),
      await caller.delete("/v1/memories?scope=project"),
      await caller.in(lead.id).post("/promote", { path: "shared/a", scope: "project" }),
    ];
    for (const reply of replies)
      expect(reply).toMatchObject(
        refused(403, "forbidden", { detail: expect.stringMatching(/projectMemory/) }),
      );
  }
  expect(await reader.all("/v1/memories?scope=project")).toEqual(before);
  await reader.ok.post("/v1/memories", { ...note, scope: "agent:reader" });
});

test("an admin with `read` mints only tokens with `read`", async () => {
  const admin = await board.agent("boss", { projectMemory: "read", admin: true });
  const { token } = await admin.ok.post("/v1/tokens", { agent: "helper", projectMemory: "write" });
  expect(await callerWith(board.server, token).ok.get("/v1/whoami")).toMatchObject({ projectMemory: "read" });
});
