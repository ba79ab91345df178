import { describeHandoff, outlineTask } from "../../kernel/tasks/describe.js";
import { isOfferedTo } from "../../kernel/tasks/handoffs.js";
import { requireTask } from "../../kernel/tasks/lookup.js";
import { Handoff, type HandoffMeta } from "../../kernel/tasks/records.js";
import type { AttentionSource } from "../attention-source.js";

export const waitingHandoffs: AttentionSource<HandoffMeta> = {
  name: "handoff",
  kind: Handoff,
  addressees: ({ to }) => to,
  waitsFor: (access, { meta }) => isOfferedTo(access, meta),
  async describe({ key: id, meta }, reading) {
    const task = await requireTask(reading.state, id);
    const [{ title }, handoff] = await Promise.all([
      outlineTask(reading.state, task),
      describeHandoff(reading, id, task.meta),
    ]);
    return { task: id, from: meta.from, title, summary: handoff?.summary };
  },
};
