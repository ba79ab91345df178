import { expect, test } from "vitest";
import { accessible, press, shows, tokenOf, useInspector } from "./browser.js";
import { leaveEffectUnknown, requestApproval, webhookLink } from "./waiting-items.js";

const { board, address, open, openRun } = useInspector();
const DARK = { colorScheme: "dark" };
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

const openAs = async (agent, fragment, settings) =>
  open(fragment, { token: tokenOf(await board.agent(agent)), ...settings });

test("questions arrive live on a phone, and are answered by choice, in words and as JSON", async () => {
  const lead = await board.workflow();
  const page = await openAs("ava", "#/inbox", PHONE);
  await page.getByText("Nothing waits for you").waitFor();
  const ask = (id, more) => lead.ok.post("/questions", { id, title: `About ${id}`, to: ["ava"], ...more });
  await ask("region", { choices: ["eu", { us: "east" }, false] });
  await ask("words");
  await ask("json");
  await page.getByRole("link", { name: "About region" }).tap();
  await page.getByLabel('{"us":"east"}').check();
  await accessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  for (const id of ["words", "json"]) {
    await press(page, "Answer");
    await shows(page.getByRole("article"), "ava answered");
    await page
      .getByRole("link", { name: `About ${id === "words" ? "region" : "words"}`, includeHidden: true })
      .waitFor({ state: "detached" });
    await page.getByRole("link", { name: "Next" }).tap();
    await shows(page.getByRole("article"), `About ${id}`);
    await page.getByLabel("Your answer").fill("[1]");
  }
  await page.getByLabel("Send it as JSON").check();
  await press(page, "Answer");
  await shows(page.getByRole("article"), "ava answered");
  const answers = (await lead.all("/questions")).map(({ id, value }) => [id, value]);
  expect(Object.fromEntries(answers)).toEqual({ region: { us: "east" }, words: "[1]", json: [1] });
});

test("a question's schema becomes a form, which explains a refusal and keeps digits", async () => {
  const lead = await board.workflow();
  const schema = {
    type: "object",
    required: ["amount", "account", "urgent", "address"],
    properties: {
      amount: { type: "number", maximum: 100 },
      account: { type: "integer" },
      urgent: { type: "boolean" },
      note: { anyOf: [{ type: "string" }, { type: "null" }] },
      channels: { type: "array", items: { enum: ["mail", "phone"] } },
      address: { $ref: "#/$defs/Address" },
      extra: {},
    },
    $defs: {
      Address: {
        type: "object",
        properties: { city: { type: "string" }, next: { $ref: "#/$defs/Address" } },
      },
    },
  };
  await lead.ok.post("/questions", { id: "refund", title: "Refund?", to: ["ben"], schema });
  const page = await openAs("ben", "#/inbox", DARK);
  page.tolerated = /422/;
  await page.getByLabel("Amount").fill("lots");
  await page.getByLabel("Account").fill("9007199254740993");
  await page.getByLabel("No", { exact: true }).check();
  await page.getByLabel("phone").check();
  await page.getByLabel("City").first().fill("Porto");
  await press(page, "Answer");
  await shows(page.getByRole("alert"), "Amount must be a number");
  await page.getByLabel("Amount").fill("250");
  await press(page, "Answer");
  await shows(page.getByRole("alert"), /amount.*100/);
  await accessible(page);
  await page.getByLabel("Amount").fill("99.5");
  await press(page, "Answer");
  await shows(page.getByRole("article"), "ben answered");
  expect((await lead.get("/questions/refund")).text).toContain(
    '{"amount":99.5,"account":9007199254740993,"urgent":false,"channels":["phone"],"address":{"city":"Porto"}}',
  );
});

test("an effect in doubt shows its request and key, and is resolved again once it is contested", async () => {
  const lead = await board.workflow();
  const token = await leaveEffectUnknown(lead, { id: "charge", request: { cents: 4200 } });
  const page = await open(webhookLink("effect.unknown", { workflow: lead.id, id: "charge" }), DARK);
  const card = page.getByRole("article");
  await shows(card, "4200");
  await shows(card, (await lead.ok.get("/effects/charge")).idempotencyKey);
  async function resolve(finding, result) {
    await page.getByRole("radio", { name: finding }).check();
    await page.getByLabel("What you checked").fill("The bank's list");
    await page.getByLabel("Result").fill(result);
    await press(page, "Resolve");
    await shows(card, `admin found that ${finding}`);
  }
  await accessible(page);
  await resolve("It did not happen", "");
  await lead.ok.post("/effects/charge/finish", { token, status: "succeeded" });
  await shows(card, "contradict each other");
  await resolve("It happened", '{"charge": "ch_1"}');
  expect(await lead.ok.get("/effects/charge")).toMatchObject({
    status: "succeeded",
    result: { charge: "ch_1" },
  });
});

