import puppeteer from "puppeteer-core";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ADMIN_TOKEN, useBoard } from "../support/server.js";
import { seedSampleRun } from "./sample-run.js";
import { webhookLink } from "./waiting-items.js";

const board = useBoard({ clock: Date.now });
const problems = [];
let browser;

beforeAll(async () => {
  const { hostname, port } = new URL(board.url);
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX_PATH ?? "/usr/bin/firefox-esr",
    timeout: 180_000,
    // What Firefox would fetch for itself goes to the test's server as its proxy, and ends there.
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": hostname,
      "network.proxy.http_port": Number(port),
      "network.proxy.ssl": hostname,
      "network.proxy.ssl_port": Number(port),
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disablePrefetch": true,
      "network.trr.mode": 5,
    },
  });
}, 240_000);
afterAll(() => browser?.close());

async function open(fragment) {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => problems.push(error.message));
  await page.setViewport({ width: 1280, height: 900 });
  await page.goto(`${board.url}/ui${fragment}`);
  return page;
}

/** Waits for an element that holds the text, and gives it. */
async function find(page, selector, text = "") {
  const holding = (selector, text) =>
    [...document.querySelectorAll(selector)].find(({ textContent }) => textContent.includes(text));
  const look = async () => {
    const element = (await page.evaluateHandle(holding, selector, text)).asElement();
    if (element) return element;
    throw new Error(
      `No ${selector} with "${text}" in: ${await page.evaluate(() => document.body.innerText)}`,
    );
  };
  // Puppeteer's own waits evaluate text as code, which the page's policy forbids.
  return vi.waitFor(look, { timeout: 60_000, interval: 100 });
}

const click = async (page, selector, text) => (await find(page, selector, text)).click();
/** Not by its place on the screen, since rows move up as decided ones leave. */
const openItem = async (page, text) => (await find(page, ".choices a", text)).evaluate((row) => row.click());

test(
  "in Firefox, a person signs in from a link, decides, follows a run and signs out",
  { timeout: 300_000 },
  async () => {
    const lead = await seedSampleRun(board, "brief");
    await lead.ok.post("/questions", {
      id: "tone",
      title: "Which tone?",
      to: ["admin"],
      choices: ["dry", "warm"],
    });
    const page = await open(webhookLink("approval.requested", { workflow: lead.id, id: "publish" }));
    await (await find(page, "[name=token]")).type(ADMIN_TOKEN);
    await click(page, "button", "Sign in");
    await find(page, "ins", "Acme Energy");
    await click(page, "button", "Approve");
    await find(page, ".decided", "admin approved");

    await openItem(page, "Which tone?");
    await click(page, "label", "warm");
    await click(page, "button", "Answer");
    await find(page, ".decided", "admin answered");
    expect((await lead.ok.get("/questions/tone")).value).toBe("warm");

    await openItem(page, "Conflict");
    await click(page, "button", "Merge");
    await (await find(page, "dialog textarea")).evaluate((editor) => (editor.value = "9007199254740993"));
    await click(page, "dialog form button", "Merge");
    await find(page, ".decided", "admin merged it");
    expect((await lead.get("/fields/estimates/units")).text).toContain('"value":9007199254740993');

    await click(page, "article a", lead.id);
    await find(page, ".node", "Draft the brief");
    await lead.ok.post("/tasks", { id: "late", title: "Arrived live" });
    await find(page, ".node", "Arrived live");

    const other = await open(`#token=${ADMIN_TOKEN}`);
    await click(other, "button", "Sign out");
    await find(page, "[role=alert]", "You signed out in another tab.");
    expect(problems).toEqual([]);
  },
);
