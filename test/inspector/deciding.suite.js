import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../support/server.js";
import { accessible, press, shows, tokenOf, useInspector } from "./browser.js";
import { requestApproval, withConflict } from "./waiting-items.js";

const { board, address, open, openRun } = useInspector({ twoServers: true });

const openAs = async (agent, fragment) => open(fragment, { token: tokenOf(await board.agent(agent)) });
const valueOf = async (lead, path) => (await lead.ok.get(`/fields/${path}`)).value;
const pendingApprovals = async (lead) => (await lead.all("/approvals?status=pending")).map(({ id }) => id);

test("an approval shows its diff and its expiry, and approves only the diff that was read", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/fields/shared/offer", { value: { to: "Acme", euros: 100 } });
  await lead.ok.put("/fields/shared/terms", { value: "Net 30" });
  await requestApproval(board, lead, {
    approvers: ["dana"],
    reads: { "shared/terms": 3 },
    ops: [{ op: "patch", path: "shared/offer", patch: [{ op: "replace", path: "/euros", value: 250 }] }],
    effect: { id: "mail", request: { to: "buyer@acme.example" } },
    ttlSeconds: 9000,
  });
  const page = await openAs("dana", "#/inbox");
  page.tolerated = /409/;
  const card = page.getByRole("article");
  await shows(card.locator("del"), '"euros": 100');
  await shows(card.locator("ins"), '"euros": 250');
  for (const text of ["Net 30", "buyer@acme.example", /Expires\s*in 2 h/]) await shows(card, text);
  await accessible(page);

  await lead.ok.put("/fields/shared/offer", { value: { to: "Zenith", euros: 100 } });
  await page.getByLabel("Reason").fill("Looks right");
  await page.keyboard.press("Enter");
  await press(page, "Approve");
  await shows(page.getByRole("alert"), "“shared/offer” has changed");
  await press(page, "Show it as it is now");
  await press(page, "Approve");
  await page.getByText("Nothing waits for you").waitFor();
  const decisions = [{ agent: "dana", decision: "approve", reason: "Looks right" }];
  expect(await lead.ok.get("/approvals/send")).toMatchObject({ status: "approved", decisions });
  expect(await valueOf(lead, "shared/offer")).toEqual({ to: "Zenith", euros: 250 });
});

test("neither a request that arrives nor a double click approves another request", async () => {
  const lead = await board.workflow();
  const request = (id) => requestApproval(board, lead, { id, title: `Request ${id}`, approvers: ["fay"] });
  await request("m");
  await request("z");
  const page = await openAs("fay", `#/run?id=${lead.id}&tab=inbox`);
  const row = (name) => page.getByRole("navigation", { name: "Items" }).getByRole("link", { name });
  const approve = page.getByRole("button", { name: "Approve" });
  await shows(page.getByRole("article"), "Request m");
  await request("a");
  await row("Request a").waitFor();
  await approve.click();
  await row("Request m").waitFor({ state: "detached" });
  await shows(page.getByRole("article"), "fay approved");
  expect(await approve.count()).toBe(0);
  await accessible(page);
  await row("Request z").click();
  await shows(page.getByRole("article"), "Request z");
  await approve.dblclick();
  await shows(page.getByRole("article"), "fay approved");
  expect(await pendingApprovals(lead)).toEqual(["a"]);
});

test("a request of the same name in a run that was made again is not approved unread", async () => {
  const start = async (title) => {
    const lead = await board.workflow({ id: "again" });
    await requestApproval(board, lead, { title, approvers: ["gil"] });
    return lead;
  };
  await start("Pay 10");
  const page = await openAs("gil", "#/inbox");
  page.tolerated = /409|404/;
  await shows(page.getByRole("article"), "Pay 10");
  await board.admin.ok.delete("/v1/workflows/again");
  const lead = await start("Pay 9000");
  await press(page, "Approve");
  await shows(page.getByRole("alert"), "Nothing was done");
  expect(await pendingApprovals(lead)).toEqual(["send"]);
  await press(page, "Show it as it is now");
  await shows(page.getByRole("article"), "Pay 9000");
});

test("an admin decides for an approver, and is shown as the one who acted", async () => {
  const lead = await board.workflow();
  await requestApproval(board, lead, { approvers: ["erin"] });
  const page = await openRun(lead, { tab: "inbox" });
  await page.getByRole("link", { name: "View as erin to decide" }).click();
  await shows(page.getByRole("article"), "recorded as done by admin as erin");
  await press(page, "Reject");
  await shows(page.getByRole("article"), "admin as erin rejected");
  await accessible(page);
  const decisions = [{ agent: "erin", actedBy: "admin" }];
  expect(await lead.ok.get("/approvals/send")).toMatchObject({ status: "rejected", decisions });
});

