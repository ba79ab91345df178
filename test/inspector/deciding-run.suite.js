import { expect, test } from "vitest";
import { accessible, press, shows, useInspector } from "./browser.js";

const { board, open, openRun } = useInspector({ twoServers: true });

const creating = (...tasks) => ({ ops: tasks.map((task) => ({ op: "task.create", ...task })) });
const statuses = async (lead) =>
  Object.fromEntries((await lead.all("/tasks")).map(({ id, status }) => [id, status]));

async function openCancel(lead, task) {
  const page = await openRun(lead, { task });
  await press(page, "Cancel task");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill("No longer needed");
  return { page, dialog };
}

test("a cancel tells what else it ends, and ends nothing that was not shown", async () => {
  const lead = await board.workflow(
    creating(
      { id: "build" },
      { id: "compile", parent: "build" },
      { id: "ship", dependsOn: ["compile"] },
      { id: "announce", dependsOn: ["build"], onDependencyFailure: "fail" },
    ),
  );
  const { page, dialog } = await openCancel(lead, "build");
  await shows(dialog, /Also cancelled: 1 task\s*compile/);
  await shows(dialog, /Failed by this: 1 task\s*announce/);
  await shows(dialog, /Blocked until someone replans: 1 task\s*ship/);
  await accessible(page);

  await lead.ok.post("/tasks", { id: "link", parent: "build" });
  await press(dialog, "Cancel task");
  await shows(dialog.getByRole("alert"), "Nothing was cancelled");
  expect(await statuses(lead)).toMatchObject({ build: "ready", link: "ready" });
  await press(dialog, "Show it as it is now");
  await shows(dialog, /Also cancelled: 2 tasks\s*compile, link/);
  await press(dialog, "Cancel task");
  await dialog.waitFor({ state: "detached" });
  const ended = { build: "cancelled", compile: "cancelled", link: "cancelled", announce: "failed" };
  expect(await statuses(lead)).toEqual({ ...ended, ship: "blocked" });
});

test("a refused cancel gives the cause, keeps the reason and can be sent again", async () => {
  const lead = await board.workflow(creating({ id: "dig" }));
  const { page, dialog } = await openCancel(lead, "dig");
  page.tolerated = /409/;
  await shows(dialog, "No other task");
  await lead.as("ana").ok.post("/tasks/dig/claim", {});
  await press(dialog, "Cancel task");
  await shows(dialog.getByRole("alert"), "has changed in the meantime");
  await accessible(page);
  await press(dialog, "Show it as it is now");
  await shows(dialog, "ana is working on it");
  await press(dialog, "Cancel task");
  await dialog.waitFor({ state: "detached" });
  expect((await lead.all("/audit")).at(-1)).toMatchObject({
    reason: "No longer needed",
    ops: [{ op: "task.cancel" }],
  });
});

test("a cancel's dialog does not turn into a reopening when the task finishes", async () => {
  const lead = await board.workflow(creating({ id: "dig" }));
  const { page, dialog } = await openCancel(lead, "dig");
  page.tolerated = /409/;
  const { lease } = await lead.ok.post("/tasks/dig/claim", {});
  await lead.ok.post("/tasks/dig/complete", { token: lease.token });
  await shows(dialog, "This can no longer be done");
  expect(await dialog.getByLabel("Reason").inputValue()).toBe("No longer needed");
  expect(await dialog.getByRole("button", { name: "Reopen task" }).count()).toBe(0);
});

async function openForget(scope) {
  const { id } = await board.admin.ok.post("/v1/memories", { scope, text: "Ada drinks tea." });
  const page = await open(`#/memory?scope=${scope}&query=tea`);
  page.tolerated = /40[49]/;
  await press(page, "Forget");
  return { page, dialog: page.getByRole("dialog"), path: `/v1/memories/${id}` };
}

test("a refused forget shows the refusal, and then the memory as it is now", async () => {
  const { page, dialog, path } = await openForget("user:changed");
  await board.admin.ok.put(path, { text: "Ada drinks coffee." });
  await press(dialog, "Forget");
  await shows(dialog.getByRole("alert"), "Nothing was done");
  await accessible(page);
  expect((await board.admin.get(path)).status).toBe(200);
  await press(dialog, "Show it as it is now");
  await shows(dialog, "coffee");
  await press(dialog, "Forget");
  await page.getByText("No memory in user:changed matches").waitFor();
  expect((await board.admin.get(path)).status).toBe(404);
});

test("forgetting a memory that is out of reach is not shown as done", async () => {
  const { page, dialog, path } = await openForget("user:gone");
  await board.admin.ok.delete(path);
  await press(dialog, "Forget");
  await shows(dialog.getByRole("alert"), "already gone, or no longer yours");
  expect(await page.getByText("Forgotten.").count()).toBe(0);
});

test("the audit tab names who really acted while viewing as another agent", async () => {
  const lead = await board.workflow({ agents: { erin: { roles: ["coordinator"] } } });
  await board.admin.in(lead.id).as("erin").put("/fields/agents/lead/notes", { value: 1 });
  const page = await openRun(lead, { as: "erin", tab: "audit" });
  await press(page, "Pause");
  await press(page.getByRole("dialog"), "Pause");
  const row = page.getByRole("row").filter({ hasText: "paused the workflow" });
  await shows(row, "admin as erin");
  await page.getByRole("link", { name: "(admin as erin)" }).click();
  await shows(page.getByRole("complementary"), "admin as erin");
  await accessible(page);
  await press(page, "Refusals");
  await shows(page.getByRole("region", { name: "Audit" }).getByRole("article"), "admin as erin");
});
