let count = 0;

export const write = (path, value) => ({ op: "write", path, value });
export const open = (rule = {}) => ({ write: ["*"], ...rule });
export const rename = (from, path) => [{ op: "move", from, path }];

/** Starts a run on version 1 of a new template, and then adds each later `{ spec, migration }`. Gives `lead`'s caller in it. */
export async function runOn(board, spec, later, creation = {}) {
  const template = `t${++count}`;
  await board.admin.ok.put(`/v1/templates/${template}`, { spec });
  const lead = await board.workflow({ template, ...creation });
  for (const version of later) await board.admin.ok.put(`/v1/templates/${template}`, version);
  return Object.assign(lead, { template });
}

export async function fieldsOf(caller, query = "") {
  return (await caller.ok.get(`/state${query}`)).fields;
}
