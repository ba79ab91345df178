import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";

const board = useBoard();

test("the page and all that it names are served without a token, under a strict policy", async () => {
  const page = await fetch(`${board.url}/ui/`);
  expect(page.url).toBe(`${board.url}/ui`);
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self'; /);
  expect(page.headers.get("content-security-policy")).not.toContain("unsafe");
  const named = [...(await page.text()).matchAll(/(?:src|href)="(.*?)"/g)].map(
    ([, path]) => new URL(path, page.url),
  );
  const files = await Promise.all(named.map((url) => fetch(url)));
  const types = files.map(({ headers }) => headers.get("content-type").split(";")[0]);
  expect(types).toEqual(["image/svg+xml", "text/css", "text/javascript"]);
  await Promise.all(files.map((file) => file.text()));
});

test("the server's own address leads to the page", async () => {
  expect((await fetch(board.url, { method: "HEAD" })).url).toBe(`${board.url}/ui`);
});

test("a file that the browser holds is not sent again", async () => {
  const { headers } = await fetch(`${board.url}/ui/main.js`, { method: "HEAD" });
  const again = await fetch(`${board.url}/ui/main.js`, { headers: { "if-none-match": headers.get("etag") } });
  expect(again.status).toBe(304);
});
