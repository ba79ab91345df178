import { expect, test } from "vitest";
import { accessible, press, shows, useInspector } from "./browser.js";

const { board, open, openRun } = useInspector();

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const numbered = (name, number) => `${name}-${String(number).padStart(4, "0")}`;
const creating = (...tasks) => ({ ops: tasks.map((task) => ({ op: "task.create", ...task })) });
const write = (lead, path, value, more) => lead.ok.put(`/fields/${path}`, { value, ...more });
const row = (page, text) => page.getByRole("row").filter({ hasText: text });
const panel = (page) => page.getByRole("complementary");

async function withThousands(operationOf) {
  const lead = await board.workflow();
  for (const start of [0, 1000])
    await lead.ok.post("/commits", { ops: upTo(1000).map((index) => operationOf(start + index)) });
  return lead;
}

/** Keeps matching requests from the server until the function that it gives is called. */
async function holdBack(page, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

test("a search covers all of 2,000 tasks, and the graph scrolls to the hit", async () => {
  const lead = await withThousands((number) => ({
    op: "task.create",
    id: numbered("task", number),
    title: number === 1990 ? "Find the needle" : "Turn the hay",
  }));
  const page = await openRun(lead);
  await page.getByText("The first 1,000 tasks").waitFor();
  await page.getByRole("searchbox").fill("NEEDLE");
  await row(page, "task-1990").waitFor();
  expect(await page.locator("tbody tr").count()).toBe(1);
  await accessible(page);

  await press(page, "Graph");
  const hit = page.locator(".node:not(.dimmed)");
  await expect.poll(() => hit.allTextContents()).toEqual([expect.stringContaining("needle")]);
  const isInView = (node) => {
    const [box, view] = [node, node.closest(".viewport")].map((element) => element.getBoundingClientRect());
    return (
      box.top >= view.top && box.bottom <= view.bottom && box.left >= view.left && box.right <= view.right
    );
  };
  await expect.poll(() => hit.evaluate(isInView)).toBe(true);
});

test("a search covers all of 2,000 fields", async () => {
  const lead = await withThousands((value) => ({
    op: "write",
    path: `shared/${numbered("cell", value)}`,
    value,
  }));
  const page = await openRun(lead, { search: "cell-199" });
  await page.getByText("10 fields").waitFor();
  await row(page, "cell-1999").waitFor();
  await accessible(page);
});

test("a search reaches past 50 memories, and Search asks again when pressed twice", async () => {
  const remember = (text) => board.admin.ok.post("/v1/memories", { scope: "project", text });
  for (const number of upTo(60)) await remember(`The harbour has berth ${number}.`);
  const page = await open("#/memory?query=harbour");
  await page.getByRole("article").nth(49).waitFor();
  await press(page, "Show more");
  await expect.poll(() => page.getByRole("article").count()).toBe(60);

  await page.getByRole("searchbox").fill("lighthouse");
  await press(page, "Search");
  await page.getByText("No memory in project matches").waitFor();
  await remember("The lighthouse is red.");
  await press(page, "Search");
  await shows(page.getByRole("article"), "The lighthouse is red.");
  await accessible(page);
});

test("the filter for blocked tasks shows what blocks them", async () => {
  const lead = await board.workflow(
    creating(
      { id: "dig" },
      { id: "pour", dependsOn: ["dig"] },
      { id: "order" },
      { id: "paint", dependsOn: ["order"] },
      { id: "apart" },
    ),
  );
  await lead.ok.post("/tasks/order/cancel", {});
  const page = await openRun(lead, { status: "blocked" });
  const expected = [
    /^dig.*blocker/,
    /^order.*blocker/,
    /^paint.*order was cancelled/,
    /^pour.*waits for dig/,
  ];
  const texts = expected.map((pattern) => expect.stringMatching(pattern));
  await expect.poll(() => page.locator(".node").allTextContents()).toEqual(texts);
  expect(await page.locator(".edge").count()).toBe(2);
  await page.getByRole("searchbox").fill("pour");
  await page.locator(".node.dimmed").first().waitFor();
  await accessible(page);
  await page.getByRole("searchbox").fill("");
  await press(page, "List");
  await expect.poll(() => page.locator("tbody tr").allTextContents()).toEqual(texts);
});

test("while the past loads, no value of the present stands under its label", async () => {
  const lead = await board.workflow();
  await write(lead, "shared/tide", "low");
  await write(lead, "shared/tide", "high");
  const page = await openRun(lead, { field: "shared/tide" });
  await shows(row(page, "tide"), "high");
  await shows(panel(page).locator(".trail"), "high");
  const release = await holdBack(page, /[?&]at=2/);
  await page.getByRole("slider").fill("2");
  await page.getByText("Value at #2").waitFor();
  expect(await page.locator("body").innerText()).not.toContain("high");
  release();
  await shows(row(page, "tide"), "low");
  await accessible(page);
});

test("an artifact opens at the version that a link names, or that was current then", async () => {
  const lead = await board.workflow();
  const store = (name, text) => lead.ok.put(`/artifacts/${name}`, text, { "content-type": "text/plain" });
  // More than a page, so that the list cannot tell its version.
  for (const number of upTo(50)) await store(numbered("annex", number), "Annex");
  const { version } = await store("report.txt", "First draft");
  const cited = await write(lead, "shared/verdict", "fine", { reads: { "artifact:report.txt": version } });
  await store("report.txt", "Second draft");

  for (const commit of [version, cited.version]) {
    const page = await openRun(lead, { commit });
    await panel(page).getByRole("link", { name: "artifact:report.txt" }).first().click();
    await shows(page.getByRole("region", { name: "Artifacts" }), /an earlier version.*First draft/s);
  }
  const page = await openRun(lead, { tab: "artifacts", artifact: "report.txt", at: cited.version });
  await shows(page.locator("pre"), "First draft");
  await accessible(page);
  await press(page, "Back to live");
  await shows(page.locator("pre"), "Second draft");
});

test("an open commit follows later changes, and the page follows a run that is purged and created again", async () => {
  const lead = await board.workflow();
  await write(lead, "shared/price", 4);
  await write(lead, "shared/total", 8, { reads: { "shared/price": 2 }, reason: "Two of them" });
  const page = await openRun(lead, { commit: 3 });
  page.tolerated = /404/;
  await shows(panel(page), /What lead saw.*shared\/price/s);
  await write(lead, "shared/price", 5);
  await shows(panel(page), "changed since");
  await page.getByText("Live at #4").waitFor();

  await board.admin.in(lead.id).ok.delete("");
  const again = await board.workflow({ id: lead.id });
  await page.getByText("Live at #1").waitFor();
  await shows(panel(page), "There is no such commit yet");
  await write(again, "shared/colour", "red");
  await write(again, "shared/colour", "blue", { reason: "A fresh start" });
  await shows(panel(page), "A fresh start");
  expect(await page.locator("body").innerText()).not.toMatch(/price|Two of them/);
  await accessible(page);
});

test("one change in a large value or commit comes first, and the rest is folded", async () => {
  const prose = (word) => `${"Tides rise and fall. ".repeat(900)}${word}${" And so on.".repeat(900)}`;
  const opsWith = (stock, word) => [
    ...upTo(200).map((value) => ({ op: "write", path: `shared/${numbered("a", value)}`, value })),
    {
      op: "write",
      path: "shared/parts",
      value: { items: upTo(2000).map((id) => ({ id, stock: id === 1500 ? stock : 1 })) },
    },
    { op: "write", path: "shared/text", value: prose(word) },
  ];
  const lead = await board.workflow({ ops: opsWith(1, "Monday") });
  await lead.ok.post("/commits", { ops: opsWith(77, "Friday") });
  const page = await openRun(lead, { commit: 2, tab: "changes" });
  for (const place of [panel(page), page.getByRole("region", { name: "Changes" })]) {
    await shows(place.locator("ins"), "Friday");
    expect((await place.locator("ins").allInnerTexts())[0].trim()).toBe('"stock": 77');
    const text = await place.innerText();
    expect(text).toMatch(/"items": \[\n⋯ [\d,]+ unchanged lines/);
    expect(text.length).toBeLessThan(3000);
  }
  await accessible(page);
  await panel(page).getByText("197 more operations").click();
  await panel(page).getByRole("link", { name: "shared/a-0199" }).waitFor();
  await panel(page).getByRole("button", { name: "Show the whole values" }).first().click();
  await shows(panel(page), '"id": 100,');
});

test("refusals that fail to load give the error, and never “No refusals”", async () => {
  const lead = await board.workflow();
  await lead.as("ana").put("/fields/shared/a", { value: 1 });
  const page = await open("#/memory");
  page.tolerated = /net::ERR_/;
  await page.route(/\/refusals/, (route) => route.abort());
  await page.evaluate((id) => (location.hash = `#/run?id=${id}&tab=audit&view=Refusals`), lead.id);
  await shows(page.getByRole("alert"), "The server cannot be reached.");
  await shows(page.getByRole("region", { name: "Timeline" }), "Refusals could not be read");
  expect(await page.getByText("No refusals").count()).toBe(0);
  await accessible(page);
  await page.unroute(/\/refusals/);
  await shows(page.getByRole("article"), '"ana" may not write');
});

test("a view names what it left out", async () => {
  const ops = upTo(30).map((n) => ({
    op: "write",
    path: `shared/${numbered("note", n)}`,
    value: "word ".repeat(200),
  }));
  const page = await openRun(await board.workflow({ ops }), { tab: "context", maxTokens: 200 });
  const leftOut = page.locator("section").filter({ hasText: "Left out" }).last();
  await leftOut
    .getByRole("link", { name: /^shared\/note-00\d\d$/ })
    .first()
    .waitFor();
  expect(await leftOut.innerText()).not.toContain("field, field");
  await accessible(page);
});

test("a live run stays on its tab, and its bar fills only as tasks finish", async () => {
  const lead = await board.workflow();
  const page = await openRun(lead);
  await page.getByText("No fields to show").waitFor();
  await lead.ok.post("/commits", creating({ id: "a" }, { id: "b" }));
  const { lease } = await lead.ok.post("/tasks/a/claim", {});
  await page.getByText("Live at #3").waitFor();
  expect(await page.locator(".tabs [aria-current]").innerText()).toBe("State");
  const filled = () =>
    page
      .locator(".bar span")
      .evaluateAll((parts) => parts.reduce((sum, { style }) => sum + parseFloat(style.width), 0));
  expect([await page.getByText("0 / 2").count(), await filled()]).toEqual([1, 0]);
  await accessible(page);
  await lead.ok.post("/tasks/a/complete", { token: lease.token });
  await expect.poll(filled).toBe(50);
});

test("a fork links to its origin, and a run names its template", async () => {
  await board.admin.ok.put("/v1/templates/survey", { spec: { goal: "Ask around" } });
  const { id } = await board.admin.ok.post("/v1/workflows", { template: "survey" });
  await board.admin.in(id).ok.put("/fields/shared/a", { value: 1 });
  await board.admin.in(id).ok.post("/fork", { id: "branch", at: 1 });
  const page = await openRun({ id: "branch" });
  const origin = page.getByRole("link", { name: `${id} at #1` });
  await origin.waitFor();
  await accessible(page);
  await origin.click();
  await page.getByText("As of #1 of 2").waitFor();
  await page.getByText("Template survey, version 1").waitFor();
});

test("a memory tells when it happened, in which episode, and what it corrects", async () => {
  const remember = (more) => board.admin.ok.post("/v1/memories", { scope: "user:ada", ...more });
  const { id } = await remember({
    text: "Works at the bakery",
    occurredAt: "2024-02-01",
    episode: "first call",
  });
  await remember({ text: "Works at the library", supersedes: id });
  const page = await open("#/memory?scope=user:ada", { timezoneId: "America/Los_Angeles" });
  await page.getByText("What it corrects").click();
  await shows(page.getByRole("article"), /library.*bakery/s);
  await page.getByLabel("Which memories").selectOption("Superseded too");
  await press(page, "Search");
  await shows(page.getByRole("article"), /bakery.*superseded.*February 1, 2024.*first call/s);
  await accessible(page);
});

test("a view's passages read as quotations", async () => {
  const lead = await board.workflow();
  await write(lead, "shared/page", `${"Nothing of note happened. ".repeat(400)}High water is at 17:45.`);
  const page = await openRun(lead, { tab: "context", maxTokens: 200 });
  await page.getByLabel("What does not fit").selectOption("passages");
  await press(page, "Build view");
  const card = page.getByRole("article").filter({ hasText: "shared/page" });
  await shows(card.locator("blockquote"), "High water is at 17:45.");
  await accessible(page);
});
