import { callerWith } from "../support/http.js";

export const write = (path, value) => ({ op: "write", path, value });

const KEEPER = ["keeper", "lead"];
const SPEC = {
  id: "main",
  goal: "Explain the tides",
  agents: { keeper: {}, member: {}, blind: {}, chief: { roles: ["coordinator"] } },
  fields: {
    "vault/**": { read: KEEPER, write: [...KEEPER, "blind"], propose: ["*"] },
    "vault/list": { reducer: "append", compactAfter: 1 },
    "vault/queue": { onConflict: "queue" },
    "vault/typed": { schema: { additionalProperties: false } },
    customer: { write: ["*"], redact: [{ pointer: "/card", except: KEEPER }] },
    customers: { write: ["*"], reducer: "union", redact: [{ pointer: "/card", except: KEEPER }] },
    "open/**": { write: ["*"] },
    findings: { write: ["*"], reducer: "append" },
  },
  artifacts: { "vault/**": { read: KEEPER, write: [...KEEPER, "blind"] } },
  effects: {
    "vault/*": { read: KEEPER, perform: [...KEEPER, "blind"], resolve: KEEPER },
    // A coordinator resolves these, so it is told their ids and nothing more.
    "sealed/*": { read: KEEPER, perform: KEEPER },
  },
  budgets: { usd: { limit: 1_000_000 } },
};

const TOKENS = {
  outsider: { agent: "outsider" },
  namesake: { agent: "keeper", workflow: "lobby", admin: true },
  member: { agent: "member", user: ["other"] },
  blind: { agent: "blind" },
  chief: { agent: "chief" },
  foreigner: { agent: "lead", project: "abroad", admin: true },
  keeper: { agent: "keeper" },
  lead: { agent: "lead" },
  admin: { agent: "boss", admin: true },
};

/** Where marks are planted, and who besides the root token may see each. */
const TRUSTED = [...KEEPER, "admin"];
export const READERS = {
  field: TRUSTED,
  path: TRUSTED,
  item: TRUSTED,
  redacted: TRUSTED,
  artifact: TRUSTED,
  proposal: TRUSTED,
  approval: TRUSTED,
  condition: TRUSTED,
  reason: TRUSTED,
  scratch: TRUSTED,
  effectId: TRUSTED,
  effectRequest: TRUSTED,
  effectResult: TRUSTED,
  effectError: TRUSTED,
  carriedRequest: TRUSTED,
  question: [...TRUSTED, "chief", "member", "blind"],
  message: [...TRUSTED, "chief"],
  task: [...TRUSTED, "chief", "member", "blind"],
  agentMemory: ["keeper", "namesake", "admin"],
  userMemory: ["admin"],
  workflow: ["admin"],
  project: ["foreigner"],
};

export const markOf = (place) => `zq${place.toLowerCase()}7mark`;
const secret = (place) => `secret ${markOf(place)}`;

