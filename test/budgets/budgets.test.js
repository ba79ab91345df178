import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const withLimit = (limit, spec) => board.workflow({ budgets: { usd: { limit } }, ...spec });
const spend = (caller, amount, more) => caller.post("/budgets/usd/spend", { amount, ...more });
const reserve = (caller, amount, more) => caller.ok.post("/budgets/usd/reserve", { amount, ...more });
const settle = (caller, { reservation }, amount) =>
  caller.post("/budgets/usd/settle", { reservation, amount });
const balance = (caller, query = "") => caller.ok.get(`/budgets/usd${query}`);

describe("spending", () => {
  test("of 100 concurrent spends of 1 against 37, through two servers, exactly 37 succeed", async () => {
    const lead = await withLimit(37);
    const servers = [board.server, await board.secondServer()];
    const replies = await Promise.all(
      Array.from({ length: 100 }, (_, index) => spend(lead.via(servers[index % 2]).as(`w${index}`), 1)),
    );
    const accepted = replies.filter(({ status }) => status === 200).map(({ body }) => body.spent);
    expect(accepted.sort((a, b) => a - b)).toEqual(Array.from({ length: 37 }, (_, index) => index + 1));
    expect(replies.filter(({ body }) => body.code === "budget_exceeded")).toHaveLength(63);
    expect(await lead.all("/budgets")).toEqual([
      { name: "usd", limit: 37, spent: 37, reserved: 0, remaining: 0 },
    ]);
  });

  test("decimal amounts add up exactly", async () => {
    const lead = await withLimit(0.3);
    await spend(lead, 0.1);
    expect((await spend(lead, 0.2)).body).toMatchObject({ spent: 0.3, remaining: 0 });
    expect(await spend(lead, 1e-40)).toMatchObject(refused(409, "budget_exceeded", { remaining: 0 }));
    expect((await spend(lead, 0)).status).toBe(200);
  });

  test("amounts keep digits that a double would lose, however they are written", async () => {
    await board.admin.ok.post(
      "/v1/workflows",
      '{"id": "big", "budgets": {"usd": {"limit": 9007199254740995}}}',
    );
    const post = (body) => board.admin.in("big").post("/budgets/usd/spend", body);
    expect((await post('{"amount": 9007199254740993}')).text).toContain('"spent":9007199254740993,');
    expect((await post('{"amount": 1.50E0}')).text).toContain('"remaining":0.5');
  });

  test.each(["-1", '"1"', "null", "true", "1e30", "1e-61", "1e999999999", "1e-999999999"])(
    "the amount %s is refused, as a spend and as a limit",
    async (amount) => {
      const lead = await withLimit(5);
      const asSpend = await lead.post("/budgets/usd/spend", `{"amount": ${amount}}`);
      expect(asSpend).toMatchObject(
        refused(400, "invalid_request", { detail: expect.stringContaining("amount") }),
      );
      expect((await lead.put("/spec", `{"budgets": {"usd": {"limit": ${amount}}}}`)).status).toBe(400);
      expect(await balance(lead)).toMatchObject({ limit: 5, spent: 0 });
    },
  );

  test("an unknown budget is refused with the nearest name, and an outsider sees none", async () => {
    const lead = await withLimit(5, { agents: { worker: {} } });
    const reply = await lead.post("/budgets/USD/spend", { amount: 1 });
    expect(reply).toMatchObject(refused(404, "not_found", { detail: expect.stringContaining('"usd"') }));
    expect((await lead.post("/budgets/constructor/spend", { amount: 1 })).status).toBe(404);
    expect((await spend(lead.as("stranger"), 1)).status).toBe(404);
    expect((await lead.as("stranger").get("/budgets")).status).toBe(404);
  });

  test("a spend over the limit undoes its whole commit, and each spend of a commit is audited", async () => {
    const lead = await withLimit(5);
    const charge = (amount) => ({ op: "budget.spend", name: "usd", amount });
    const ops = [{ op: "write", path: "shared/a", value: 1 }, charge(3), charge(3)];
    expect(await lead.post("/commits", { ops })).toMatchObject(
      refused(409, "budget_exceeded", { opIndex: 2 }),
    );
    expect((await lead.get("/fields/shared/a")).status).toBe(404);
    await lead.ok.post("/commits", { ops: [charge(2), charge(3)] });
    expect((await lead.as("worker").all("/audit?after=1"))[0].ops).toEqual([charge(2), charge(3)]);
    expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true });
  });

  test("a retried spend and a dry run charge nothing more", async () => {
    const lead = await withLimit(5);
    const keyed = lead.with({ "idempotency-key": "once" });
    const [first, second] = await Promise.all([spend(keyed, 2), spend(keyed, 2)]);
    expect(second.body).toEqual(first.body);
    expect((await spend(lead, 1, { dryRun: true })).body.spent).toBe(3);
    expect((await balance(lead)).spent).toBe(2);
  });

  test("a new limit keeps what was spent, and the past keeps its own limit", async () => {
    const lead = await withLimit(5);
    const { seq } = (await spend(lead, 4)).body;
    await lead.ok.put("/spec", { budgets: { usd: { limit: 3 }, calls: { limit: 1 } } });
    expect(await balance(lead)).toMatchObject({ limit: 3, spent: 4, remaining: 0 });
    expect((await lead.all("/budgets?limit=1")).map(({ name }) => name)).toEqual(["calls", "usd"]);
    expect(await lead.all(`/budgets?at=${seq}`)).toMatchObject([{ limit: 5, spent: 4, remaining: 1 }]);
    expect(await balance(lead, "?at=1")).toMatchObject({ spent: 0 });
  });

  test("a paused workflow still settles what was reserved", async () => {
    const lead = await withLimit(10);
    const held = await reserve(lead.as("worker"), 5);
    await lead.ok.post("/status", { status: "paused" });
    expect((await settle(lead.as("worker"), held, 3)).body).toMatchObject({ spent: 3, reserved: 0 });
  });

  test("a paused workflow takes no spend from an ordinary member", async () => {
    const lead = await withLimit(5);
    await lead.ok.post("/status", { status: "paused" });
    expect(await spend(lead.as("worker"), 1)).toMatchObject(refused(409, "workflow_paused"));
  });
});

