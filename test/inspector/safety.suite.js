import { pino } from "pino";
import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../support/server.js";
import { press, settled, shows, tokenOf, useInspector } from "./browser.js";

const logged = [];
const { board, open, openRun } = useInspector({ logger: pino({}, { write: (line) => logged.push(line) }) });

const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
const NAME = "<b id=injected>é&#?%2F";

test("the printed link signs in, and its token reaches no address or log", async () => {
  const lead = await board.workflow();
  const page = await open(`#token=${ADMIN_TOKEN}`, { token: null });
  await page.getByRole("link", { name: lead.id }).click();
  await shows(page.getByRole("status"), "Connected");
  await page.goBack();
  await page.reload();
  await page.getByRole("link", { name: lead.id }).waitFor();
  expect(logged.join()).toContain("/ui");
  expect(
    [page.url(), ...page.requested.map(({ pathname, search }) => pathname + search), ...logged].join(),
  ).not.toContain(ADMIN_TOKEN);
});

test("the form explains a wrong token, and then opens the shared link in its project", async () => {
  await board.admin.with({ "stateboard-project": "other" }).ok.post("/v1/workflows", { id: "theirs" });
  const page = await open("#/run?id=theirs", { token: null });
  page.tolerated = /401/;
  await page.getByLabel("Token").fill("sb_wrong");
  await press(page, "Sign in");
  await shows(page.getByRole("alert"), "not known to this server");
  await page.getByLabel("Token").fill(` Bearer ${ADMIN_TOKEN} `);
  await page.getByLabel("Project").fill("other");
  await press(page, "Sign in");
  await shows(page.getByRole("heading", { level: 1 }), "theirs");
  await page.waitForURL(/project=other/);
  await press(page, "Sign out");
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain(
    ADMIN_TOKEN,
  );
});

test("a revoked token is signed out, and told why", async () => {
  const agent = await board.agent("temp");
  const page = await open("", { token: tokenOf(agent) });
  page.tolerated = /401/;
  await page.getByRole("heading", { name: "Workflows" }).waitFor();
  await board.admin.ok.delete(`/v1/tokens/${(await agent.ok.get("/v1/whoami")).tokenId}`);
  await shows(page.locator(".sign-in"), "revoked");
});

test("it works under a base path, and without what only a secure page has", async () => {
  const lead = await board.workflow();
  const page = await open("#/memory");
  await page.addInitScript(() => delete Crypto.prototype.randomUUID);
  await page.route("**/team/v1/**", (route) =>
    route.continue({ url: route.request().url().replace("/team/v1/", "/") }),
  );
  const read = page.waitForRequest(/\/team\/v1\/v1\/whoami$/);
  await page.goto(`${board.url}/team/v1/ui#/run?id=${lead.id}`);
  await read;
  await press(page, "Pause");
  await press(page.getByRole("dialog"), "Pause");
  await shows(page.getByRole("status"), "The workflow is paused.");
});

test("a link to a workflow that is not there says so", async () => {
  const page = await openRun({ id: "nowhere" });
  page.tolerated = /404/;
  await shows(page.getByRole("alert"), 'no workflow "nowhere"');
});

test("markup in values, names, reasons and artifacts stays text", async () => {
  const path = `shared/${NAME}`;
  const lead = await board.workflow({
    goal: MARKUP,
    labels: [NAME],
    fields: { "shared/**": { propose: ["*"] } },
  });
  const ops = [{ op: "write", path, value: { [NAME]: MARKUP } }];
  await lead.ok.post("/commits", {
    reason: MARKUP,
    ops: [
      ...ops,
      { op: "task.create", id: "constructor", title: MARKUP },
      { op: "task.create", id: "next", dependsOn: ["constructor"] },
    ],
  });
  await lead.ok.post("/proposals", { ops, reason: MARKUP });
  await lead.ok.post("/approvals", { id: "ask", title: MARKUP, approvers: ["dana"] });
  await lead.ok.put(`/artifacts/${encodeURIComponent(NAME)}`, MARKUP, { "content-type": "text/html" });
  await lead.ok.put("/artifacts/logo", `<svg onload="window.ran=1">${MARKUP}</svg>`, {
    "content-type": "image/svg+xml",
  });
  await board.admin.ok.post("/v1/memories", { scope: "project", text: MARKUP });

  const run = (query) => `#/run?${new URLSearchParams({ id: lead.id, ...query })}`;
  const places = [
    ["#/", "tbody"],
    ["#/memory", "article"],
    [run({ tab: "tasks" }), ".node"],
    [run({ tab: "state", field: path }), "aside .trail"],
    [run({ tab: "inbox", commit: 2 }), "article"],
    [run({ tab: "changes" }), "article pre"],
    [run({ tab: "artifacts", artifact: NAME }), ".split pre"],
    [run({ tab: "audit" }), "tbody"],
    [run({ tab: "artifacts", artifact: "logo" }), ".split pre"],
    [run({ tab: "context" }), ".tall pre"],
  ];
  const page = await open();
  for (const [fragment, selector] of places) {
    await page.goto(`${board.url}/ui${fragment}`);
    await shows(page.locator(selector), "<img src=x");
    await settled(page, selector);
    expect(await page.locator("body script, [onerror], [onload], #injected").count(), fragment).toBe(0);
  }
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

test("the page's policy stops markup and inline script, should any get that far", async () => {
  const page = await open();
  page.tolerated = /Trusted|Content Security Policy/;
  await expect(page.evaluate((markup) => (document.body.innerHTML = markup), MARKUP)).rejects.toThrow(
    "TrustedHTML",
  );
  await expect(page.addScriptTag({ content: "window.ran = 1" })).rejects.toThrow();
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});