/** Fills a server with every kind of record. Gives the callers, and real values by the names that requests use. */
export async function plantWorld(server) {
  const root = callerWith(server);
  const callers = {};
  for (const [name, rights] of Object.entries(TOKENS))
    callers[name] = callerWith(server, (await root.ok.post("/v1/tokens", rights)).token);
  callers.root = root;
  await callers.lead.ok.post("/v1/workflows", SPEC);
  await callers.outsider.ok.post("/v1/workflows", { id: "lobby" });
  const [lead, keeper] = [callers.lead.in("main"), callers.keeper.in("main")];

  await plantFields(lead, keeper);
  const found = await plantWork(lead, keeper);
  await plantEffects(lead, keeper);
  await plantQuestions(lead, keeper);
  await plantTemplates(callers);
  const memoryId = await plantElsewhere(root, callers);
  const { seq } = await lead.ok.get();
  const paths = ["open/a", "vault/a", "customer", "customers", "vault/list", "scratch/keeper/a"];
  const values = {
    ...found,
    memoryId,
    workflows: ["main", "main", "main", "other"],
    workflow: ["main", "main", "main", "other"],
    path: paths,
    prefix: ["vault", "customer", "scratch"],
    include: [["**"], ["vault/**", "customer"]],
    inputs: [["customer"], ["vault/a"], ["artifact:vault/file"]],
    reads: [{ "open/a": 2 }, { "vault/a": 1 }, { customer: 1 }],
    ops: [
      [write("open/b", 1)],
      ...paths.map((path) => [write(path, {})]),
      [{ op: "effect.begin", id: "vault/paid" }],
      [{ op: "effect.begin", id: "vault/paid", request: 1 }],
      [{ op: "effect.begin", id: "borrowed", approval: "pay" }],
    ],
    artifacts: ["report", "vault/file"],
    templates: ["vault", "abroad"],
    templateVersion: [2, 3],
    budgets: ["usd"],
    quotas: ["search"],
    task: ["done", "running", "gated", "parked"],
    approval: ["publish", "pay", "paying"],
    effect: ["public", "vault/paid", "sealed/doubtful"],
    question: ["region", "pending"],
    by: ["task", "agent", "template", "label:secret"],
    all: [true],
    interval: ["day"],
    resume: [true],
    cascade: [true],
    checkpoint: ["start"],
    scope: ["project", "agent:keeper", "user:42"],
    label: ["secret"],
    query: ["secret"],
    search: ["secret", "vault", "a"],
    agent: ["keeper"],
    correlationId: ["thread"],
    order: ["desc"],
    structured: [true],
    limit: [1, 1000],
    ifVersion: [0, 1],
    at: [seq, 3, Math.floor(seq / 2)],
    seq: Array.from({ length: seq }, (_, index) => seq - index),
  };
  return { root, callers, lead, keeper, values };
}

async function plantFields(lead, keeper) {
  const card = { name: "Ada", card: secret("redacted") };
  const reason = secret("reason");
  await keeper.ok.post("/commits", { ops: [write("open/a", { steps: 1 }), write("customer", card)] });
  await keeper.ok.post("/commits", {
    ops: [
      write("vault/a", { steps: 1, text: secret("field") }),
      write(`vault/${markOf("path")}`, 1),
      write("vault/list", [secret("item"), secret("item")]),
      write("vault/queue", secret("field")),
      write("vault/gone", secret("field")),
    ],
    reason,
    correlationId: "thread",
  });
  await keeper.ok.post("/commits", {
    ops: [
      write("customers", [card]),
      write("findings", ["a\0", "\ud83e"]),
      write("scratch/keeper/a", secret("scratch")),
    ],
  });
  await lead.ok.post("/checkpoints", { name: "start" });
  await keeper.ok.delete(`/fields/vault/gone?reason=${reason}`);
  await lead.ok.post("/restore", { checkpoint: "start", prefix: "vault", reason });
  await keeper.ok.post("/compact", { path: "vault/list", throughSeq: 3, summary: secret("item"), reason });
  // Both are refused: one is queued, and the other leaves a refusal that describes the value.
  await lead.put("/fields/vault/queue", { value: secret("proposal"), ifVersion: 1, reason });
  await keeper.put("/fields/vault/typed", { value: { [markOf("field")]: 1 } });
  const from = `from=field:vault/${markOf("path")}@3`;
  const { version } = await keeper.ok.put(
    `/artifacts/vault/file?${from}&reason=${reason}`,
    secret("artifact"),
  );
  await keeper.ok.post("/artifacts/vault/file/validation", {
    version,
    status: "valid",
    note: secret("artifact"),
  });
  const named = await keeper.ok.put(`/artifacts/vault/${markOf("path")}`, secret("artifact"));
  await keeper.ok.put(
    `/artifacts/report?${from}&from=artifact:vault/${markOf("path")}@${named.version}`,
    "Public",
  );
}

/** A task that every member may see and take, and that rests on what most of them may not read. */
export const taskOnSecrets = (id) => ({
  id,
  title: secret("task"),
  inputs: ["vault/a", "customer", "vault/list", `vault/${markOf("path")}`, "artifact:vault/file"],
});

export const hiddenOps = (place) => [
  write(`vault/${place}`, secret(place)),
  write("customers", [{ card: secret("redacted"), place }]),
];

