import { randomUUID } from "node:crypto";
import { Stateboard, type Workflow, isStateboardError } from "../client/index.js";

const TOKEN_SECONDS = 24 * 3600;

type Say = (...lines: string[]) => Promise<void>;
type Team = Record<"lead" | "scout" | "analyst" | "writer" | "editor", Workflow> & { say: Say };

const line = (agent: string, text: string): string => `  ${agent.padEnd(8)} ${text}`;

export async function runDemoTeam(
  admin: Stateboard,
  say: Say,
): Promise<{ workflow: string; leadToken: string }> {
  const id = `demo-${randomUUID().slice(0, 6)}`;
  const join = async (agent: string) => {
    const body = { agent, workflow: id, ttlSeconds: TOKEN_SECONDS };
    const { token } = await admin.call("POST /v1/tokens", { body });
    return { token, workflow: new Stateboard({ url: admin.url, token }).workflow(id) };
  };
  // Minting comes first, so that a token which is no admin's leaves no empty workflow behind.
  const lead = await join("lead");
  await createWorkflow(admin, id);
  const team: Team = {
    say,
    lead: lead.workflow,
    scout: (await join("scout")).workflow,
    analyst: (await join("analyst")).workflow,
    writer: (await join("writer")).workflow,
    editor: (await join("editor")).workflow,
  };
  await say("Five scripted agents, each with its own token, write a note on tides. No model is called.");
  await plan(team);
  await conflict(team);
  await handoff(team);
  await approval(team);
  return { workflow: id, leadToken: lead.token };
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
      editor: { roles: ["editor"] },
    },
    fields: {
      outline: { write: ["lead", "role:researcher"] },
      findings: { write: ["role:researcher"], reducer: "union" },
      draft: { write: ["role:writer"] },
      published: { write: ["role:writer"], reducer: "once" },
    },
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
      },
    ],
    { reason: "Research first, then write" },
  );
  await say("", "The plan", line("lead", "writes an outline, and two tasks: research, then write"));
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
  const ops = [
    { op: "write" as const, path: "findings", value: "The Sun adds to them at new and full moon" },
  ];
  await analyst.call("POST W/tasks/{task}/complete", {
    params,
    body: { token: lease.token, result: 2, ops },
  });
  await say(line("analyst", "adds a finding and completes the task, in one commit"));
}

async function approval({ say, lead, writer, editor }: Team): Promise<void> {
  const params = { task: "write" };
  const { token } = (await writer.call("POST W/tasks/{task}/claim", { params, body: {} })).lease;
  const { receipt, tokens } = await writer.context({ task: "write", maxTokens: 1000 });
  const text = `${(await writer.get<string[]>("findings")).value.join(". ")}.`;
  const draft = await writer.withLease(token).put("draft", text, { receipt, reason: "Both findings agree" });
  await say(
    "",
    "An approval",
    line("writer", `gets a context of ${tokens} tokens, and drafts in commit ${draft.seq}`),
  );
  await writer.call("POST W/approvals", {
    body: {
      id: "publish",
      title: "Publish the note",
      approvers: ["role:editor"],
      reads: { draft: draft.version },
      ops: [{ op: "write", path: "published", value: text }],
    },
  });
  await say(line("writer", `asks an editor to approve publishing version ${draft.version}`));
  const { status } = await editor.call("POST W/approvals/{approval}/decision", {
    params: { approval: "publish" },
    body: { decision: "approve", reason: "It matches the findings" },
  });
  await say(line("editor", `decides: ${status}, which publishes the note`));
  await writer.call("POST W/tasks/{task}/complete", { params, body: { token } });
  await lead.call("POST W/status", { body: { status: "completed" } });
  await say(line("lead", "closes the workflow"));
}
