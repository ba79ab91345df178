import fc from "fast-check";
import { expect } from "vitest";
import { AGENTS, NO_SEQ, pick, refuseIf, selects } from "./model.js";

const receives = ({ from, to }, agent) => (from === agent ? to.includes(agent) : selects(to, agent));
const sees = (message, agent) => ["lead", message.from].includes(agent) || receives(message, agent);
const idsOf = (messages) => messages.map(({ id }) => id);
const inboxOf = ({ messages }, agent) =>
  messages.filter((message) => receives(message, agent) && !message.acknowledged.includes(agent));

const operations = {
  "message.send"({ state, agent }, { to }, { id }) {
    state.messages.push({ id, from: agent, to, acknowledged: [] });
  },
  "message.ack"({ state, agent }, operation) {
    const message = state.messages.find(({ id }) => id === operation.message);
    refuseIf(!message || !sees(message, agent), "not_found");
    refuseIf(!receives(message, agent), "forbidden");
    if (message.acknowledged.includes(agent)) return NO_SEQ;
    message.acknowledged.push(agent);
  },
};

const operation = fc.oneof(
  fc
    .subarray(["*", "ann", "bob", "role:coordinator"], { minLength: 1, maxLength: 2 })
    .map((to) => () => ({ op: "message.send", to, type: "note", body: 1 })),
  fc.nat().map((roll) => ({ state }) => ({
    op: "message.ack",
    message: pick(state.messages, roll)?.id ?? "none",
  })),
);

async function compareAt(caller, agent, state, seq) {
  if (agent === pick(AGENTS, seq))
    expect(idsOf(await caller.all(`/inbox?at=${seq}`))).toEqual(idsOf(inboxOf(state, agent)));
}

async function compareAtEnd(lead, { state }) {
  for (const agent of AGENTS) {
    const visible = state.messages.filter((message) => sees(message, agent));
    expect(idsOf(await lead.as(agent).all("/inbox?limit=3"))).toEqual(idsOf(inboxOf(state, agent)));
    expect(idsOf(await lead.as(agent).all("/messages"))).toEqual(idsOf(visible));
  }
}

export const messages = {
  initialState: { messages: [] },
  operation,
  operations,
  compareAt,
  compareAtEnd,
  outcomes: [],
};
