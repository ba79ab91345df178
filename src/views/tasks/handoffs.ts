import { describeHandoff, outlineTask } from "../../kernel/tasks/describe.js";
import { isOfferedTo } from "../../kernel/tasks/handoffs.js";
import { requireTask } from "../../kernel/tasks/lookup.js";
import { Handoff } from "../../kernel/tasks/records.js";
import { attentionSource } from "../attention-source.js";

export const waitingHandoffs = attentionSource(Handoff, async ({ key: id, meta }, reading) => {
  if (!isOfferedTo(reading.access, meta)) return undefined;
  const task = await requireTask(reading.state, id);
  const [{ title }, handoff] = await Promise.all([
    outlineTask(reading.state, task),
    describeHandoff(reading, id, task.meta),
  ]);
  return { kind: "handoff", id, task: id, from: meta.from, title, summary: handoff?.summary };
});
