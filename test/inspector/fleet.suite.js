import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../webhooks/receiver.js";
import { accessible, press, settled, shows, useInspector } from "./browser.js";

const DAY = 86_400_000;
let ago = 0;
const { board, open } = useInspector({ clock: () => Date.now() - ago });
const admin = () => board.admin.ok;
const row = (page, text) => page.getByRole("row").filter({ hasText: text });
const listed = async (page) => {
  await settled(page, ".workflows tbody");
  return page.locator("tbody a.strong").allTextContents();
};

const ORDER = { write: ["*"], read: ["role:coordinator"] };
const version1 = { spec: { fields: { order: ORDER }, ops: [{ op: "task.create", id: "pay" }] } };
const version2 = {
  spec: {
    ...version1.spec,
    fields: { order: { write: ["*"], read: ["*"], schema: { required: ["cents"] } } },
  },
  migration: [{ pattern: "order", patch: [{ op: "move", from: "/total", path: "/cents" }] }],
};

/** A run that started `days` ago, spent `usd`, and ended as `status`. */
async function run(id, template, customer, { days, usd, status, order }) {
  ago = days * DAY;
  const ops = order && [{ op: "write", path: "order", value: order }];
  await admin().post("/v1/workflows", { id, template, labels: { customer }, ops });
  const { ok } = board.admin.in(id);
  const { lease } = await ok.post("/tasks/pay/claim", {});
  await ok.post("/tasks/pay/complete", { token: lease.token, cost: { usd } });
  if (status) await ok.post("/status", { status });
  ago = 0;
}

beforeAll(async () => {
  ago = 10 * DAY;
  for (const name of ["refund", "research"]) await admin().put(`/v1/templates/${name}`, version1);
  await run("old", "refund", "acme", { days: 9, usd: 9, status: "completed" });
  await run("r1", "refund", "acme", { days: 3, usd: 0.1, status: "completed" });
  await run("r2", "refund", "zeta", { days: 3, usd: 0.2, status: "failed" });
  await run("s1", "research", "acme", { days: 2, usd: 1.5, status: "completed" });
  await run("r3", "refund", "acme", { days: 0, usd: 0.5, order: { total: 12 } });
  await run("r4", "refund", "zeta", { days: 0, usd: 0.25, order: { sum: 3 } });
  await admin().put("/v1/templates/refund", version2);
});

test("the fleet page gives outcomes and spend by day, template and label, and each leads to its runs", async () => {
  const page = await open("#/fleet");
  const columns = (chart) => page.getByRole("region", { name: chart }).getByRole("link");
  const figures = async (chart) =>
    (await columns(chart).evaluateAll((links) => links.map(({ title }) => title))).map(
      (title) => title.split(": ")[1],
    );
  await shows(row(page, "refund"), "1.05 usd");
  expect(await figures("Outcomes")).toEqual(["1 completed, 1 failed", "1 completed", "2 running"]);
  expect(await figures("Spend")).toEqual(["0.3 usd", "1.5 usd", "0.75 usd"]);
  expect(await figures("Duration")).toEqual([
    expect.stringMatching(/^median /),
    expect.stringMatching(/^median /),
  ]);
  await accessible(page);

  await columns("Spend").first().click();
  expect(await listed(page)).toEqual(["r2", "r1"]);
  await page.goBack();
  await row(page, "refund").getByRole("link", { name: "1 completed" }).click();
  expect(await listed(page)).toEqual(["r1"]);
  await page.getByRole("link", { name: /^Started from/ }).click();
  await row(page, "old").waitFor();

  await page.getByRole("link", { name: "Fleet" }).click();
  await press(page, "30 days");
  await press(page, "label");
  await page.getByRole("searchbox").fill("customer");
  await shows(row(page, "acme"), "11.1 usd");
  await row(page, "zeta").getByRole("link", { name: "Chart" }).click();
  await expect.poll(() => figures("Spend")).toEqual(["0.2 usd", "0.25 usd"]);
  await row(page, "zeta").getByRole("link", { name: "zeta" }).click();
  expect(await listed(page)).toEqual(["r4", "r2"]);
});

test("who is no admin is offered neither a migration nor webhooks", async () => {
  const { token } = await admin().post("/v1/tokens", { agent: "erin" });
  const page = await open("#/templates?name=refund", { token });
  await settled(page, ".comparison");
  expect(await page.getByRole("button", { name: "Dry run" }).count()).toBe(0);
  expect(await page.getByRole("link", { name: "Webhooks" }).count()).toBe(0);
});

/** With SCREENSHOT_DIR set, it keeps a picture of the page at each width and in each theme. */
async function checkEverywhere(page, name) {
  for (const [width, colorScheme] of [
    [390, "dark"],
    [390, "light"],
    [1280, "dark"],
    [1280, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    if (process.env.SCREENSHOT_DIR)
      await page.screenshot({
        path: join(process.env.SCREENSHOT_DIR, `${name}-${width}-${colorScheme}.png`),
        fullPage: true,
      });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    if (width === 1280) await accessible(page);
  }
}

test("the fleet page fits a phone, in both themes", async () => {
  const page = await open("#/fleet");
  await settled(page, "tbody");
  await checkEverywhere(page, "fleet");
});

test("a dry run shows who is refused and who could read more, and only then is migrating offered", async () => {
  const page = await open("#/templates");
  await shows(page.locator(".comparison ins"), "cents");
  expect(await page.getByRole("button", { name: "Migrate" }).count()).toBe(0);
  await press(page, "Dry run");
  await shows(
    page.getByRole("status"),
    "Dry run: 1 workflow would move to version 2 of refund, and 1 would be refused.",
  );
  await shows(row(page, "r4"), "order");
  await shows(row(page, "r3"), "More readers for order: any member");
  expect((await admin().get("/v1/workflows/r3")).templateVersion).toBe(1);
  await checkEverywhere(page, "templates");

  await press(page, "Migrate");
  await press(page.getByRole("dialog"), "Migrate");
  await shows(page.getByRole("status"), /^1 workflow moved to version 2 of refund, and 1 refused\./);
  expect((await admin().get("/v1/workflows/r3/fields/order")).value).toEqual({ cents: 12 });

  await page.getByLabel("Version").selectOption("1");
  await page.getByRole("link", { name: "1 running" }).click();
  expect(await listed(page)).toEqual(["r4"]);
});

test("a failed delivery shows its answer and is sent again, and a disabled webhook is enabled", async () => {
  const receiver = await startReceiver(() => 410);
  onTestFinished(receiver.close);
  await admin().post("/v1/webhooks", { url: `${receiver.url}/secret-path`, events: ["task.ready"] });
  await admin().post("/v1/workflows", { id: "r5", template: "refund" });
  const page = await open("#/webhooks");
  await shows(page.locator(".notice"), "the receiver said that it is gone");
  await shows(row(page, "r5 · pay"), "410");
  expect(await page.locator("main").textContent()).not.toContain("secret-path");

  receiver.answer = () => 204;
  await press(page, "Enable");
  await press(page.getByRole("dialog"), "Enable");
  await press(row(page, "r5 · pay"), "Send again");
  await press(page.getByRole("dialog"), "Send again");
  await shows(row(page, "r5 · pay"), "delivered");
  expect(receiver.requests.map(({ event }) => event.data.id)).toEqual(["pay", "pay"]);
  await checkEverywhere(page, "webhooks");
  await page.getByRole("link", { name: "task.ready", exact: true }).click();
  await shows(page.getByRole("complementary"), "pay");
});
