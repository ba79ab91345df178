/** A workflow with the given tasks, and short ways to work on them. */
export async function withTasks(board, tasks, spec = {}) {
  const lead = await board.workflow({ ...spec, ops: [...(spec.ops ?? []), ...creating(tasks)] });
  const task = (id, agent = "lead") => lead.as(agent).ok.get(`/tasks/${id}`);
  const claim = async (id, agent = "worker", body = {}) => {
    const worker = lead.as(agent);
    const reply = await worker.ok.post(`/tasks/${id}/claim`, body);
    const { token } = reply.lease;
    const send = (verb, members) => worker.post(`/tasks/${id}/${verb}`, { token, ...members });
    return { ...reply, token, send, fenced: worker.with({ "stateboard-lease": token }) };
  };
  const ending = (verb, defaults) => async (id, members) => {
    const { token } = await claim(id);
    return lead.as("worker").ok.post(`/tasks/${id}/${verb}`, { token, ...defaults, ...members });
  };
  return {
    lead,
    task,
    claim,
    complete: ending("complete"),
    release: ending("release"),
    fail: ending("fail", { error: { message: "broke" } }),
    write: (path, value) => lead.ok.post(`/fields/${path}`, { value }),
    statuses: async () =>
      Object.fromEntries((await lead.all("/tasks")).map(({ id, status }) => [id, status])),
  };
}

export function creating(tasks) {
  return tasks.map((task) => ({ op: "task.create", ...task }));
}

export function inSeconds(board, seconds) {
  return new Date(board.now + seconds * 1000).toISOString();
}
