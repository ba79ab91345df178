import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { useBoard } from "../support/server.js";

const board = useBoard();
const fields = { log: { reducer: "append", read: ["*"], write: ["*"] } };
const filler = (sentences) => "and then nothing much was said about it for a while.\n".repeat(sentences);
const around = (fact) => `${filler(40)}${fact}\n${filler(40)}`;
const append = (caller, ...value) => caller.ok.post("/fields/log", { value });
const items = ({ entries }) => entries.filter(({ kind }) => kind === "item");
const partial = ({ entries }) => entries.filter((entry) => entry.partial);

async function view(caller, request) {
  const body = { maxTokens: 300, fit: "passages", structured: true, ...request };
  const shown = await caller.ok.post("/context", body);
  expect(shown.tokens).toBe(encode(shown.text).length);
  expect(shown.tokens).toBeLessThanOrEqual(body.maxTokens);
  return shown;
}

test("the newest items come whole, and older ones give their specifics, with where to read the rest", async () => {
  const lead = await board.workflow({ fields });
  const facts = ["The invoice is INV-2041.", "Ask Maria Okafor at https://example.com/a?b=1 today."];
  await append(lead.as("ana"), ...facts.map(around));
  await append(lead.as("bo"), around("The ferry leaves at 17:45."));
  await append(lead, "What is left to do?");
  expect((await view(lead, { fit: "whole" })).text).not.toContain("INV-2041");
  const shown = await view(lead);
  for (const fact of [...facts, "17:45"]) expect(shown.text).toContain(fact);
  expect(shown.text).toMatch(/^ {2}- item 1 \(v2 by ana; partial\): \[.*\]$[^]*^# A partial entry/m);
  expect(items(shown).at(-1)).toMatchObject({ part: "item 4", value: "What is left to do?" });
  expect(shown.items).toMatchObject([{ path: "log", partial: true, wholeItems: [4] }]);
  expect(partial(shown)).toHaveLength(3);
  for (const [index, { value, rest }] of partial(shown).entries()) {
    const [whole] = (await board.admin.ok.get(rest)).items;
    const { spans } = shown.items[0].passages[index];
    expect(spans.map((span) => whole.value.slice(...span))).toEqual(value);
  }
});

test("a view in which all fits is the same as a whole one", async () => {
  const lead = await board.workflow({ fields });
  await append(lead, around("One."), around("Two."));
  expect(await view(lead, { maxTokens: 4000 })).toEqual(await view(lead, { maxTokens: 4000, fit: "whole" }));
});

test("what came up often wins over what came up once, and is shown once", async () => {
  const lead = await board.workflow({ fields });
  const once = (item) => Array.from({ length: 30 }, (_, n) => `the next order is ${item}00${n}.`).join("\n");
  for (let item = 1; item < 9; item++) await append(lead, `${once(item)}\nthe gate code is 7719.`);
  await append(lead, "go on");
  expect((await view(lead)).text.match(/7719/g)).toHaveLength(1);
});

const records = Array.from({ length: 300 }, (_, n) => ({
  sku: `S-${n}`,
  name: n === 170 ? "anchor" : "rope",
}));
test.each([
  ["a string", around("the anchor lies in the shed."), "anchor", "the anchor lies in the shed."],
  [
    "a chat item",
    { content: around("the anchor is here."), role: "user" },
    "anchor",
    /anchor is here.*"role":"user"/,
  ],
  ["records", { stock: records }, "anchor", '{"sku":"S-170","name":"anchor"}'],
  [
    "Chinese",
    `${"今天没有什么特别的事情发生。".repeat(90)}船锚放在仓库里。${"大家都在等。".repeat(90)}`,
    "船锚在哪里",
    "船锚放在仓库里",
  ],
  [
    "text with no sentence ends",
    `${"so on ".repeat(900)}the anchor ${"so on ".repeat(900)}`,
    "anchor",
    "the anchor",
  ],
  ["text with no spaces", `${"🦀".repeat(900)} anchor ${"x".repeat(9000)}`, "anchor", "anchor"],
])(
  "an oversized field of %s gives the passage that the query asks for",
  async (_what, value, query, found) => {
    const lead = await board.workflow();
    await lead.ok.put("/fields/shared/big", { value });
    const shown = await view(lead, { query, maxTokens: 800 });
    expect(shown.text).toMatch(found);
    expect(shown.omitted.items).toEqual([]);
    expect((await board.admin.ok.get(partial(shown)[0].rest)).value).toEqual(value);
  },
);

test("a task's oversized input gets room before other state, and its title picks the passages", async () => {
  const lead = await board.workflow();
  await lead.ok.post("/tasks", { id: "t", title: "Check refunds", input: around("a refund takes a week.") });
  for (let n = 0; n < 40; n++) await lead.ok.put(`/fields/shared/f${n}`, { value: `Order ${n}0${n}` });
  const shown = await view(lead, { task: "t" });
  expect(shown.text).toContain("a refund takes a week.");
  expect(shown.text).toContain("shared/f39");
});

test("a field that only just fits is cut, and leaves room for the chat and the query", async () => {
  const lead = await board.workflow({ fields });
  const talk = Array.from({ length: 100 }, (_, n) => `Small talk about topic ${n}`);
  await append(lead, "I am allergic to peanuts", ...talk, "Which dessert can I order?");
  await lead.ok.put("/fields/shared/page", { value: filler(70) });
  const { tokens } = await view(lead, { include: ["shared/page"], maxTokens: 4000 });
  for (const more of [-20, 15, 30, 60, 150, 400]) {
    const shown = await view(lead, { query: "allergic", maxTokens: tokens + more });
    expect(shown.text).toMatch(/peanuts[^]*topic 98"[^]*topic 99"[^]*Which dessert/);
    expect(items(shown).length).toBeGreaterThan(20);
    expect(shown.items[0].itemsLeftOut).toBe(102 - items(shown).length);
  }
});

test("no entry is only a role or the type of a part", async () => {
  const lead = await board.workflow({ fields });
  const text = around("The anchor is here.");
  for (const role of ["user", "assistant", "system"])
    await append(lead, { role, content: text }, { role, content: [{ type: "text", text }] });
  await append(lead, { role: "user", name: "Ann", content: text }, "Go on");
  for (const query of [undefined, "anchor", "assistant"]) {
    const cut = partial(await view(lead, { query, maxTokens: 500 }));
    expect(cut.length).toBeGreaterThan(0);
    for (const { value } of cut) expect(JSON.stringify(value)).toMatch(/anchor|nothing much/);
  }
});

test("decisions are never cut", async () => {
  const lead = await board.workflow();
  await lead.ok.post("/fields/decisions", { value: { title: "Ship", chosen: around("Ship on 3 May.") } });
  expect(await view(lead)).toMatchObject({ omitted: { items: [{ path: "decisions", itemsLeftOut: 1 }] } });
});

test("what a server has cached changes no view, as a list grows, is pinned, compacted and restored", async () => {
  const lead = await board.workflow({ fields });
  await lead.ok.post("/tasks", { id: "t", inputs: ["log"] });
  const add = (n) => append(lead, around(`Berth ${n}1 is free.`), around(`Berth ${n}2 is taken.`));
  const steps = [
    () => add(1),
    () => lead.ok.post("/tasks/t/claim", {}),
    () => add(2),
    () => lead.ok.post("/compact", { path: "log", throughSeq: 3, summary: around("Berth 99 sank.") }),
    () => add(3),
    () => lead.ok.post("/restore", { at: 5 }),
  ];
  const views = async () => [
    await view(lead, { maxTokens: 500 }),
    await view(lead, { task: "t", maxTokens: 500 }),
  ];
  const other = await board.workflow();
  const texts = [];
  for (const step of steps) {
    await step();
    const warm = await views();
    await other.ok.put("/fields/shared/x", { value: 1 });
    await board.admin.in(other.id).ok.post("/erase", { path: "shared/x" });
    expect(await views()).toEqual(warm);
    texts.push(warm[0].text.match(/(?<=Berth )\d+/g).join());
  }
  expect(texts).toEqual(["11,12", "11,12", "11,12,21,22", "99,21,22", "99,21,22,31,32", "11,12,21,22"]);
});

describe("explain", () => {
  async function cited() {
    const redact = [{ pointer: "/pin", except: ["ana", "lead"] }];
    const lead = await board.workflow({
      fields: { log: { ...fields.log, redact }, card: { read: ["*"], redact } },
    });
    const value = { pin: around("The pin is 4821."), note: around("The gate is B12.") };
    await append(lead, value);
    await lead.ok.put("/fields/card", { value: { ...value, note: around("The card ends in 0042.") } });
    const commit = async (agent) => {
      const shown = await view(lead.as(agent), { maxTokens: 400 });
      const body = { value: 1, receipt: shown.receipt };
      return { shown, seq: (await lead.as(agent).ok.put(`/fields/agents/${agent}/x`, body)).seq };
    };
    return { lead, ana: await commit("ana"), bo: await commit("bo") };
  }
  const passagesIn = ({ saw }) => saw.flatMap(({ passages = [] }) => passages.map(({ value }) => value));

  test("shows the passages as the agent saw them, to a reader who may see as much", async () => {
    const { lead, ana, bo } = await cited();
    await append(lead, "later");
    for (const { shown, seq } of [ana, bo]) {
      expect(partial(shown)).toHaveLength(2);
      expect(passagesIn(await lead.ok.get(`/explain/${seq}`))).toEqual(
        partial(shown).map(({ value }) => value),
      );
    }
    expect([ana, bo].map(({ shown }) => shown.text.includes("4821"))).toEqual([true, false]);
    const seenByBo = await lead.as("bo").get(`/receipts/${ana.shown.receipt}`);
    expect(seenByBo.body.items).toMatchObject([{ partial: true }, { partial: true }]);
    expect(seenByBo.text).not.toMatch(/spans|masks/);
  });

  test.each(["whole", "passages"])("says which items came whole with fit %s", async (fit) => {
    const lead = await board.workflow({ fields });
    await append(lead, "first", around("The gate is B12."), "third", "fourth");
    const shown = await view(lead, { fit });
    const { seq } = await lead.ok.put("/fields/shared/x", { value: 1, receipt: shown.receipt });
    expect((await lead.ok.get(`/explain/${seq}`)).saw).toMatchObject([{ wholeItems: [1, 3, 4] }]);
  });

  test("shows none after an erase, and neither does a view", async () => {
    const { lead, ana } = await cited();
    for (const path of ["log", "card"]) await board.admin.in(lead.id).ok.post("/erase", { path });
    expect(passagesIn(await lead.ok.get(`/explain/${ana.seq}`))).toEqual([]);
    await append(lead, around("The gate is C7."));
    expect((await view(lead)).text.match(/The \w+ \w+ \w+/g)).toEqual(["The gate is C7"]);
  });
});

describe.each(["whole", "passages"])("with fit %s", (fit) => {
  const data = Buffer.from(Array.from({ length: 30_000 }, (_, n) => (n * n) % 251)).toString("base64");
  test.each([
    { type: "image_url", image_url: { url: `data:image/png;base64,${data}` } },
    { type: "image", source: { type: "base64", media_type: "image/png", data: "A".repeat(40_000) } },
    { type: "text", text: `The file:\n${data}` },
  ])("base64 in a part of type $type becomes a placeholder", async (part) => {
    const lead = await board.workflow({ fields });
    await append(lead, "What is in the picture?", { role: "user", content: [part] });
    expect((await view(lead, { fit })).text).toMatch(
      /What is in the picture[^]*\[30000 bytes of base64, not shown\]/,
    );
  });

  const [asked, got] = [`Find ${filler(3)}`, `Found 42 ${filler(6)}`];
  test.each(
    Object.entries({
      "OpenAI chat": (id) => [
        {
          role: "assistant",
          tool_calls: [{ id, type: "function", function: { name: "f", arguments: asked } }],
        },
        { role: "tool", tool_call_id: id, content: got },
      ],
      "OpenAI responses": (call_id) => [
        { type: "function_call", id: "fc", call_id, name: "f", arguments: asked },
        { type: "function_call_output", call_id, output: got },
      ],
      Anthropic: (id) => [
        { role: "assistant", content: [{ type: "tool_use", id, name: "f", input: { asked } }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: got }] },
      ],
      AutoGen: (id) => [
        { type: "AssistantMessage", content: [{ id, name: "f", arguments: asked }] },
        { type: "FunctionExecutionResultMessage", content: [{ call_id: id, name: "f", content: got }] },
      ],
      Gemini: () => [
        { role: "model", parts: [{ functionCall: { name: "f", args: { asked } } }] },
        { role: "user", parts: [{ functionResponse: { name: "f", response: { got } } }] },
      ],
    }),
  )("a tool call of %s and its result come together or not at all", async (_form, pair) => {
    const lead = await board.workflow({ fields });
    await append(lead, ...pair("a"), ...pair("b"));
    const counts = new Set();
    for (let maxTokens = 60; maxTokens < 600; maxTokens += 45) {
      const parts = items(await view(lead, { fit, maxTokens })).map(({ part }) => part.slice(5));
      expect(["", "12", "34", "1234"]).toContain(parts.join(""));
      counts.add(parts.length);
    }
    expect([...counts].sort()).toEqual([0, 2, 4]);
  });
});

