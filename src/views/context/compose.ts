import { Field } from "../../kernel/fields/records.js";
import { Address } from "../../kernel/messages/records.js";
import { Refusal } from "../../kernel/refusal.js";
import { ONLY, type RecordKind } from "../../kernel/state/records.js";
import { requireTask } from "../../kernel/tasks/lookup.js";
import { Handoff, Task, TaskPins, TaskPlan } from "../../kernel/tasks/records.js";
import { decodeValue } from "../../kernel/values.js";
import { Spec } from "../../kernel/workflow/records.js";
import { selectorsOf } from "../../kernel/workflow/selectors.js";
import { type Entry, oneLine, sectionTitles, word } from "./entry.js";
import { Layout } from "./layout.js";
import type { ListInView } from "./lists.js";
import { effectEntries, questionEntries } from "./outside-entries.js";
import type { Subject } from "./request.js";
import { StatePlacer } from "./state-entries.js";
import { failedAttempts, handoffEntries, offerInputs, taskLine, taskTexts } from "./task-entries.js";
import { offerMessages, pendingProposals, relevantMemories } from "./team-entries.js";
import type { CountTokens } from "./tokenizer.js";

/** Memories get this part of what is left before other state is placed, and any room after it. */
const MEMORY_SHARE = 1 / 5;

/** A view of whole entries, which `fit: "passages"` goes on to change. */
export interface DraftView {
  readonly layout: Layout;
  readonly lists: readonly ListInView[];
  /** The task's title. */
  readonly task: string | undefined;
}

export type Composed = ReturnType<Layout["finish"]> & { readonly lists: readonly ListInView[] };

export function finish({ layout, lists }: DraftView): Composed {
  const placed = new Set([...layout.placed].map(({ entries }) => entries[0]));
  const inPart = lists.filter(({ source, leftOut }) => leftOut > 0 && placed.has(source.heading));
  return {
    ...layout.finish(inPart.map(({ source, leftOut }) => ({ ...source.heading, itemsLeftOut: leftOut }))),
    lists,
  };
}

/** Fills the budget in order of need. */
export async function compose(subject: Subject, count: CountTokens): Promise<DraftView> {
  const { state, access, request } = subject;
  const since = request.since ?? 0;
  if (since > state.seq)
    throw new Refusal(
      "invalid_request",
      `body.since: is ${since}, but the workflow is only at ${state.seq}.`,
    );
  await readAhead(subject);
  const task = request.task === undefined ? undefined : await requireTask(state, request.task);
  const headings = { ...sectionTitles, ...(task?.meta.holder === access.agent && { task: "Your task" }) };
  const layout = new Layout(count, request, titleOf(subject), headings);
  const placer = new StatePlacer(subject, layout);
  const offerChanged = (entries: AsyncIterable<Entry>) =>
    layout.offerEach(entries, async (entry) => entry.version <= since || layout.offer(entry));

  const essentials = [await goalLine(subject), task && (await taskLine(subject, task))].filter(
    (entry) => entry !== undefined,
  );
  await layout.begin(essentials.filter(({ version }) => version > since));
  if (task) await offerChanged(taskTexts(subject, task));
  // Before the inputs, which can fill the view: without these an agent would act or ask again.
  await offerChanged(effectEntries(subject));
  await offerChanged(questionEntries(subject));
  if (task) {
    await offerInputs(subject, task, layout, placer);
    await offerChanged(handoffEntries(subject, task));
  }
  await offerMessages(subject, layout);
  const decisions = (await access.canRead("decisions")) ? await state.get(Field, "decisions") : undefined;
  if (decisions && decisions.version > since) await placer.offerField("decisions", decisions);
  if (task) await offerChanged(failedAttempts(subject, task));

  const topic = essentials
    .toReversed()
    .map(({ value }) => decodeValue(value))
    .filter((text) => typeof text === "string");
  const memories = await relevantMemories(subject, topic.join(" "));
  const floor = layout.remaining * (1 - MEMORY_SHARE);
  while (memories[0] && (await layout.add([memories[0]], Math.floor(layout.remaining - floor))))
    memories.shift();
  await placer.offerOtherFields();
  await placer.offerOtherArtifacts();
  await offerChanged(pendingProposals(subject));
  await layout.offerAll(memories);
  await placer.finishLists();
  return { layout, lists: placer.lists, task: task && topic[0] };
}

/** Loads in one query the small records that the sections would ask for one after another. */
function readAhead({ state, access, request: { task } }: Subject): Promise<unknown> {
  const ofTask: RecordKind[] = [Task, TaskPlan, TaskPins, Handoff];
  return Promise.all([
    ...(task === undefined ? [] : ofTask.map((kind) => state.get(kind, task))),
    ...selectorsOf(access).map((selector) => state.get(Address, selector)),
    state.get(Field, "decisions"),
  ]);
}

function titleOf({ head, access, request: { since } }: Subject): string {
  const scope = since === undefined ? "" : `, changes after v${since}`;
  return oneLine(
    `# Workflow ${word(head.id)} as seen by ${word(access.agent)}${scope}. Values are JSON data.`,
  );
}

async function goalLine({ state, access }: Subject): Promise<Entry | undefined> {
  const { goal } = access.spec.source;
  const spec = goal === undefined ? undefined : await state.get(Spec, ONLY);
  if (!spec) return undefined;
  const { version, agent: updatedBy } = spec;
  return { section: "goal", kind: "goal", name: "goal", version, updatedBy, value: JSON.stringify(goal) };
}
