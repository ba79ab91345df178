import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();

test("a task's conflict does not name the author of a hidden write that moved the task", async () => {
  const lead = await board.workflow({
    fields: { hidden: { write: ["spy"], read: ["lead"] } },
    taskManagers: ["manager"],
    ops: [{ op: "task.create", id: "t", when: [{ path: "hidden", exists: true }] }],
  });
  const editOldVersion = () => lead.as("manager").patch("/tasks/t", { priority: 1, ifVersion: 0 });
  const conflict = (version, updatedBy) =>
    refused(409, "version_conflict", { current: { version, updatedBy } });
  expect(await editOldVersion()).toMatchObject(conflict(1, "lead"));
  await lead.as("spy").ok.put("/fields/hidden", { value: 1 });
  expect(await editOldVersion()).toMatchObject(conflict(2, "system"));
  await lead.as("worker").ok.post("/tasks/t/claim");
  expect(await editOldVersion()).toMatchObject(conflict(3, "worker"));
});
