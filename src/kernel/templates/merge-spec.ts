import { type Json, type JsonObject, isJsonObject, jsonEqual, setMember } from "../json/index.js";
import { describePath } from "../parse-input.js";
import { type SpecSource, flattenLabels } from "../workflow/spec-schema.js";

export interface MergedSpec {
  readonly spec: SpecSource;
  /** What was edited in the workflow, by whether the edit stays. Its goal and labels always do. */
  readonly keptEdits: string[];
  readonly replacedEdits: string[];
}

/** Carries the edits that made `own` of `base` over to `next`, except where `next` changes the same rule, member or setting. */
export function mergeSpec(base: SpecSource, own: SpecSource, next: SpecSource): MergedSpec {
  const [keptEdits, replacedEdits] = [[], []] as [string[], string[]];

  function merge(path: string[], was?: Json, ours?: Json, theirs?: Json): Json | undefined {
    if (jsonEqual(was, ours) || jsonEqual(ours, theirs)) return theirs;
    const section = path[0];
    // Without `agents` everyone is a member, so an absent one is no empty one.
    const start = was ?? (section === "agents" ? undefined : {});
    const end = theirs ?? (section === "agents" ? undefined : {});
    if (path.length < 2 && isJsonObject(start) && isJsonObject(ours) && isJsonObject(end)) {
      const merged: JsonObject = {};
      for (const key of new Set([end, ours].flatMap(Object.keys))) {
        const members = [start, ours, end].map((each) => (Object.hasOwn(each, key) ? each[key] : undefined));
        const member = merge([...path, key], ...members);
        if (member !== undefined) setMember(merged, key, member);
      }
      return merged;
    }
    if (section === "goal" || (section === "labels" && path.length === 2)) return ours;
    if (section === "labels") {
      const [had, has] = [flattenLabels(base.labels), flattenLabels(own.labels)];
      const all = new Set([...flattenLabels(next.labels), ...has.filter((label) => !had.includes(label))]);
      return [...all].filter((label) => has.includes(label) || !had.includes(label));
    }
    const stays = jsonEqual(was, theirs);
    (stays ? keptEdits : replacedEdits).push(describePath(path).slice(1));
    return stays ? ours : theirs;
  }

  const spec = merge([], base, own, next) as SpecSource;
  return { spec, keptEdits, replacedEdits };
}