describe("reservations", () => {
  test("a reservation holds its amount, and is settled once at the true cost", async () => {
    const lead = await withLimit(10);
    const held = await reserve(lead, 8);
    expect(held).toMatchObject({ spent: 0, reserved: 8, remaining: 2 });
    expect(await spend(lead, 3)).toMatchObject(refused(409, "budget_exceeded"));
    const replies = await Promise.all([1, 2, 3].map(() => settle(lead, held, 2.5)));
    expect(replies.map(({ body }) => body.code).sort()).toEqual([
      "invalid_transition",
      "invalid_transition",
      undefined,
    ]);
    expect(await balance(lead)).toMatchObject({ spent: 2.5, reserved: 0, remaining: 7.5 });
    expect(await lead.all("/budgets/usd/reservations?status=settled")).toMatchObject([
      { id: held.reservation },
    ]);
  });

  test("a cost above the reservation must fit in what remains", async () => {
    const lead = await withLimit(10);
    const held = await reserve(lead, 4);
    expect(await settle(lead, held, 11)).toMatchObject(refused(409, "budget_exceeded", { needed: 7 }));
    expect((await settle(lead, held, 10)).body).toMatchObject({ spent: 10, reserved: 0 });
  });

  test("a reservation can be settled after its limit was lowered or removed", async () => {
    const lead = await withLimit(10);
    const [first, second] = [await reserve(lead, 4), await reserve(lead, 4)];
    await lead.ok.put("/spec", { budgets: { usd: { limit: 1 } } });
    expect((await settle(lead, first, 4)).body).toMatchObject({ spent: 4, remaining: 0 });
    await lead.ok.put("/spec", { goal: "no budgets" });
    expect((await settle(lead, second, 1)).body).toMatchObject({ spent: 5, reserved: 0 });
  });

  test("only its holder or a coordinator settles it, and only on its own budget", async () => {
    const lead = await board.workflow({ budgets: { usd: { limit: 5 }, calls: { limit: 5 } } });
    const held = await reserve(lead.as("a"), 1);
    expect(await settle(lead.as("b"), held, 0)).toMatchObject(refused(403, "forbidden"));
    const elsewhere = await lead.post("/budgets/calls/settle", { reservation: held.reservation, amount: 0 });
    expect(elsewhere).toMatchObject(refused(404, "not_found"));
    expect((await settle(lead, held, 0)).body.remaining).toBe(5);
  });

  test("a dead agent's reservation is given back, and a slow agent's cost still counts", async () => {
    const lead = await withLimit(10);
    const slow = await reserve(lead.as("slow"), 4, { ttlSeconds: 10 });
    await reserve(lead.as("dead"), 6);
    board.advance(10);
    expect(await balance(lead)).toMatchObject({ reserved: 6, remaining: 4 });
    expect(await settle(lead.as("slow"), slow, 5)).toMatchObject(refused(409, "budget_exceeded"));
    expect((await settle(lead.as("slow"), slow, 3)).body).toMatchObject({ spent: 3, reserved: 6 });
    board.advance(3600);
    expect(await balance(lead)).toMatchObject({ spent: 3, reserved: 0, remaining: 7 });
    expect((await lead.all("/audit")).at(-1)).toMatchObject({
      agent: "system",
      ops: [{ op: "budget.release", amount: 6 }],
    });
  });
});
