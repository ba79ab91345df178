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
    ops: [[write("open/b", 1)], ...paths.map((path) => [write(path, {})])],
    artifacts: ["report", "vault/file"],
    budgets: ["usd"],
    quotas: ["search"],
    task: ["done", "running", "gated"],
    approval: ["publish"],
    checkpoint: ["start"],
    scope: ["project", "agent:keeper", "user:42"],
    label: ["secret"],
    query: ["secret"],
    search: ["secret"],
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
  const { receipt } = await keeper.ok.post("/context", { maxTokens: 4000, task: "done", include: ["**"] });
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
