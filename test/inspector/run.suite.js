import { beforeAll, expect, test } from "vitest";
import { press, settled, shows, tokenOf, useInspector } from "./browser.js";
import { SECRET, seedSampleRun } from "./sample-run.js";

const { board, open, openRun } = useInspector();
let sample;
beforeAll(async () => {
  sample = await seedSampleRun(board, "sample");
});

const write = (lead, path, value) => lead.ok.put(`/fields/${path}`, { value });
const row = (page, text) => page.getByRole("row").filter({ hasText: text });
const tab = (page, name) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();

test("a write and a refusal appear without a reload", async () => {
  const lead = await board.workflow();
  const page = await openRun(lead);
  await shows(page.getByRole("status"), "Connected");
  await page.getByText("No fields to show").waitFor();
  await write(lead, "shared/tide", "rising");
  await shows(row(page, "tide"), '"rising"');
  await page.getByRole("link", { name: "#2 lead: wrote shared/tide" }).waitFor();
  await lead.as("intruder").put("/fields/shared/tide", { value: "low" });
  await page.getByRole("link", { name: "Refused after #2, intruder" }).click();
  await shows(page.getByRole("complementary"), '"intruder" may not write "shared/tide"');
});

test("the slider shows an old value, and a link to it shows the same", async () => {
  const page = await openRun(sample, { tab: "state" });
  await shows(row(page, "units"), "2750000");
  await page.getByRole("slider").fill(String(sample.versions.first));
  await shows(row(page, "units"), "2600000");
  await page.waitForURL(new RegExp(`at=${sample.versions.first}`));
  await shows(row(await open(new URL(page.url()).hash), "units"), "2600000");
  await press(page, "Back to live");
  await shows(row(page, "units"), "2750000");
});

test("the graph shows holders, leases, staleness and blockers, now and in the past", async () => {
  const page = await openRun(sample);
  const node = (title) => page.locator(".node").filter({ hasText: title });
  await shows(node("Draft the brief"), /running.*writer.*\d+:\d\d left/);
  await shows(node("Size the market"), /completed.*stale/);
  await shows(node("Model payback"), "prices failed");
  await node("Publish").click();
  await shows(page.getByRole("complementary"), 'its approval "publish" is pending');
  await page.getByRole("slider").fill("2");
  await shows(node("Size the market"), "waits for sales, policy");
  page.tolerated = /404/;
  await page.getByRole("slider").fill("1");
  await shows(page.getByRole("complementary"), "No such task as of #1");
});

test("a commit tells its reason, what the agent saw, and who wrote that", async () => {
  const page = await openRun(sample);
  await page.getByRole("link", { name: "wrote drafts/draft/summary" }).click();
  const panel = page.getByRole("complementary");
  await shows(panel, "Lead with the dip");
  await shows(panel.locator("section").filter({ hasText: "What writer saw" }), /plan.*by lead.*Subsidies/s);
});

test("a checkpoint is compared, forked and restored", async () => {
  const lead = await board.workflow();
  await write(lead, "shared/plan", "first");
  const page = await openRun(lead, { tab: "changes" });
  const dialog = page.getByRole("dialog");
  await press(page, "Checkpoint");
  await page.getByLabel("Name", { exact: true }).fill("good");
  await press(dialog, "Checkpoint");
  await row(page, "good").getByRole("link", { name: "Compare from here" }).click();
  await write(lead, "shared/plan", "second");
  await shows(page.locator("del"), '"first"');
  await shows(page.locator("ins"), '"second"');

  await page.getByRole("link", { name: "Move the slider here" }).click();
  await press(page, "Restore");
  await press(dialog, "Restore");
  await shows(page.getByRole("status"), "Restored 1 field.");
  expect((await lead.ok.get("/fields/shared/plan")).value).toBe("first");

  await page.getByText("Live at #5").waitFor();
  await page.getByRole("slider").fill("4");
  await press(page, "Fork");
  await press(dialog, "Fork");
  await shows(page.getByRole("heading", { level: 1 }), `${lead.id}-at-4`);
  expect((await lead.in(`${lead.id}-at-4`).ok.get("/fields/shared/plan")).value).toBe("second");
});

