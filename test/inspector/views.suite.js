import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { summarize } from "../../src/inspector/audit/summary.js";
import { press, seriousFindings, settled, shows, useInspector } from "./browser.js";
import { seedSampleRun } from "./sample-run.js";

const { board, open } = useInspector();
const RUN = "#/run?id=heat-pump-brief";
let views;

beforeAll(async () => {
  const old = await board.workflow({
    id: "invoice-triage",
    goal: "Sort last week's invoices by cost centre.",
  });
  await old.ok.post("/status", { status: "completed" });
  const { versions } = await seedSampleRun(board, "heat-pump-brief");
  await board.admin.ok.post("/v1/memories", {
    scope: "project",
    text: "Acme wants figures in euros.",
    key: "acme-currency",
    tags: ["client"],
  });
  views = {
    workflows: ["#/", "tbody"],
    overview: [`${RUN}&commit=${versions.revised}`, "aside .trail"],
    task: [`${RUN}&task=publish`, "aside .facts"],
    list: [`${RUN}&view=List&refusal=13`, "tbody"],
    state: [`${RUN}&tab=state&field=estimates/units&at=${versions.revised}`, "aside .trail"],
    inbox: [`${RUN}&tab=inbox`, ".comparison"],
    changes: [`${RUN}&tab=changes&from=${versions.first}`, ".comparison"],
    artifacts: [`${RUN}&tab=artifacts`, ".node"],
    context: [`${RUN}&tab=context&as=writer`, "pre"],
    access: [`${RUN}&tab=access`, "tbody"],
    audit: [`${RUN}&tab=audit`, ".notice.good"],
    memory: ["#/memory", "article"],
    waiting: ["#/inbox", ".comparison"],
  };
});

/** With SCREENSHOT_DIR set, it also keeps a picture of each view. */
async function check(page, name) {
  if (process.env.SCREENSHOT_DIR)
    await page.screenshot({ path: join(process.env.SCREENSHOT_DIR, `${name}.png`) });
  expect.soft(await seriousFindings(page), name).toEqual([]);
}

test.each(["light", "dark"])(
  "no view has a serious accessibility finding in the %s theme",
  async (colorScheme) => {
    const page = await open("", { colorScheme });
    for (const [name, [fragment, selector]] of Object.entries(views)) {
      await page.goto("about:blank");
      await page.goto(`${board.url}/ui${fragment}`);
      await settled(page, selector);
      await check(page, `${name}-${colorScheme}`);
    }
    await press(page.getByRole("article", { name: "Conflict" }), "Merge");
    await check(page, `merge-${colorScheme}`);
    await press(page, "Close");
    await press(page, "Sign out");
    await settled(page, ".sign-in");
    await check(page, `sign-in-${colorScheme}`);
  },
);

test("a phone shows a run without scrolling sideways", async () => {
  const page = await open(`${RUN}&tab=inbox`, { viewport: { width: 390, height: 800 } });
  await settled(page, ".comparison");
  await check(page, "phone");
  const overflow = () =>
    ["html", "main"]
      .map((name) => document.querySelector(name))
      .map((box) => box.scrollWidth - box.clientWidth);
  expect(await page.evaluate(overflow)).toEqual([0, 0]);
});

test("a phone shows every main link, and the whole of each row of the audit tab", async () => {
  const page = await open(`${RUN}&tab=audit`, { viewport: { width: 390, height: 800 } });
  await settled(page, "tbody");
  const beyondEdge = (parts) =>
    parts.filter((part) => part.getBoundingClientRect().right > innerWidth).length;
  const links = page.getByRole("navigation", { name: "Main" }).getByRole("link");
  expect([await links.count(), await links.evaluateAll(beyondEdge)]).toEqual([6, 0]);
  expect(await page.locator("td").evaluateAll(beyondEdge)).toBe(0);
  expect(await page.locator("td:not(:visible)").count()).toBe(0);
  await check(page, "phone-audit");
});

test("an open dialog stays in sight when the window narrows", async () => {
  const page = await open("#/inbox");
  await press(page.getByRole("article", { name: "Conflict" }), "Merge");
  await page.getByRole("dialog").waitFor();
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.getByRole("dialog").isVisible()).toBe(true);
  await check(page, "phone-merge");
});

test("the audit tab tells what was done in words, and exactly when", async () => {
  const lead = await board.workflow({ budgets: { usd: { limit: 5 } } });
  await lead.ok.post("/commits", {
    ops: [
      { op: "budget.spend", name: "usd", amount: 1.5 },
      { op: "task.create", id: "pay" },
      { op: "approval.request", id: "refund", title: "Refund", approvers: ["ida"] },
    ],
  });
  const ida = (await board.agent("ida")).in(lead.id);
  await ida.ok.post("/commits", { ops: [{ op: "approval.decide", approval: "refund", decision: "reject" }] });
  await lead.ok.post("/status", { status: "cancelled", reason: "Not needed" });
  const page = await open(`#/run?id=${lead.id}&tab=audit`, { locale: "en-US" });
  await shows(page.getByRole("row"), "created task pay, asked for approval refund, spent 1.5 usd");
  await shows(page.getByRole("row"), /ida.*rejected refund.*\d:\d\d:\d\d/);
  await shows(page.getByRole("row"), /cancelled the workflow.*Not needed/);
  await shows(page.locator("header .notice:not(.warn)"), "Not needed");
});

test("an effect that uses an approval goes by its own name", () => {
  expect(summarize([{ op: "effect.begin", effect: "post", approval: "publish" }])).toBe("began effect post");
});
