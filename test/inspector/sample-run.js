import { crc32, deflateSync } from "node:zlib";

export const SECRET = "Acme will not go above 41M";

const SPEC = {
  goal: "Write a sourced brief on the European heat pump market, and publish it once a person has approved.",
  labels: ["research", "q3"],
  agents: {
    researcher_a: { roles: ["researcher"] },
    researcher_b: { roles: ["researcher"] },
    analyst: { roles: ["analyst"] },
    writer: { roles: ["writer"] },
    reviewer: {},
    dana: {},
    admin: {},
  },
  fields: {
    findings: { write: ["role:researcher"], reducer: "union", description: "Facts, each with its source." },
    plan: { write: ["lead"], propose: ["*"] },
    "estimates/*": { write: ["role:researcher", "role:analyst"], onConflict: "queue" },
    "drafts/{task}/**": { write: ["{task}"], read: ["{task}", "role:coordinator"] },
    client: { redact: [{ pointer: "/email", except: ["role:coordinator"] }] },
    published: { write: ["writer"], reducer: "once" },
  },
  budgets: { tokens: { limit: 400000 }, usd: { limit: 12 } },
};

const TASKS = [
  ["scope", "Scope the brief", []],
  ["sales", "Gather sales figures", ["scope"]],
  ["policy", "Survey subsidies", ["scope"]],
  ["prices", "Scrape installer prices", ["scope"]],
  ["sizing", "Size the market", ["sales", "policy"], { inputs: ["estimates/units"] }],
  ["vendors", "Compare vendors", ["sales"], { assignee: ["role:researcher"] }],
  ["costs", "Model payback time", ["prices"]],
  ["draft", "Draft the brief", ["sizing"], { inputs: ["plan", "findings"] }],
  ["charts", "Draw the charts", ["sizing"]],
  ["publish", "Publish", ["draft", "charts", "vendors"], { approval: "publish" }],
];

/** A small bar chart, as a PNG with one bit a pixel. */
function chart() {
  const [width, height] = [192, 80];
  const rows = Array.from({ length: height }, (_, y) => [
    0,
    ...Array.from({ length: width / 8 }, (_, x) => (x % 4 < 3 && height - y < 20 + (x >> 2) * 11 ? 255 : 0)),
  ]);
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", [...number(width), ...number(height), 1, 3, 0, 0, 0]),
    chunk("PLTE", [255, 255, 255, 79, 85, 217]),
    chunk("IDAT", deflateSync(Buffer.from(rows.flat()))),
    chunk("IEND", []),
  ]);
}

