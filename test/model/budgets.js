import fc from "fast-check";
import { expect } from "vitest";
import { pick, refuseIf } from "./model.js";

// The model counts whole tenths, so any rounding of the server's decimals shows.
const LIMIT = 40;
const tenths = (amount) => Math.round(amount * 10);
const heldIn = ({ reservations }) => reservations.filter(({ status }) => status === "held");
const reservedIn = (state) => heldIn(state).reduce((sum, { amount }) => sum + amount, 0);

function requireWithinLimit(state) {
  refuseIf(state.spent + reservedIn(state) > LIMIT, "budget_exceeded");
}

const operations = {
  "budget.spend"({ state }, { amount }) {
    state.spent += tenths(amount);
    requireWithinLimit(state);
  },
  "budget.reserve"({ state, agent, now }, { amount, ttlSeconds }, { reservation: id }) {
    state.reservations.push({ id, agent, status: "held", amount: tenths(amount), until: now + ttlSeconds });
    requireWithinLimit(state);
  },
  "budget.settle"({ state, agent }, { reservation, amount }) {
    const held = state.reservations.find(({ id }) => id === reservation);
    refuseIf(!held, "not_found");
    refuseIf(![held.agent, "lead"].includes(agent), "forbidden");
    refuseIf(held.status === "settled", "invalid_transition");
    held.status = "settled";
    state.spent += tenths(amount);
    requireWithinLimit(state);
  },
};

function expire({ state, now }) {
  const due = heldIn(state).filter(({ until }) => until <= now);
  for (const reservation of due) reservation.status = "expired";
  return due.length > 0;
}

const operation = fc
  .tuple(fc.constantFrom("spend", "reserve", "settle"), fc.constantFrom(0, 0.1, 0.2, 0.3, 0.7, 2.1), fc.nat())
  .map(([verb, amount, roll]) => ({ state }) => ({
    op: `budget.${verb}`,
    name: "usd",
    amount,
    ...(verb === "reserve" && { ttlSeconds: 10 }),
    ...(verb === "settle" && { reservation: pick(state.reservations, roll)?.id ?? "none" }),
  }));

async function compareAt(caller, agent, state, seq) {
  if (agent !== "ann") return;
  const [spent, reserved] = [state.spent, reservedIn(state)];
  expect(await caller.ok.get(`/budgets/usd?at=${seq}`)).toMatchObject({
    spent: spent / 10,
    reserved: reserved / 10,
    remaining: (LIMIT - spent - reserved) / 10,
  });
}

export const budgets = {
  spec: { budgets: { usd: { limit: LIMIT / 10 } } },
  initialState: { spent: 0, reservations: [] },
  operation,
  operations,
  expire,
  compareAt,
  outcomes: ["budget_exceeded"],
};
