import { beforeAll, expect, test } from "vitest";

import { Store } from "../../src/store/store.js";
import { press, shows, useInspector } from "./browser.js";

const { board, open } = useInspector();
const [COMMITS, TASKS, SLOTS, AT_ONCE] = [10_000, 500, 50, 1000];
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
let lead;

beforeAll(async () => {
  const ops = upTo(TASKS).map((n) => ({
    op: "task.create",
    id: `task-${n}`,
    dependsOn: n < 25 ? [] : [`task-${n - 25}`, `task-${n - 25 - (n % 5)}`].slice(0, n % 5 ? 2 : 1),
  }));
  lead = await board.workflow({ ops });
  // Straight through the store, since 10,000 requests take minutes on a busy machine.
  await board.restart({}, async () => {
    const { database, auditKeys, logger: log, clock } = board.options;
    const store = await Store.open({ database, auditKeys, log, clock });
    const write = (number) => {
      const [agent, slot] = [`worker-${(number % SLOTS) % 8}`, number % SLOTS];
      const ops = [{ op: "write", path: `agents/${agent}/slot-${slot}`, value: Math.floor(number / SLOTS) }];
      return store.pipeline.commit({
        workflow: lead.id,
        actor: { project: "default", agent, admin: false },
        request: { ops },
      });
    };
    for (const round of upTo(COMMITS / AT_ONCE))
      await Promise.all(upTo(AT_ONCE).map((n) => write(round * AT_ONCE + n)));
    await store.stop();
    await store.database.close();
  });
}, 900_000);

test("a run of 10,000 commits and 500 tasks is browsed without loading its log", async () => {
  const page = await open("#/memory");
  const pagesOfLog = [];
  const notePage = (response) => {
    if (new URL(response.url()).pathname.endsWith("/audit")) pagesOfLog.push(response.json());
  };
  page.on("response", notePage);
  await page.goto(`${board.url}/ui#/run?id=${lead.id}`);
  await page.getByText("500 tasks").waitFor();
  await page.getByRole("link", { name: "#10001 worker" }).waitFor();
  await press(page, "Earlier");
  await page.getByRole("link", { name: "#9900 worker" }).waitFor();
  await press(page, "Latest");
  await page.getByRole("link", { name: "#10001 worker" }).waitFor();

  await press(page, "Graph");
  await page.locator(".node").filter({ hasText: "task-499" }).click();
  await shows(page.getByRole("complementary"), 'waits for task "task-474"');
  expect(await page.locator(".node").count()).toBe(TASKS);

  await page.getByRole("link", { name: "State", exact: true }).click();
  await page.getByRole("slider").fill("5001");
  await page.getByRole("link", { name: "#5001 worker" }).waitFor();
  const slot = page.getByRole("row").filter({ has: page.getByRole("link", { name: "slot-49" }) });
  await slot.getByText("99", { exact: true }).waitFor();

  expect(await page.locator(".mark").count()).toBe(60);
  // The body of a later reply could not be read once the page is closed.
  page.off("response", notePage);
  const loaded = (await Promise.all(pagesOfLog)).flatMap(({ items }) => items);
  expect(loaded.length).toBeLessThan(400);
});

test("workflows are paged and searched", async () => {
  for (const n of upTo(60)) await board.workflow({ goal: `Count the sheep of field ${n}` });
  const page = await open();
  const rows = page.locator("tbody tr");
  await expect.poll(() => rows.count()).toBe(50);
  await press(page, "Show more");
  await expect.poll(() => rows.count()).toBe(61);
  await page.getByRole("searchbox").fill("field 59");
  await expect.poll(() => rows.count()).toBe(1);
});