/** A run in mid-flight, with a conflict, refusals, a handoff, an approval, stale work and artifacts. Gives `lead`'s caller. */
export async function seedSampleRun(board, id) {
  await board.workflow({ id, ...SPEC });
  const agent = async (name) => (await board.agent(name)).in(id);
  const [lead, a, b, analyst, writer, reviewer] = await Promise.all(
    ["lead", "researcher_a", "researcher_b", "analyst", "writer", "reviewer"].map(agent),
  );
  const put = (agent, path, value, more) => agent.ok.put(`/fields/${path}`, { value, ...more });
  const claim = async (agent, task) =>
    (await agent.ok.post(`/tasks/${task}/claim`, { leaseSeconds: 900 })).lease.token;
  const complete = (agent, task, token, result) =>
    agent.ok.post(`/tasks/${task}/complete`, { token, result });
  const find = (agent, fact, source) =>
    agent.ok.post("/fields/findings", { value: { fact, source }, reason: `Read ${source}` });
  const spend = (agent, name, amount) => agent.ok.post(`/budgets/${name}/spend`, { amount });
  const store = (agent, name, type, bytes, from = []) =>
    agent.ok.put(`/artifacts/${name}?${new URLSearchParams(from.map((ref) => ["from", ref]))}`, bytes, {
      "content-type": type,
    });

  const ops = TASKS.map(([id, title, dependsOn, more]) => ({
    op: "task.create",
    id,
    title,
    dependsOn,
    ...more,
  }));
  await lead.ok.post("/commits", { ops, reason: "Split the brief into tasks" });
  const scope = await claim(lead, "scope");
  const sections = ["Market size", "Subsidies", "Vendors"];
  await put(lead, "plan", { sections, pages: 4 }, { reason: "First outline" });
  await put(lead, "client", { name: "Acme Energy", email: "buyer@acme.example" });
  await put(lead, "coordinator/negotiation", SECRET, { reason: "From the kick-off call" });
  await put(lead, "shared/style", { tone: "plain", currency: "EUR" });
  await complete(lead, "scope", scope, { sections: 3 });

  const [sales, policy] = [await claim(a, "sales"), await claim(b, "policy")];
  await find(a, "Sales fell 6% in the last year", "trade-survey.pdf");
  await find(b, "Eleven countries subsidise installation", "policy-register.html");
  await put(a, "agents/researcher_a/notes", ["Check whether hybrids are counted"]);
  await b.put("/fields/agents/researcher_a/notes", { value: [] });
  const csv = await store(a, "sales.csv", "text/csv", "country,units\nFR,720000\nDE,440000\nIT,380000\n");
  const first = await put(a, "estimates/units", { year: 2029, units: 2_600_000, basis: "trade survey" });
  await spend(a, "tokens", 84_200);
  await find(b, "Subsidies cover 25 to 70% of the cost", "policy-register.html");
  await complete(a, "sales", sales, { countries: 21 });
  await complete(b, "policy", policy, { schemes: 11 });
  const error = { message: "The price list needs a login", retryable: false };
  await b.ok.post("/tasks/prices/fail", { token: await claim(b, "prices"), error });
  await lead.ok.post("/checkpoints", { name: "research-done" });

  const sizing = await claim(analyst, "sizing");
  const vendors = await claim(a, "vendors");
  const inputs = [`artifact:sales.csv@${csv.version}`];
  const model = await store(analyst, "model.json", "application/json", '{"cagr": 0.07}', [
    ...inputs,
    `field:estimates/units@${first.version}`,
  ]);
  const image = await store(analyst, "growth.png", "image/png", chart(), inputs);
  await spend(analyst, "usd", 7.4);
  await complete(analyst, "sizing", sizing, { billionEuros: 18.2 });
  const revised = await put(
    a,
    "estimates/units",
    { year: 2029, units: 2_750_000, basis: "survey, with hybrids" },
    {
      ifVersion: first.version,
      reads: { findings: (await a.ok.get("/fields/findings")).version },
      reason: "The survey leaves out hybrid systems, which add 150,000 units",
    },
  );
  await b.put("/fields/estimates/units", {
    value: { year: 2029, units: 2_480_000, basis: "customs data" },
    ifVersion: first.version,
    reason: "Customs data shows fewer units than the survey",
  });

  const lease = await claim(writer, "draft");
  await writer.get("/fields/coordinator/negotiation");
  const { receipt } = await writer.ok.post("/context", { maxTokens: 2000, task: "draft" });
  await put(
    writer,
    "drafts/draft/summary",
    "Sales dipped last year, but subsidies in eleven countries point to growth.",
    {
      lease,
      receipt,
      reason: "Lead with the dip, since both sources agree on it",
    },
  );
  const text = "# Heat pumps in Europe\n\nSales dipped 6% last year. Subsidies point to renewed growth.\n";
  const brief = await store(writer, "brief.md", "text/markdown", text, [
    `artifact:model.json@${model.version}`,
    `artifact:growth.png@${image.version}`,
  ]);
  await spend(writer, "tokens", 131_500);
  await reviewer.ok.post("/artifacts/brief.md/validation", {
    version: brief.version,
    status: "valid",
    note: "Figures match the sources.",
  });
  await reviewer.ok.post("/proposals", {
    ops: [{ op: "write", path: "plan", value: { sections: [...sections, "Risks"], pages: 5 } }],
    reason: "The client asked about risks",
  });
  await a.ok.post("/tasks/vendors/handoff", {
    token: vendors,
    to: ["researcher_b"],
    summary: "Five of eight vendors are done.",
    openQuestions: ["Count white-label makers?"],
  });
  await writer.ok.post("/approvals", {
    id: "publish",
    title: "Publish the brief to the client",
    approvers: ["dana", "admin"],
    reads: { "artifact:brief.md": brief.version },
    ops: [{ op: "write", path: "published", value: { to: "Acme Energy" } }],
  });
  return Object.assign(lead, { versions: { first: first.version, revised: revised.version } });
}
