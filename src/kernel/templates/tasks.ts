import type { Draft } from "../commit/draft.js";
import { FieldCopy } from "../fields/records.js";
import { Refusal, quote } from "../refusal.js";
import { joinKey, splitKey } from "../state/records.js";
import { collect } from "../state/snapshot.js";
import { signatureOf } from "../tasks/condition-index.js";
import { metaOf } from "../tasks/lookup.js";
import { type Condition, TaskGate, TaskOutput, TaskPins, TaskPlan } from "../tasks/records.js";
import { refresh } from "../tasks/transitions.js";
import { decodeValue } from "../values.js";
import type { Misfits } from "./misfits.js";
import type { References } from "./references.js";
import { requireRuleAt } from "./values.js";

/** Lets tasks follow the fields that they name. Gives the running ones whose holders were given a value that has changed. */
export async function migrateTasks(
  draft: Draft,
  references: References,
  misfits: Misfits,
): Promise<string[]> {
  const { state } = draft;
  const isChanged = (reference: string): boolean => references.changeOf(reference) !== undefined;
  const renamed = (paths: readonly string[]): string[] => [
    ...new Set(paths.map((path) => references.pathOf(path))),
  ];

  for await (const { key, meta, value } of state.scan(TaskPlan)) {
    if (meta.inputs.some((path) => references.pathOf(path) !== path))
      await draft.put(TaskPlan, key, { meta: { ...meta, inputs: renamed(meta.inputs) }, value });
  }

  const stale: string[] = [];
  for await (const { key, meta } of state.scan(TaskPins)) {
    const migrated = new Map(meta.migrated);
    if (!meta.pins.some(([path]) => isChanged(migrated.get(path) ?? path))) continue;
    // A holder works on the old shape, so its pins stay behind and make the task stale. Finished work is as good as it was.
    const isRunning = (await metaOf(draft, key)).status === "running";
    const staysBehind = ([path]: readonly [string, number]): boolean =>
      isRunning && references.rewritten.has(path);
    if (meta.pins.some(staysBehind)) stale.push(key);
    const pins = meta.pins.map((pin) => (staysBehind(pin) ? pin : references.cite(pin)));
    for (const [path] of meta.pins.filter((pin) => staysBehind(pin) || migrated.has(pin[0]))) {
      const at = migrated.get(path);
      const change = at === null ? undefined : references.changeOf(at ?? path);
      if (change) migrated.set(path, change.to ?? null);
    }
    const moved = meta.moved && renamed(meta.moved);
    await draft.put(TaskPins, key, {
      meta: { ...meta, pins, moved, ...(migrated.size > 0 && { migrated: [...migrated] }) },
    });
  }

  const outputs = (await collect(state.scan(TaskOutput))).filter(({ key }) =>
    isChanged(splitKey(key)[1] ?? ""),
  );
  for (const { key } of outputs) await draft.remove(TaskOutput, key);
  for (const { key, meta } of outputs) {
    const [task = "", path = ""] = splitKey(key);
    const [to, version] = references.cite([path, meta.to]);
    await draft.put(TaskOutput, joinKey(task, to), { meta: { ...meta, to: Math.max(version, meta.to) } });
  }

  for await (const { key, meta } of state.scan(TaskGate)) {
    if (!meta.when.some(({ path }) => isChanged(path))) continue;
    const when: Condition[] = [];
    for (const condition of meta.when) {
      const migrating = migrateCondition(draft, references, key, condition);
      // A finished task waits for nothing, so it holds no migration up.
      const migrated = meta.watching
        ? misfits.catching(condition.path, migrating)
        : migrating.catch(unlessRefused);
      when.push((await migrated) ?? condition);
    }
    await draft.put(TaskGate, key, { meta: { ...meta, when } });
    await refresh(draft, key);
  }
  return stale;
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

async function migrateCondition(
  draft: Draft,
  references: References,
  task: string,
  condition: Condition,
): Promise<Condition> {
  if (!references.changeOf(condition.path)) return condition;
  const path = references.pathOf(condition.path);
  try {
    if (condition.exists !== false) requireRuleAt(draft, path);
    const copy = condition.copy && (await references.migrateCopy(condition.copy));
    const equals =
      copy === undefined ? undefined : decodeValue((await draft.state.get(FieldCopy, copy))?.value);
    const moved = { ...condition, path, copy };
    return { ...moved, signature: await signatureOf(draft, moved, equals) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `The task ${quote(task)} waits for it. ${error.detail}`);
  }
}
