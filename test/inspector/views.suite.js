import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { press, seriousFindings, settled, useInspector } from "./browser.js";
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
