import { randomUUID } from "node:crypto";
import { type BodyOf, Stateboard, type Workflow, isStateboardError } from "../client/index.js";

export const TOKEN_SECONDS = 24 * 3600;

type Say = (...lines: string[]) => Promise<void>;
type Member = "lead" | "scout" | "analyst" | "writer" | "publisher" | "visitor";
export type Team = Record<Member, Workflow> & { say: Say; visitorToken: string };

export const line = (agent: string, text: string): string => `  ${agent.padEnd(9)} ${text}`;

/** Creates the demo's workflow, and plays the part that needs nobody's word. */
export async function startDemoTeam(admin: Stateboard, say: Say): Promise<Team> {
  const id = `demo-${randomUUID().slice(0, 6)}`;
  const mint = async (agent: Member): Promise<string> =>
    (await admin.call("POST /v1/tokens", { body: { agent, workflow: id, ttlSeconds: TOKEN_SECONDS } })).token;
  const using = (token: string): Workflow => new Stateboard({ url: admin.url, token }).workflow(id);
  // Minting comes first, so that a token which is no admin's leaves no empty workflow behind.
  const visitorToken = await mint("visitor");
  await createWorkflow(admin, id);
  const team: Team = {
    say,
    visitorToken,
    visitor: using(visitorToken),
    lead: using(await mint("lead")),
    scout: using(await mint("scout")),
    analyst: using(await mint("analyst")),
    writer: using(await mint("writer")),
    publisher: using(await mint("publisher")),
  };
  await say(
    "Five scripted agents, each with its own token, write a note on tides.",
    "No model or outside service is called, so the costs are made up.",
  );
  await plan(team);
  await conflict(team);
  await handoff(team);
  return team;
}

function createWorkflow(admin: Stateboard, id: string): Promise<Workflow> {
  const researcher = { roles: ["researcher"] };
  return admin.createWorkflow({
    id,
    goal: "Demo by scripted agents: write and publish a short note on why there are two tides a day",
    labels: ["demo", "scripted"],
    agents: {
      lead: { roles: ["coordinator"] },
      scout: researcher,
      analyst: researcher,
      writer: { roles: ["writer"] },
      publisher: {},
      visitor: { roles: ["coordinator"] },
    },
    fields: {
      outline: { write: ["lead", "role:researcher"] },
      findings: { write: ["role:researcher"], reducer: "union" },
      draft: { write: ["role:writer"] },
      published: { write: ["publisher"], reducer: "once" },
    },
    effects: { "post-note": { perform: ["publisher"], approvers: ["visitor"] } },
    budgets: { usd: { limit: 5 }, tokens: { limit: 200_000 } },
  });
}

async function plan({ say, lead }: Team): Promise<void> {
  await lead.commit(
    [
      { op: "write", path: "outline", value: ["Introduction"] },
      { op: "task.create", id: "research", title: "Find the causes of tides", assignee: ["role:researcher"] },
      {
        op: "task.create",
        id: "write",
        title: "Write the note",
        assignee: ["role:writer"],
        dependsOn: ["research"],
        inputs: ["outline", "findings"],
        resources: ["notes/tides.md"],
      },
      {
        op: "task.create",
        id: "publish",
        title: "Post it on the site",
        assignee: ["publisher"],
        dependsOn: ["write"],
        resources: ["notes/tides.md", "site/**"],
      },
    ],
    { reason: "Research first, then write, then publish" },
  );
  await say("", "The plan", line("lead", "writes an outline, and three tasks: research, write and publish"));
}

async function conflict({ say, scout, analyst }: Team): Promise<void> {
  const { value, version } = await analyst.get<string[]>("outline");
  await say("", "A conflict", line("analyst", `reads the outline at version ${version}`));
  const first = await scout.update<string[]>("outline", (outline = []) => [...outline, "The Moon"], {
    reason: "The Moon is the main cause",
  });
  await say(line("scout", `adds "The Moon" meanwhile, which makes version ${first.version}`));
  try {
    await analyst.put("outline", [...value, "The Sun"], { ifVersion: version });
  } catch (error) {
    if (!isStateboardError(error, "version_conflict")) throw error;
    await say(line("analyst", `adds "The Sun" to version ${version}, and is refused: ${error.code}`));
  }
  const merged = await analyst.update<string[]>("outline", (outline = []) => [...outline, "The Sun"], {
    reason: "Merged with scout's change",
  });
  await say(line("analyst", `reads again and merges, so nothing is lost: ${JSON.stringify(merged.value)}`));
}

async function handoff({ say, scout, analyst }: Team): Promise<void> {
  const params = { task: "research" };
  const { token } = (await scout.call("POST W/tasks/{task}/claim", { params, body: {} })).lease;
  await scout.withLease(token).append("findings", "The Moon raises a bulge on each side of the Earth");
  await scout.withLease(token).commit([
    { op: "budget.spend", name: "usd", amount: 0.42 },
    { op: "budget.spend", name: "tokens", amount: 31_000 },
  ]);
  const offer = {
    token,
    to: ["analyst"],
    summary: "The Moon is covered; the Sun is not",
    references: ["findings"],
  };
  await scout.call("POST W/tasks/{task}/handoff", { params, body: offer });
  await say(
    "",
    "A handoff",
    line("scout", "claims research, notes one finding, and offers the task to analyst"),
  );
  const { lease } = await analyst.call("POST W/tasks/{task}/handoff/accept", { params, body: {} });
  await say(line("analyst", "accepts, and gets a new lease"));
  try {
    await scout.withLease(token).append("findings", "A late thought");
  } catch (error) {
    if (!isStateboardError(error, "lease_lost")) throw error;
    await say(line("scout", `writes under its old lease, and is refused: ${error.code}`));
  }
  await act(analyst.withLease(lease.token), {
    begin: { id: "buy-tide-table", title: "Buy this year's tide table", request: { harbour: "Brest" } },
    report: { result: { order: "T-1042" }, cost: { usd: 1.5 } },
  });
  await say(line("analyst", "buys a tide table as an effect, so that no retry would buy it twice"));
  const ops = [
    { op: "write" as const, path: "findings", value: "The Sun adds to them at new and full moon" },
  ];
  await analyst.call("POST W/tasks/{task}/complete", {
    params,
    body: { token: lease.token, result: 2, ops, cost: { usd: 0.31, tokens: 22_500 } },
  });
  await say(line("analyst", "adds a finding and completes the task, in one commit"));
}

interface ScriptedEffect {
  readonly begin: BodyOf<"POST W/effects">;
  readonly report: Pick<BodyOf<"POST W/effects/{effect}/finish">, "result" | "cost">;
}

/** A real agent would call the outside service between these two. */
export async function act(agent: Workflow, { begin, report }: ScriptedEffect): Promise<void> {
  const { token = "" } = await agent.call("POST W/effects", { body: begin });
  await agent.call("POST W/effects/{effect}/finish", {
    params: { effect: begin.id },
    body: { ...report, token, status: "succeeded" },
  });
}