test.each([
  ["Accept", "theirs", "accepted"],
  ["Reject", "ours", "rejected"],
])("a conflict is shown side by side, and %s settles it", async (choice, value, status) => {
  const lead = await withConflict(board, '"ours"', '"theirs"');
  const page = await openRun(lead, { tab: "inbox" });
  await shows(page.locator("del"), "ours");
  await shows(page.locator("ins"), "theirs");
  await press(page, choice);
  await page.getByText("Nothing waits for a decision").waitFor();
  await shows(page.getByRole("article"), `admin ${status} it`);
  expect((await lead.ok.get("/fields/figure")).value).toBe(value);
  expect(await lead.all("/proposals")).toMatchObject([{ status }]);
});

test("a merge keeps 64-bit numbers and a __proto__ member, and explains bad JSON", async () => {
  const lead = await withConflict(board, '{"n": 1}', '{"id": 9007199254740993, "__proto__": 1.0, "n": 2}');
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

test("a change since the conflict was opened is shown, and Accept is refused until it is read", async () => {
  const lead = await withConflict(board, "1", "2");
  const page = await openRun(lead, { tab: "inbox" });
  page.tolerated = /409/;
  await shows(page.locator("del"), "1");
  await lead.as("ann").ok.put("/fields/figure", { value: 77 });
  await shows(page.locator(".changed ins"), "77");
  await press(page, "Accept");
  await shows(page.getByRole("alert"), "Nothing was done, because “figure” has changed in the meantime.");
  expect(await valueOf(lead, "figure")).toBe(77);
  await accessible(page);
  await press(page, "Show it as it is now");
  await shows(page.locator("del"), "77");
  await press(page, "Accept");
  await shows(page.getByRole("article"), "accepted it");
  expect(await valueOf(lead, "figure")).toBe(2);
});

test("a refused merge gives the cause, keeps the text and can go on", async () => {
  const lead = await withConflict(board, "1", "2", { schema: { maximum: 100 } });
  const page = await openRun(lead, { tab: "inbox" });
  page.tolerated = /409|422/;
  await press(page, "Merge");
  const [dialog, editor] = [page.getByRole("dialog"), page.getByLabel("Merged value")];
  await editor.fill("500");
  await press(dialog, "Merge");
  await shows(dialog.getByRole("alert"), "100");
  await editor.fill("3");
  await lead.as("ann").ok.put("/fields/figure", { value: 77 });
  await press(dialog, "Merge");
  await shows(dialog.getByRole("alert"), "“figure” has changed");
  expect(await valueOf(lead, "figure")).toBe(77);
  await accessible(page);
  await press(dialog, "Show it as it is now");
  await shows(dialog.locator("del"), "77");
  await press(dialog, "Merge");
  await shows(page.getByRole("article"), "merged it");
  expect(await valueOf(lead, "figure")).toBe(3);
});

test("a merge stays open with its text when somebody else decides first", async () => {
  const lead = await withConflict(board, "1", "2");
  const page = await openRun(lead, { tab: "inbox" });
  await press(page, "Merge");
  await page.getByLabel("Merged value").fill("3");
  const [{ id }] = await lead.all("/proposals");
  await lead.ok.post(`/proposals/${id}/reject`, {});
  await shows(page.getByRole("dialog"), "can no longer be done");
  expect(await page.getByLabel("Merged value").inputValue()).toBe("3");
});

test("a field that is redacted for the viewer cannot be merged, and is accepted whole", async () => {
  const redact = [{ pointer: "/email", except: ["lead"] }];
  const lead = await board.workflow({ fields: { contacts: { write: ["*"], reducer: "append", redact } } });
  await lead.ok.post("/proposals", { ops: [{ op: "write", path: "contacts", value: { email: "b@x" } }] });
  const page = await openAs("hal", `#/run?id=${lead.id}&tab=inbox`);
  await shows(page.getByRole("article"), "you cannot merge it");
  expect(await page.getByRole("button", { name: "Merge" }).count()).toBe(0);
  await accessible(page);
  await press(page, "Accept");
  await shows(page.getByRole("article"), "accepted it");
  expect(await valueOf(lead, "contacts")).toEqual([{ email: "b@x" }]);
});

test.each([
  ["a write over a masked part", { email: "a@x" }, { op: "write", value: { email: "b@x" } }, false],
  ["a deletion of a masked part", { email: "a@x" }, { op: "delete" }, false],
  ["a patch", { name: "A" }, { op: "patch", patch: { name: "B" } }, false],
  [
    "a write over a value with nothing to mask",
    { name: "A" },
    { op: "write", value: { email: "b@x" } },
    true,
  ],
])(
  "Accept is offered for a redacted field only if the server allows it: %s",
  async (_, value, change, allowed) => {
    const redact = [{ pointer: "/email", except: ["lead"] }];
    const lead = await board.workflow({ fields: { contact: { write: ["*"], redact } } });
    const { version } = await lead.ok.put("/fields/contact", { value });
    const { id } = await lead.ok.post("/proposals", {
      ops: [{ ...change, path: "contact", ifVersion: version }],
    });
    const page = await openAs("hal", `#/run?id=${lead.id}&tab=inbox`);
    const card = page.getByRole("article");
    await shows(card, allowed ? "you cannot merge it" : "Only someone who sees all of it can accept it");
    expect(await card.getByRole("button").allInnerTexts()).toEqual(
      allowed ? ["Reject", "Accept"] : ["Reject"],
    );
    await accessible(page);
    const reply = await (await board.agent("hal")).in(lead.id).post(`/proposals/${id}/accept`, {});
    expect(reply.status).toBe(allowed ? 200 : 403);
  },
);

test("a run lists all of over 50 waiting items, and the last can be decided", async () => {
  const lead = await board.workflow();
  const ask = (_, n) => ({
    op: "approval.request",
    id: `r${100 + n}`,
    title: `Item ${n}.`,
    approvers: ["ida"],
  });
  await (await board.agent("lead")).in(lead.id).ok.post("/commits", { ops: Array.from({ length: 60 }, ask) });
  const page = await openAs("ida", `#/run?id=${lead.id}&tab=inbox`);
  await page.getByRole("link", { name: "Item 59." }).click();
  expect(await page.getByRole("navigation", { name: "Items" }).getByRole("link").count()).toBe(60);
  await shows(page.locator(".tabs .count"), /^60$/);
  await shows(page.getByRole("article"), "Item 59.");
  await press(page, "Approve");
  await shows(page.getByRole("article"), "ida approved");
  await accessible(page);
  expect((await lead.ok.get("/approvals/r159")).status).toBe("approved");
});

test("the access tab lists the agents that rules name", async () => {
  const lead = await board.workflow({ fields: { plan: { write: ["planner"], read: ["critic"] } } });
  const page = await openRun(lead, { tab: "access" });
  const row = page.getByRole("row", { name: /^plan / });
  await row.waitFor();
  const agents = await page.locator("thead .agent").allInnerTexts();
  const cells = (await row.getByRole("cell").allInnerTexts()).slice(1);
  expect(agents).toEqual(["critic", "lead", "planner"]);
  expect([cells[0], cells[2]]).toEqual(["read", expect.stringContaining("write")]);
  await accessible(page);
});

async function signIn(page, token, project = "") {
  await page.getByLabel("Token").fill(token);
  await page.getByLabel("Project").fill(project);
  await press(page, "Sign in");
}

test("signing out ends every tab, also one that was away", async () => {
  const first = await open("", { token: null });
  const others = [
    await open("", { token: null, beside: first }),
    await open("", { token: null, beside: first }),
  ];
  for (const page of [first, ...others]) {
    await signIn(page, ADMIN_TOKEN);
    await page.getByRole("heading", { name: "Workflows" }).waitFor();
  }
  const [second, away] = others;
  await away.goto("about:blank");
  await press(first, "Sign out");
  await shows(second.getByRole("alert"), "You signed out in another tab.");
  await accessible(second);
  await away.goto(address());
  for (const page of others) {
    await page.getByLabel("Token").waitFor();
    expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain(
      ADMIN_TOKEN,
    );
  }
});

test("a second project is shown, and every link keeps it", async () => {
  const other = board.admin.with({ "stateboard-project": "second" });
  await other.ok.post("/v1/workflows", { id: "theirs" });
  const page = await open("", { token: null });
  await signIn(page, ADMIN_TOKEN, "second");
  await page.getByRole("link", { name: "theirs" }).waitFor();
  await shows(page.getByRole("group", { name: "Project" }), "second");
  const links = await page.locator("a[href^='#']").evaluateAll((all) => all.map(({ hash }) => hash));
  expect(links.filter((hash) => !hash.includes("project=second"))).toEqual([]);
  await accessible(page);
  await page.goto(address("#/inbox"));
  await page.waitForURL(/inbox\?project=second/);
  await press(page, "second");
  await page.getByRole("textbox", { name: "Project" }).fill("default");
  await press(page, "Open");
  await shows(page.getByRole("group", { name: "Project" }), "default");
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
  await page.getByText("No memory in project matches").waitFor();
  expect((await board.admin.get(`/v1/memories/${id}`)).status).toBe(404);
});