async function plantWork(lead, keeper) {
  const reason = secret("reason");
  for (const id of ["done", "running"]) await lead.ok.post("/tasks", taskOnSecrets(id));
  const when = [{ path: "vault/a", equals: secret("condition") }];
  await lead.ok.post("/tasks", { id: "gated", when, dependsOn: ["done"] });
  const first = await keeper.ok.post("/tasks/done/claim", {});
  await keeper.ok.post("/tasks/done/fail", { token: first.lease.token, error: { message: secret("task") } });
  const { token } = (await keeper.ok.post("/tasks/done/claim", {})).lease;
  // Too long for any view, so that views, the receipt and its explanation have passages to hide.
  const long = (place) => `The code is ${secret(place)}.\n`.repeat(1500);
  const ops = [
    write("vault/long", long("field")),
    write("customers", [{ card: long("redacted"), note: "Paid in full. ".repeat(1500) }]),
  ];
  await keeper.ok.post("/commits", { ops });
  const { receipt } = await keeper.ok.post("/context", {
    maxTokens: 4000,
    task: "done",
    include: ["**"],
    fit: "passages",
  });
  await keeper.ok.post("/tasks/done/complete", { token, result: 3, ops: hiddenOps("field"), receipt });
  const { lease } = await keeper.ok.post("/tasks/running/claim", { leaseSeconds: 86_400 });
  await keeper.ok.post("/tasks/running/handoff", { token: lease.token, to: ["*"], summary: "Half done" });
  await keeper.ok.post("/budgets/usd/spend", { amount: 0.25, task: "running" });
  await keeper.ok.post("/budgets/usd/reserve", { amount: 1 });
  const reads = { [`vault/${markOf("path")}`]: 3 };
  const request = { id: "publish", title: "Publish", approvers: ["*"], quorum: 9 };
  await keeper.ok.post("/approvals", { ...request, reads, ops: hiddenOps("approval") });
  await lead.ok.post("/approvals/publish/decision", { decision: "approve", reason: "Fine" });
  const proposal = [];
  for (const ops of [hiddenOps("proposal"), hiddenOps("proposal").slice(1)])
    proposal.push((await keeper.ok.post("/proposals", { ops })).id);
  proposal.push(
    (await keeper.ok.post("/proposals", { ops: [write("vault/a", secret("proposal"))], reason })).id,
  );
  const body = secret("message");
  const message = await keeper.ok.post("/messages", { to: ["lead"], type: "note", body, reason: body });
  await lead.ok.post("/grants", {
    agent: "member",
    pattern: "coordinator/**",
    access: "read",
    ttlSeconds: 3600,
  });
  // Whatever rested on it goes stale, and says why.
  await keeper.ok.put(`/fields/vault/${markOf("path")}`, { value: 2, reason });
  return { proposal, message: [message.id], receipt: [receipt] };
}

/** A new effect that only the keeper and the lead may know of. */
export const hiddenEffect = (name) => ({
  id: `vault/${markOf("effectId")}-${name}`,
  title: secret("effectRequest"),
  request: secret("effectRequest"),
});

export const effectUrl = (id, verb) => `/effects/${encodeURIComponent(id)}/${verb}`;

/** Begins an effect, and sends each report on it. */
async function perform(caller, effect, ...reports) {
  const { token } = await caller.ok.post("/effects", effect);
  for (const report of reports) await caller.ok.post(effectUrl(effect.id, "finish"), { token, ...report });
}

/** The task is ready again, and its next claim could tell of a hidden effect that it began and waited for. */
export async function waitForHiddenEffect(keeper, task) {
  const { token } = (await keeper.ok.post(`/tasks/${task}/claim`, {})).lease;
  const effect = hiddenEffect(task);
  const outcome = { status: "succeeded", result: secret("effectResult") };
  await perform(keeper.with({ "stateboard-lease": token }), effect, outcome);
  await keeper.ok.post(`/tasks/${task}/release`, { token, waitFor: [{ effect: effect.id }] });
}

