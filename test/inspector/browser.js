import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { ADMIN_TOKEN, useBoard } from "../support/server.js";

export const tokenOf = (caller) => caller.headers.authorization.replace("Bearer ", "");

/**
 * A server and a real Chromium for one file. A test fails if a page logs an error or calls another origin.
 * With `twoServers`, on Postgres, the browser talks to a second server and the test's agents to the first.
 */
export function useInspector({ twoServers, ...options } = {}) {
  // Lease clocks and ages are measured against the server's Date header, so its clock runs.
  const board = useBoard({ clock: Date.now, ...options });
  const pages = [];
  let browser, second;
  const address = (fragment = "") => `${(second ?? board).url}/ui${fragment}`;
  beforeAll(async () => {
    if (twoServers) second = await board.secondServer();
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM_PATH ?? "/usr/bin/chromium",
      // What Chromium would fetch for itself finds no address.
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
    });
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    const opened = pages.splice(0);
    const problems = opened.flatMap((page) => page.problems.filter((text) => !page.tolerated?.test(text)));
    await Promise.all(opened.map((page) => page.context().close()));
    expect(problems).toEqual([]);
  });

  /** Opens `/ui` and a fragment, signed in unless `token` is null. With `beside`, it is another tab of that page's browser. */
  async function open(fragment = "", { token = ADMIN_TOKEN, beside, ...settings } = {}) {
    const context =
      beside?.context() ??
      (await browser.newContext({ viewport: { width: 1440, height: 900 }, ...settings }));
    const page = await context.newPage();
    pages.push(Object.assign(page, { problems: [], requested: [] }));
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => {
      if (message.type() === "error") page.problems.push(`${message.text()} ${message.location().url}`);
    });
    page.on("pageerror", (error) => page.problems.push(error.stack));
    page.on("request", (request) => {
      const url = new URL(request.url());
      page.requested.push(url);
      if (url.origin !== new URL(address()).origin) page.problems.push(`Requested ${url}`);
    });
    const signIn = (token) =>
      location.protocol === "http:" && sessionStorage.setItem("stateboard.token", token);
    if (token) await page.addInitScript(signIn, token);
    await page.goto(address(fragment));
    return page;
  }
  const openRun = ({ id }, query = {}, settings) =>
    open(`#/run?${new URLSearchParams({ id, ...query })}`, settings);
  return { board, address, open, openRun };
}

/** Waits until the locator's text holds `text`. */
export function shows(locator, text) {
  return locator.filter({ hasText: text }).first().waitFor();
}

export function press(scope, name) {
  return scope.getByRole("button", { name, exact: true }).click();
}

/** Waits for `selector`, and for everything on the page to have loaded. */
export async function settled(page, selector) {
  await page.waitForFunction(
    (selector) => document.querySelector(selector) && !document.querySelector(".loading"),
    selector,
  );
}

export async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

export async function accessible(page) {
  expect(await seriousFindings(page)).toEqual([]);
}
