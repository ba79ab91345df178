import { pino } from "pino";
import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const lines = [];
const board = useBoard({ logger: pino({}, { write: (line) => lines.push(JSON.parse(line)) }) });

async function scrape() {
  const { text } = await board.admin.get("/metrics");
  const samples = [...text.matchAll(/^([^#\n].*) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
}

test("only the root token, as itself, reads metrics", async () => {
  const projectAdmin = await board.agent("ops", { admin: true });
  expect(await projectAdmin.get("/metrics")).toMatchObject(refused(403, "forbidden"));
  expect(await board.admin.as("lead").get("/metrics")).toMatchObject(refused(403, "forbidden"));
  const { headers, text } = await board.admin.get("/metrics");
  expect(headers.get("content-type")).toContain("text/plain; version=0.0.4");
  expect(text).toMatch(/^process_resident_memory_bytes \d+$/m);
});

test("requests, commits, batches and refusals are counted, and a heartbeat is no commit", async () => {
  const lead = await board.workflow({ ops: [{ op: "task.create", id: "t" }] });
  const { lease } = await lead.ok.post("/tasks/t/claim");
  const before = await scrape();
  await Promise.all(Array.from({ length: 20 }, (_, n) => lead.ok.put(`/fields/shared/${n}`, { value: n })));
  await lead.put("/fields/shared/0", { value: 0, ifVersion: 0 });
  await lead.ok.post("/tasks/t/heartbeat", { token: lease.token });
  const after = await scrape();
  const grew = (series) => after[series] - (before[series] ?? 0);
  const put = 'method="PUT",route="/v1/workflows/:id/fields/*path"';
  expect(grew(`stateboard_http_requests_total{${put},status="200"}`)).toBe(20);
  expect(grew(`stateboard_http_request_duration_seconds_count{${put}}`)).toBe(21);
  expect(grew('stateboard_refusals_total{code="version_conflict"}')).toBe(1);
  expect(grew("stateboard_commits_total")).toBe(20);
  expect(grew("stateboard_commit_batch_size_sum")).toBe(20);
});

test("no name or URL that a caller chooses makes a new series", async () => {
  const visit = async (name) => {
    const lead = await board.workflow({ id: name });
    await lead.as(name).get(`/fields/shared/${name}?${name}=1`);
    await board.admin.get(`/${name}`);
    await board.admin.get(`/docs/static/${name}`);
    return Object.keys(await scrape()).filter((series) => series.startsWith("stateboard_"));
  };
  expect(await visit("first")).toEqual(await visit("second"));
});

test("watchers are counted while they are open", async () => {
  const lead = await board.workflow();
  const hangUp = new AbortController();
  for (const path of ["/watch", "/inbox?waitSeconds=100"])
    fetch(lead.base + path, { headers: lead.headers, signal: hangUp.signal })
      .then((response) => response.text())
      .catch(() => undefined);
  const open = async () => {
    const now = await scrape();
    return ["stream", "poll"].map((kind) => now[`stateboard_open_watchers{kind="${kind}"}`]);
  };
  await expect.poll(open, { timeout: 30_000 }).toEqual([1, 1]);
  hangUp.abort();
  await expect.poll(open, { timeout: 30_000 }).toEqual([0, 0]);
});

test("a traceparent is kept on the commit and in the log, and a malformed one is ignored", async () => {
  const lead = await board.workflow();
  const traceparent = `00-${"ab".repeat(16)}-${"cd".repeat(8)}-01`;
  await lead.ok.put("/fields/shared/a", { value: 1 }, { traceparent });
  await lead.ok.put("/fields/shared/b", { value: 1 }, { traceparent: "banana" });
  expect((await lead.all("/audit?after=1")).map((entry) => entry.traceparent)).toEqual([
    traceparent,
    undefined,
  ]);
  expect(lines.filter((line) => line.traceparent)).toMatchObject([{ traceparent, workflow: lead.id }]);
});
