import type { Workflow } from "../client/index.js";
import { TOKEN_SECONDS, type Team, act, line } from "./demo-team.js";

const OPENINGS: Readonly<Record<string, string>> = {
  Children: "Why does the sea come and go twice a day?",
  Sailors: "Expect high water about every 12 hours and 25 minutes.",
  Physicists: "The semidiurnal tide follows from the gradient of gravity.",
};

/** Tells the visitor that it is their turn, or takes it for them with `standIn`. */
export type Turn = (request: string, standIn: () => Promise<unknown>) => Promise<unknown>;

type Visit = Team & { readonly turn: Turn };

/** The part of the demo that waits for an answer and then for an approval. */
export async function finishDemo(visit: Visit): Promise<void> {
  const isPosted = await publish(visit, await write(visit));
  const reason = isPosted ? "The note is published" : "The note was not approved, so it stays a draft";
  await visit.lead.call("POST W/status", { body: { status: "completed", reason } });
  await visit.say(line("lead", "closes the workflow"));
}

async function write(visit: Visit): Promise<{ text: string; version: number }> {
  const { say, turn, visitor } = visit;
  const { agent: writer, complete } = await hold(visit.writer, "write");
  const choices = Object.keys(OPENINGS);
  await writer.call("POST W/questions", {
    body: { id: "readers", to: ["visitor"], title: "Who is the note for?", choices },
  });
  await say("", "A question", line("writer", "locks notes/tides.md, and asks who the note is for"));
  await turn("Answer the writer's question", () => visitor.answer("readers", "Sailors"));
  const { value = "Sailors" } = await decided(visit, () =>
    writer.call("GET W/questions/{question}", { params: { question: "readers" } }),
  );
  await say(line("visitor", `answers: ${JSON.stringify(value)}`));

  const { receipt, tokens } = await writer.context({ task: "write", maxTokens: 1000 });
  const findings = (await writer.get<string[]>("findings")).value;
  const text = `${OPENINGS[value as string] ?? ""} ${findings.join(". ")}.`;
  const { version } = await writer.put("draft", text, { receipt, reason: "Both findings agree" });
  await complete({ usd: 0.64, tokens: 41_000 });
  await say(line("writer", `gets a context of ${tokens} tokens, and drafts in commit ${version}`));
  return { text, version };
}

async function publish(visit: Visit, draft: { text: string; version: number }): Promise<boolean> {
  const { say, turn, visitor } = visit;
  const { agent: publisher, complete } = await hold(visit.publisher, "publish");
  const effect = { id: "post-note", request: { page: "/notes/tides", text: draft.text } };
  const title = "Post the note on the site";
  await publisher.call("POST W/approvals", {
    body: { id: "publish", title, approvers: ["visitor"], reads: { draft: draft.version }, effect },
  });
  await say("", "An approval", line("publisher", `asks whether it may post version ${draft.version}`));
  await turn("Approve or reject the posting", () => visitor.decide("publish", { decision: "approve" }));
  const { status } = await decided(visit, () =>
    publisher.call("GET W/approvals/{approval}", { params: { approval: "publish" } }),
  );
  await say(line("visitor", `decides: ${status}`));

  const isApproved = status === "approved";
  if (isApproved) {
    const report = { result: { page: effect.request.page }, cost: { usd: 0.05 } };
    await act(publisher, { begin: { ...effect, title, approval: "publish" }, report });
    await publisher.put("published", draft.text);
  }
  await complete({ usd: 0.08, tokens: 5200 });
  await say(line("publisher", isApproved ? "posts exactly what was approved" : "posts nothing"));
  return isApproved;
}

/** The lease lasts as long as the tokens, since a visitor may take their time. */
async function hold(agent: Workflow, task: string) {
  const { token } = (await agent.claim(task, { leaseSeconds: TOKEN_SECONDS })).lease;
  const complete = (cost: Record<string, number>) =>
    agent.call("POST W/tasks/{task}/complete", { params: { task }, body: { token, cost } });
  return { agent: agent.withLease(token), complete };
}

/** Reads after each commit, until it is no longer pending and the visitor has not paused the run. */
async function decided<Asked extends { status: string }>(
  { lead }: Visit,
  read: () => Promise<Asked>,
): Promise<Asked> {
  for (;;) {
    const { seq, status } = await lead.call("GET W");
    const asked = await read();
    if (asked.status !== "pending" && status !== "paused") return asked;
    await lead.call("GET W/audit", { query: { after: seq, limit: 1, waitSeconds: 30 } });
  }
}
