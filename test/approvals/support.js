/** Asks for the approval `a` from alice and bob, unless `more` says otherwise. */
export function ask(caller, more) {
  return caller.post("/approvals", { id: "a", title: "Ship it", approvers: ["alice", "bob"], ...more });
}

export function decide(caller, decision = "approve", more = {}) {
  return caller.post("/approvals/a/decision", { decision, ...more });
}

export async function statusIn(caller) {
  return (await caller.ok.get("/approvals/a")).status;
}

/** Each of these has a token of its own, since one token is one approver whoever it acts as. */
export async function team(board, spec) {
  const lead = await board.workflow(spec);
  const member = async (name, rights) => (await board.agent(name, rights)).in(lead.id);
  return {
    lead,
    member,
    alice: await member("alice"),
    bob: await member("bob"),
    writer: await member("writer"),
  };
}