async function plantEffects(lead, keeper) {
  const succeeded = { status: "succeeded", result: secret("effectResult"), cost: { tokens: 7 } };
  const failed = { status: "failed", error: secret("effectError") };
  await lead.ok.post("/tasks", { id: "parked", resources: ["src/**"] });
  await waitForHiddenEffect(keeper, "parked");
  const { token } = (await keeper.ok.post("/tasks/parked/claim", {})).lease;
  const holder = keeper.with({ "stateboard-lease": token });
  const { receipt } = await keeper.ok.post("/context", { maxTokens: 4000, task: "parked" });
  await perform(holder, { id: "public", reads: await versionOfHiddenPath(keeper) }, { status: "succeeded" });
  await perform(holder, { id: "vault/paid" }, succeeded);
  await perform(holder, hiddenEffect("contested"), failed, succeeded);
  await perform(holder, { ...hiddenEffect(), id: "sealed/doubtful" });
  await perform(holder, hiddenEffect("unknown"));
  await holder.ok.post("/commits", { ops: [write("open/paid", 1)], receipt });
  await keeper.ok.post("/tasks/parked/release", { token, waitFor: [{ effect: hiddenEffect("unknown").id }] });

  const resolved = hiddenEffect("resolved");
  await perform(keeper, resolved, { status: "unknown" });
  await lead.ok.post(effectUrl(resolved.id, "resolve"), { status: "failed", reason: secret("effectError") });
  // It is refused, and the refusal names the effect.
  await keeper.post("/effects", hiddenEffect("unknown"));

  const carried = (name) => ({ id: hiddenEffect(name).id, request: secret("carriedRequest") });
  for (const id of ["pay", "paying"])
    await keeper.ok.post("/approvals", { id, title: "Pay", approvers: ["lead"], effect: carried(id) });
  await lead.ok.post("/approvals/pay/decision", { decision: "approve" });
  await perform(keeper, { ...carried("pay"), approval: "pay", timeoutSeconds: 86_400 });
}

async function versionOfHiddenPath(keeper) {
  const path = `vault/${markOf("path")}`;
  return { [path]: (await keeper.ok.get(`/fields/${path}`)).version };
}

async function plantQuestions(lead, keeper) {
  const asked = { to: ["*"], title: secret("question"), choices: [secret("question"), "No"] };
  for (const id of ["region", "pending"]) await keeper.ok.post("/questions", { id, ...asked });
  await lead.ok.post("/questions/region/answer", { value: secret("question") });
}

async function plantTemplates({ admin, foreigner }) {
  const rule = { read: KEEPER, write: KEEPER };
  for (const version of [rule, { read: ["*"] }, { ...rule, schema: { additionalProperties: false } }])
    await admin.ok.put("/v1/templates/vault", { spec: { fields: { "vault/*": version } } });
  for (const name of ["abroad", markOf("project")])
    await foreigner.ok.put(`/v1/templates/${name}`, { spec: { goal: secret("project") } });
}

async function plantElsewhere(root, { admin, keeper, foreigner }) {
  for (const [caller, place, id] of [
    [root.as("stranger"), "workflow", "other"],
    [foreigner, "project", "other"],
  ]) {
    const text = secret(place);
    await caller.ok.post("/v1/workflows", {
      id,
      goal: text,
      labels: ["secret", markOf(place)],
      agents: place === "project" ? undefined : { stranger: {} },
      ops: [
        write("shared/a", text),
        { op: "task.create", id: "done", title: text },
        { op: "approval.request", id: "publish", title: text, approvers: ["*"] },
        { op: "message.send", to: ["*"], type: "note", body: text },
        { op: "question.ask", id: "pending", to: ["*"], title: text },
        { op: "effect.begin", id: "public", title: text, request: text },
        { op: "budget.spend", name: markOf(place), amount: 1, incurred: true },
      ],
    });
  }
  await admin.ok.put("/v1/quotas/search", { limit: 100_000, windowSeconds: 60 });
  await foreigner.ok.put(`/v1/quotas/${markOf("project")}`, { limit: 1, windowSeconds: 60 });
  await foreigner.ok.post("/v1/tokens", { agent: markOf("project") });
  const ids = [];
  for (const [caller, scope, text] of [
    [keeper, "project", "No secret: the tides follow the moon"],
    [keeper, "agent:keeper", secret("agentMemory")],
    [admin, "user:42", secret("userMemory")],
    [foreigner, "project", secret("project")],
  ])
    ids.push((await caller.ok.post("/v1/memories", { scope, text, data: { text } })).id);
  return ids;
}