test("a webhook's link opens its item after signing in, and later says what became of it", async () => {
  const lead = await board.workflow({ ops: [{ op: "task.create", id: "ship" }] });
  const { version } = await lead.ok.put("/fields/shared/report", { value: 1 });
  const request = (id, more) =>
    requestApproval(board, lead, { id, title: `About ${id}`, approvers: ["cat"], ...more });
  await request("older", { reads: { "shared/report": version } });
  await request("linked");
  const link = (id, type = "approval.requested") => webhookLink(type, { workflow: lead.id, seq: 3, id });
  const page = await open(link("linked"), { token: null, ...PHONE });
  page.tolerated = /404/;
  await page.getByLabel("Token").fill(tokenOf(await board.agent("cat")));
  await press(page, "Sign in");
  await shows(page.getByRole("article"), "About linked");
  await press(page, "Approve");
  await shows(page.getByRole("article"), "cat approved");

  await lead.ok.put("/fields/shared/report", { value: 2 });
  await page.goto(address(link("older")));
  await shows(page.getByRole("article"), "shared/report has changed since it was requested");
  await accessible(page);
  await page.goto(address(link("linked", "approval.decided")));
  await shows(page.getByRole("article"), "cat approved");
  await page.goto(address(link("gone")));
  await shows(page.getByRole("alert"), /^There is no approval "gone"\.\s*Try again$/);
  await page.goto(address(link("ship", "task.failed")));
  await page.getByRole("heading", { name: "Task ship" }).waitFor();
});

test("an admin sees what waits for anyone, and hears of an arrival without polling", async () => {
  const lead = await board.workflow();
  const page = await open("#/memory");
  await page.addInitScript(() => (window.setInterval = () => 0));
  await page.reload();
  await page.getByRole("link", { name: "Inbox" }).click();
  await Promise.all([page.waitForRequest(/all=true.*changedFrom/), press(page, "Anyone")]);
  await requestApproval(board, lead, { title: "Not for the admin", approvers: ["ike"] });
  await page.getByRole("link", { name: /for others.*Not for the admin/ }).click();
  await page.getByRole("link", { name: "View as ike to decide" }).waitFor();
});

test("a link for another project leads to signing in to it", async () => {
  const page = await openAs("dot", "#/inbox?project=elsewhere");
  page.tolerated = /403/;
  await press(page, "Sign in to elsewhere");
  expect(await page.getByLabel("Project").inputValue()).toBe("elsewhere");
});

test("a handoff is declined, and a run's past items are listed under All", async () => {
  const lead = await board.workflow({ ops: [{ op: "task.create", id: "t", title: "Compare" }] });
  const { lease } = await lead.ok.post("/tasks/t/claim", {});
  await lead.ok.post("/tasks/t/handoff", { token: lease.token, to: ["eve"], summary: "Half done" });
  await lead.ok.post("/questions", { id: "q", title: "Old question", to: ["eve"] });
  await lead.ok.post("/questions/q/withdraw", {});
  const page = await openRun(lead, { tab: "inbox", as: "eve" });
  await press(page, "Decline");
  await shows(page.getByRole("article"), "admin as eve declined it");
  await press(page, "All");
  await page.getByRole("link", { name: "Old question" }).click();
  await shows(page.getByRole("article"), "It was withdrawn");
});

test("an idle tab without the right to what it shows stops asking", async () => {
  const lead = await board.workflow({ effects: { "*": { read: ["lead"] } } });
  await leaveEffectUnknown(lead, { id: "secret" });
  const page = await openAs(
    "fox",
    `#/run?id=${lead.id}&tab=inbox&kind=effect&item=secret&field=coordinator/notes`,
  );
  page.tolerated = /403/;
  await shows(page.locator("main").getByRole("alert"), "may not read");
  await shows(page.locator("aside").getByRole("alert"), "may not read");
  const poll = () => page.waitForResponse(/\/approvals\?/);
  await poll();
  const refusals = await lead.all("/refusals");
  for (const value of [1, 2]) {
    await lead.ok.put("/fields/shared/n", { value });
    await poll();
  }
  expect(await lead.all("/refusals")).toEqual(refusals);
  await accessible(page);
  await Promise.all([page.waitForResponse(/effects\/secret/), press(page.locator("main"), "Try again")]);
  expect(await lead.all("/refusals")).toHaveLength(refusals.length + 1);
});

test("a list that fails to load says so, and never that nothing waits", async () => {
  const page = await openAs("gus", "#/memory");
  page.tolerated = /ERR_FAILED/;
  await page.route("**/v1/attention*", (route) => route.abort());
  await page.reload();
  await page.getByRole("link", { name: "Inbox ?" }).click();
  await shows(page.getByRole("alert"), "The server cannot be reached.");
  expect(await page.getByText("Nothing waits for you").count()).toBe(0);
  await page.unrouteAll();
  await page.getByText("Nothing waits for you").waitFor();
});
