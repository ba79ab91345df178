import { afterAll, beforeAll, expect, test } from "vitest";
import { AUDIENCE, startProvider } from "../sign-in/provider.js";
import { callerWith } from "../support/http.js";
import { press, seriousFindings, shows, useInspector } from "./browser.js";

const provider = await startProvider();
const { board, address, open } = useInspector({
  signIn: { issuer: provider.issuer, audiences: [AUDIENCE], clientId: "public" },
});
beforeAll(() => provider.restart({ redirectUris: [address()] }));
afterAll(() => provider.close());

const ANN = "person:ann@example.com";
const BUTTON = `Sign in with ${new URL(provider.origin).host}`;
const tokenIn = (page) => page.evaluate(() => sessionStorage.getItem("stateboard.token"));

/** Requests to the provider are the only ones that may leave the server. */
async function openSignedOut(fragment, refusals = "$^") {
  const page = await open(fragment, { token: null });
  page.tolerated = new RegExp(`^Requested ${provider.origin}/|${refusals}`);
  return page;
}

async function logIn(page, login) {
  await press(page, BUTTON);
  await page.getByLabel("Login").fill(login);
  await press(page, "Continue");
}

test("an approver opens a link, signs in, is back at it, and the audit log names them", async () => {
  const lead = await board.workflow();
  await lead.ok.post("/approvals", { id: "refund", title: "Refund 40 euros", approvers: [ANN] });
  const link = `#/run?project=default&id=${lead.id}&tab=inbox`;
  const page = await openSignedOut(link);
  await page.getByRole("button", { name: BUTTON }).waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await logIn(page, "ann");
  await shows(page.locator("main"), "Refund 40 euros");
  expect(page.url()).toBe(address(link));
  await press(page, "Approve");
  await expect.poll(async () => (await lead.all("/audit")).at(-1).agent, { timeout: 60_000 }).toBe(ANN);

  const sent = page.requested.find(({ pathname }) => pathname === "/auth").searchParams;
  expect(Object.fromEntries(sent)).toMatchObject({ response_type: "code", code_challenge_method: "S256" });
  const token = await tokenIn(page);
  // Cookies are shared between ports, so these are the provider's own.
  const cookies = await page.context().cookies();
  expect(cookies.filter(({ name }) => !/^_(session|interaction)/.test(name))).toEqual([]);
  expect(JSON.stringify([cookies, page.requested])).not.toContain(token);
});

test("signing out revokes the session", async () => {
  const page = await openSignedOut("", "status of 401");
  await logIn(page, "ann");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  const ann = callerWith(board.server, await tokenIn(page));
  await ann.ok.get("/v1/whoami");
  await press(page, "Sign out");
  await expect.poll(async () => (await ann.get("/v1/whoami")).status, { timeout: 60_000 }).toBe(401);
});

test("when the session is revoked, one click leads back to the same page", async () => {
  const page = await openSignedOut("#/memory?project=default", "status of 401");
  await logIn(page, "ann");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  const { tokenId } = await callerWith(board.server, await tokenIn(page)).ok.get("/v1/whoami");
  await board.admin.ok.delete(`/v1/tokens/${tokenId}`);
  await page.reload();
  await shows(page.getByRole("alert"), "revoked");
  await press(page, BUTTON);
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  expect(page.url()).toBe(address("#/memory?project=default"));
});

test.each([
  ["mallory", "is not verified"],
  ["nobody", "access_denied"],
])("%s is told why not, and keeps the link", async (login, cause) => {
  const page = await openSignedOut("#/inbox", "status of 401");
  await logIn(page, login);
  await shows(page.getByRole("alert"), cause);
  expect([page.url(), await tokenIn(page)]).toEqual([address("#/inbox"), null]);
});

test("the end of someone else's sign-in signs nobody in", async () => {
  const begun = await board.admin.ok.post("/ui/sign-in/begin", { redirectUri: address() });
  const page = await openSignedOut((await provider.visit(begun.url, "olga")).search);
  await shows(page.getByRole("alert"), "did not start in this tab");
  expect([page.url(), await tokenIn(page)]).toEqual([address(), null]);
});
