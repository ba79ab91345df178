import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { freshProject, many, run, task, timeOf } from "./support.js";

const board = useBoard();
const error = { message: "Card declined" };
const listed = async (caller, query) =>
  (await caller.all(`/v1/tasks?limit=2&${query}`)).map(({ workflow, id }) => `${workflow}/${id}`);

test("failed tasks come latest first with their errors, and narrow by id, label, template and time", async () => {
  const { admin, lead, start } = freshProject(board);
  await admin.ok.put("/v1/templates/refund", { spec: { ops: [task("check"), task("pay")] } });
  const old = await start("old", { template: "refund", labels: ["vip"] });
  const plain = await start("plain", { ops: [task("pay"), task("mail")] });
  await run(board, plain, "pay", { error });
  board.advance(86_400);
  const today = timeOf(board);
  await run(board, old, "pay", { error });
  await run(board, old, "check", { error, seconds: 1 });
  await plain.ok.post("/tasks/mail/cancel", {});

  const [latest] = (await lead.ok.get("/v1/tasks?status=failed")).items;
  expect(latest).toEqual({ workflow: "old", ...(await old.ok.get("/tasks/check")) });
  expect(latest.errors).toMatchObject([error]);
  expect((await lead.ok.get("/v1/tasks?details=false")).items[0]).not.toHaveProperty("errors");
  expect(await listed(lead, "status=failed")).toEqual(["old/check", "old/pay", "plain/pay"]);
  expect(await listed(lead, "status=failed&task=pay")).toEqual(["old/pay", "plain/pay"]);
  for (const query of [`since=${today}`, "label=vip", "template=refund&templateVersion=1"])
    expect(await listed(lead, `status=failed&${query}`)).toEqual(["old/check", "old/pay"]);
  expect(await listed(lead, `status=failed&until=${today}`)).toEqual(["plain/pay"]);
  expect(await listed(lead, "status=cancelled")).toEqual(["plain/mail"]);

  await old.ok.post("/tasks/pay/reopen", {});
  expect(await listed(lead, "status=failed")).toEqual(["old/check", "plain/pay"]);
});

test("tasks of any other status come by workflow, newest first, also from closed workflows", async () => {
  const { lead, start } = freshProject(board);
  const done = await start("done", { autoComplete: true, ops: [task("a")] });
  await run(board, done, "a");
  await (await start("dropped", { ops: [task("a")] })).ok.post("/status", { status: "cancelled" });
  await start("empty");
  const wide = await start("wide", { labels: ["vip"], ops: many(5, (n) => task("abcde"[n])) });
  const late = await start("late", { autoComplete: true, ops: [task("a")] });
  board.advance(60);
  const later = timeOf(board);
  for (const workflow of [wide, late]) await run(board, workflow, "a");
  await wide.ok.post("/tasks/c/claim", {});

  const ofWide = [..."abcde"].map((id) => `wide/${id}`);
  expect(await listed(lead, "")).toEqual(["late/a", ...ofWide, "dropped/a", "done/a"]);
  expect(await listed(lead, "label=vip")).toEqual(ofWide);
  expect(await listed(lead, "task=a")).toEqual(["late/a", "wide/a", "dropped/a", "done/a"]);
  expect(await listed(lead, "status=ready")).toEqual(["wide/b", "wide/d", "wide/e", "dropped/a"]);
  expect(await listed(lead, "status=ready&task=d")).toEqual(["wide/d"]);
  expect(await listed(lead, "status=running")).toEqual(["wide/c"]);
  expect(await listed(lead, `status=completed&since=${later}`)).toEqual(["late/a", "wide/a"]);
  expect(await listed(lead, `status=completed&until=${later}`)).toEqual(["done/a"]);
  expect(await listed(lead, `since=${later}`)).toEqual(["late/a", "wide/a", "wide/c"]);
  expect(await lead.get("/v1/tasks?cursor=x")).toMatchObject(refused(400, "invalid_request"));
});
