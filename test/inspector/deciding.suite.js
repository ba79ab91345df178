import { expect, test } from "vitest";
import { press, shows, tokenOf, useInspector } from "./browser.js";

const { board, open, openRun } = useInspector({ twoServers: true });

/** `bob` loses a write of `figure` to `ann`. The values are JSON text. */
async function withConflict(winner, loser) {
  const lead = await board.workflow({ fields: { figure: { write: ["*"], onConflict: "queue" } } });
  await lead.as("ann").ok.put("/fields/figure", `{"value": ${winner}}`);
  await lead.as("bob").put("/fields/figure", `{"value": ${loser}, "ifVersion": 0}`);
  return lead;
}

async function withApproval(approver) {
  const lead = await board.workflow();
  const requester = (await board.agent("lead")).in(lead.id);
  const ops = [{ op: "write", path: "shared/sent", value: true }];
  await requester.ok.post("/approvals", { id: "send", title: "Send it", approvers: [approver], ops });
  return lead;
}

test("an approver approves from the inbox of all workflows", async () => {
  const lead = await withApproval("dana");
  const page = await open("#/inbox", { token: tokenOf(await board.agent("dana")) });
  await page.getByLabel("Reason").fill("Looks right");
  await page.keyboard.press("Enter");
  await press(page, "Approve");
  await page.getByText("Nothing waits for you").waitFor();
  const decisions = [{ agent: "dana", decision: "approve", reason: "Looks right" }];
  expect(await lead.ok.get("/approvals/send")).toMatchObject({ status: "approved", decisions });
  expect((await lead.ok.get("/fields/shared/sent")).value).toBe(true);
});

test("an admin decides for an approver, on the record", async () => {
  const lead = await withApproval("erin");
  const page = await openRun(lead, { tab: "inbox" });
  await page.getByRole("link", { name: "View as erin to decide" }).click();
  await press(page, "Reject");
  await page.getByText("Nothing waits for a decision").waitFor();
  const decisions = [{ agent: "erin", actedBy: "admin" }];
  expect(await lead.ok.get("/approvals/send")).toMatchObject({ status: "rejected", decisions });
});

test.each([
  ["Accept", "theirs", "accepted"],
  ["Reject", "ours", "rejected"],
])("a conflict is shown side by side, and %s settles it", async (choice, value, status) => {
  const lead = await withConflict('"ours"', '"theirs"');
  const page = await openRun(lead, { tab: "inbox" });
  await shows(page.locator("del"), "ours");
  await shows(page.locator("ins"), "theirs");
  await press(page, choice);
  await page.getByText("Nothing waits for a decision").waitFor();
  expect((await lead.ok.get("/fields/figure")).value).toBe(value);
  expect(await lead.all("/proposals")).toMatchObject([{ status }]);
});

test("a merge keeps 64-bit numbers and a __proto__ member, and explains bad JSON", async () => {
  const lead = await withConflict('{"n": 1}', '{"id": 9007199254740993, "__proto__": 1.0, "n": 2}');
  const page = await openRun(lead, { tab: "inbox" });
  await shows(page.locator("ins"), "9007199254740993");
  await press(page, "Merge");
  const [dialog, editor] = [page.getByRole("dialog"), page.getByLabel("Merged value")];
  const proposed = await editor.inputValue();
  await editor.fill("{oops");
  await press(dialog, "Merge");
  await shows(dialog.getByRole("alert"), "line 1");
  await editor.fill(proposed.replace('"n": 2', '"n": 3'));
  await press(dialog, "Merge");
  await page.getByText("Nothing waits for a decision").waitFor();
  expect((await lead.get("/fields/figure")).text).toContain('{"id":9007199254740993,"__proto__":1.0,"n":3}');
});

test("a write that lands during a merge is not overwritten unseen", async () => {
  const lead = await withConflict("1", "2");
  const page = await openRun(lead, { tab: "inbox" });
  page.tolerated = /409/;
  await press(page, "Merge");
  await page.getByLabel("Merged value").fill("3");
  await lead.as("ann").ok.put("/fields/figure", { value: 77 });
  await shows(page.locator("del"), "77");
  await press(page.getByRole("dialog"), "Merge");
  await page.getByRole("dialog").getByRole("alert").waitFor();
  expect(await page.getByLabel("Merged value").inputValue()).toBe("3");
  expect((await lead.ok.get("/fields/figure")).value).toBe(77);
});

test("a memory is found, corrected and forgotten", async () => {
  const remember = (text) => board.admin.ok.post("/v1/memories", { scope: "project", text });
  const { id } = await remember("The office is in Lisbon");
  await remember("Invoices go out on Fridays");
  const page = await open("#/memory");
  await page.getByText("Fridays").waitFor();
  await page.getByRole("searchbox").fill("Where is the office?");
  await press(page, "Search");
  await page.getByText("Fridays").waitFor({ state: "detached" });
  await press(page, "Correct");
  await page.getByLabel("Text", { exact: true }).fill("The office is in Porto");
  await press(page.getByRole("dialog"), "Correct");
  await shows(page.locator(".prose"), "Porto");
  await press(page, "Forget");
  await press(page.getByRole("dialog"), "Forget");
  await page.getByText("No memory matches").waitFor();
  expect((await board.admin.get(`/v1/memories/${id}`)).status).toBe(404);
});