test("a run is paused, and a task cancelled and reopened", async () => {
  const lead = await board.workflow({ ops: [{ op: "task.create", id: "dig" }] });
  const page = await openRun(lead, { task: "dig" });
  for (const action of ["Cancel task", "Reopen task", "Pause"]) {
    await press(page, action);
    await press(page.getByRole("dialog"), action);
  }
  await page.getByRole("button", { name: "Resume" }).waitFor();
  expect(await lead.ok.get("")).toMatchObject({ status: "paused", seq: 4, progress: { ready: 1 } });
});

test.each([
  ["its own token", async () => [{}, { token: tokenOf(await board.agent("analyst")) }]],
  ["an admin viewing as it", () => [{ as: "analyst" }]],
])("an agent's view, with %s, shows no hidden field and causes no refusal", async (_, settings) => {
  const refusals = await sample.all("/refusals");
  const [query, rights] = await settings();
  const page = await openRun(sample, { from: 1, ...query }, rights);
  await page.getByRole("link", { name: "#6: hidden from you" }).click();
  await shows(page.getByRole("complementary"), "Hidden from you");
  const landmarks = {
    State: "Acme Energy",
    Changes: "Acme Energy",
    Context: "of 2,000 tokens",
    Audit: "Verified",
    Inbox: "customs data",
    Tasks: "Publish",
    Artifacts: "Heat pumps",
    Access: "read own",
  };
  for (const [name, text] of Object.entries(landmarks)) {
    await tab(page, name);
    await shows(page.getByRole("region", { name }), text);
    await settled(page, "main");
    expect(await page.content(), name).not.toMatch(
      new RegExp(`${SECRET}|negotiation|kick-off|buyer@acme|hybrids are counted`),
    );
  }
  expect(await sample.all("/refusals")).toEqual(refusals);
});

test("an admin picks an agent to view as, and stops", async () => {
  const page = await openRun(sample, { tab: "state" });
  await row(page, SECRET).waitFor();
  await press(page, "View as");
  await page.getByRole("dialog").getByRole("link", { name: "writer" }).click();
  await page.getByText("Viewing as writer").waitFor();
  await row(page, "summary").waitFor();
  expect(await row(page, SECRET).count()).toBe(0);
  await page.getByRole("link", { name: "Stop" }).click();
  await row(page, SECRET).waitFor();
});

test("an artifact has a preview, a lineage and a download", async () => {
  const page = await openRun(sample, { tab: "artifacts" });
  await shows(page.locator("pre"), "# Heat pumps in Europe");
  await shows(page.locator(".node"), "sales.csv");
  await page.locator(".node").filter({ hasText: "growth.png" }).click();
  await page.waitForFunction(() => document.querySelector(".preview")?.naturalWidth === 192);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  expect([download.suggestedFilename(), await download.failure()]).toEqual(["growth.png", null]);
});

test("the keyboard walks the timeline, the tabs and time", async () => {
  const page = await openRun(sample);
  await page.getByRole("link", { name: "#1 lead" }).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("complementary"), "Commit #2");
  await page.keyboard.press("Escape");
  await page.getByRole("complementary").waitFor({ state: "detached" });
  await page.keyboard.press("2");
  await page.getByRole("region", { name: "State" }).waitFor();
  await page.keyboard.press("[");
  await page.getByText(`As of #${(await sample.ok.get("")).seq - 1}`).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("pl[");
  expect(await page.getByRole("searchbox").inputValue()).toBe("pl[");
});

test("an erased value leaves the screen, also in the past", async () => {
  const lead = await board.workflow();
  await write(lead, "shared/address", "12 Harbour Street");
  await write(lead, "shared/other", 1);
  const page = await openRun(lead, { at: 2, field: "shared/address" });
  await shows(page.getByRole("status"), "Connected");
  await row(page, "Harbour").waitFor();
  await board.admin.in(lead.id).ok.post("/erase", { path: "shared/address" });
  await expect.poll(() => page.content()).not.toContain("Harbour");
});

test("it says that it is reconnecting, and then catches up", async () => {
  const lead = await board.workflow();
  const page = await openRun(lead);
  page.tolerated = /net::ERR_|503/;
  await shows(page.getByRole("status"), "Connected");
  await board.restart({}, () => shows(page.getByRole("status"), "Reconnecting"));
  await write(lead, "shared/after", "the restart");
  await row(page, "the restart").waitFor();
  await shows(page.getByRole("status"), "Connected");
});
