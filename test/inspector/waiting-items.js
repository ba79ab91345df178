/** `bob` loses a write of `figure` to `ann`. The values are JSON text. Gives `lead`'s caller. */
export async function withConflict(board, winner, loser, rule = {}) {
  const lead = await board.workflow({ fields: { figure: { write: ["*"], onConflict: "queue", ...rule } } });
  await lead.as("ann").ok.put("/fields/figure", `{"value": ${winner}}`);
  await lead.as("bob").put("/fields/figure", `{"value": ${loser}, "ifVersion": 0}`);
  return lead;
}

/** With a token of the requester's own, since the admin may not decide what its token asked. */
export async function requestApproval(board, { id }, request) {
  const requester = (await board.agent("lead")).in(id);
  return requester.ok.post("/approvals", { id: "send", title: "Send it", ...request });
}

export async function leaveEffectUnknown(caller, effect) {
  const { token } = await caller.ok.post("/effects", effect);
  await caller.ok.post(`/effects/${effect.id}/finish`, { token, status: "unknown" });
  return token;
}

/** The link that a webhook's receiver builds from the body. */
export function webhookLink(type, data) {
  return `#/open?${new URLSearchParams({ type, project: "default", ...data })}`;
}