const [chatter, found] = [around("Let me check."), around("A blizzard is coming.")];
const said = { type: "text", text: chatter };
const input = { city: "Oslo", why: filler(30) };
const [id, name, toolCallId, toolName] = ["call_7", "forecast", "call_7", "forecast"];
test.each(
  Object.entries({
    "OpenAI chat": [
      { content: chatter, tool_calls: [{ function: { arguments: JSON.stringify(input), name }, id }] },
      { content: found, tool_call_id: id },
    ],
    "OpenAI responses": [
      { type: "function_call", arguments: JSON.stringify(input), name, call_id: id },
      { type: "function_call_output", output: found, call_id: id },
    ],
    Anthropic: [
      { content: [said, { type: "tool_use", id, name, input }] },
      { content: [said, { type: "tool_result", content: found, tool_use_id: id }] },
    ],
    Gemini: [
      { parts: [{ text: chatter }, { functionCall: { args: input, name, id } }] },
      { parts: [{ functionResponse: { response: { found }, name, id } }] },
    ],
    Bedrock: [
      { content: [{ text: chatter }, { toolUse: { input, name, toolUseId: id } }] },
      { content: [{ toolResult: { content: [{ text: found }], toolUseId: id } }] },
    ],
    LangChain: [
      { type: "ai", data: { content: chatter, tool_calls: [{ name, args: input, id }] } },
      { type: "tool", data: { content: found, tool_call_id: id } },
    ],
    AutoGen: [
      { thought: chatter, content: [{ id, arguments: JSON.stringify(input), name }] },
      { content: [{ content: found, name, call_id: id }] },
    ],
    "the AI SDK": [
      { content: [said, { type: "tool-call", input, toolCallId, toolName }] },
      { content: [{ type: "tool-result", output: { value: found }, toolCallId, toolName }] },
    ],
  }),
)("a cut tool result of %s comes with its call's id and name", async (_form, pair) => {
  const lead = await board.workflow({ fields });
  await append(lead, ...pair, "Thanks");
  const cut = partial(await view(lead, { query: "blizzard" }));
  const [call, result] = cut.map(({ value }) => JSON.stringify(value));
  for (const part of [id, name]) expect(call).toContain(part);
  for (const part of [id, "blizzard"]) expect(result).toContain(part);
});
