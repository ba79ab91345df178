import { expect, onTestFinished, test } from "vitest";
import { cliPath, spawnProgram } from "../support/process.js";
import { ADMIN_TOKEN } from "../support/server.js";
import { accessible, press, shows, useInspector } from "./browser.js";

const { board, open } = useInspector();

const row = (page, text) => page.getByRole("row").filter({ hasText: text });
const tab = (page, name) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();

async function startDemo() {
  const env = { STATEBOARD_URL: board.url, STATEBOARD_TOKEN: ADMIN_TOKEN };
  const demo = spawnProgram(process.execPath, [cliPath, "demo", "--wait"], { env });
  onTestFinished(() => demo.kill());
  await expect.poll(() => demo.stdout() + demo.stderr()).toContain("Your turn");
  const [, id, fragment] = /Workflow +(\S+)\nInspector +\S+\/ui(#\S+)/.exec(demo.stdout());
  return { demo, fragment, run: board.admin.in(id) };
}

test("the demo waits for the visitor's answer and approval, and shows locks, costs and effects", async () => {
  const { demo, fragment, run } = await startDemo();
  const page = await open(fragment, { token: null });
  await shows(page.getByRole("heading", { level: 1 }), run.id);
  await tab(page, "Locks");
  await shows(row(page, "notes/tides.md"), /write.*writer/);
  await accessible(page);

  await tab(page, "Costs");
  await press(page, "usd");
  await page.getByText("2.23 usd spent of 5").waitFor();
  const chart = (name) => page.getByRole("table", { name }).locator("tbody tr");
  await expect
    .poll(() => chart("Cost by agent").allTextContents())
    .toEqual(["analyst1.8181%", "scout0.4219%"]);
  await expect.poll(() => chart("Cost by task").allTextContents()).toEqual(["research2.23100%"]);
  await accessible(page);

  await tab(page, "Inbox");
  await page.getByRole("radio", { name: "Children" }).check();
  await press(page, "Answer");
  await page.getByRole("link", { name: "Post the note on the site" }).click();
  await shows(page.getByRole("article"), /Post the note.*Why does the sea come and go/s);
  await press(page, "Approve");
  expect(await demo.exited).toMatchObject({ code: 0 });
  expect(await run.ok.get("")).toMatchObject({ status: "completed", progress: { completed: 3 } });

  await tab(page, "Effects");
  await shows(row(page, "post-note"), /succeeded.*publisher/);
  await page.getByRole("link", { name: "post-note", exact: true }).click();
  await shows(page.getByRole("complementary"), /Request.*Why does the sea.*Result/s);
  await accessible(page);
  page.tolerated = /404/;
  await page.getByRole("slider").fill("2");
  await page.getByText("No effects as of #2").waitFor();
  await page.getByText("No such effect as of #2").waitFor();
});

test("a rejected demo posts nothing, and finishes", async () => {
  const { demo, run } = await startDemo();
  await run.as("visitor").ok.post("/questions/readers/answer", { value: "Sailors" });
  await expect.poll(() => demo.stdout()).toContain("Approve or reject");
  await run.as("visitor").ok.post("/approvals/publish/decision", { decision: "reject" });
  expect(await demo.exited).toMatchObject({ code: 0 });
  expect((await run.ok.get("")).status).toBe("completed");
  expect((await run.all("/effects")).map(({ id }) => id)).toEqual(["buy-tide-table"]);
});

test("the demo ends quietly when the visitor cancels its run", async () => {
  const { demo, run } = await startDemo();
  await run.ok.post("/status", { status: "cancelled" });
  expect([(await demo.exited).code, demo.stderr()]).toEqual([
    0,
    expect.stringContaining("The script ends here"),
  ]);
});
