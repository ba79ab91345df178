import type { Schemas } from "../../client/index.js";
import { summarize } from "../audit/summary.js";
import { counted, shortened, words } from "../ui/format.js";

export const markKinds = ["write", "task", "decision", "conflict", "refusal", "other"] as const;

/** No agent's name is empty, so this lane cannot collide with one. */
export const HIDDEN_LANE = "";

/** What the timeline keeps of a commit or refusal: no values. */
export interface Mark {
  readonly id: string;
  readonly seq: number;
  readonly lane: string;
  readonly kind: (typeof markKinds)[number] | "hidden";
  readonly label: string;
  readonly selection: { commit?: number; refusal?: number };
}

const CONFLICT_CODES = ["version_conflict", "version_required", "stale_read", "stale_inputs"];

function kindOf(ops: readonly Schemas["AuditOperation"][]): Mark["kind"] {
  const has = (pattern: RegExp): boolean => ops.some(({ op, automatic }) => !automatic && pattern.test(op));
  if (ops.some(({ lost }) => lost)) return "conflict";
  if (has(/^(approval\.(request|decide)|proposal\.|question\.|effect\.resolve)/)) return "decision";
  if (has(/^task\./)) return "task";
  return ops.some(({ path }) => path) ? "write" : "other";
}

export function commitMark({ seq, agent, actedBy, ops, reason }: Schemas["AuditEntry"]): Mark {
  const mark = { id: `commit ${seq}`, seq, selection: { commit: seq } };
  if (!ops || !agent)
    return { ...mark, lane: HIDDEN_LANE, kind: "hidden", label: `#${seq}: hidden from you` };
  const kind = kindOf(ops);
  const what = `${kind === "conflict" ? "conflict, " : ""}${summarize(ops)}${reason ? ` — ${reason}` : ""}`;
  const acted = actedBy ? ` (${actedBy} as ${agent})` : "";
  return { ...mark, lane: agent, kind, label: shortened(`#${seq} ${agent}: ${what}`, 200) + acted };
}

/** One mark for all that an agent was refused between two commits. A queued write has its commit's mark already. */
export function refusalMarks(refusals: readonly Schemas["Refusal"][]): Mark[] {
  const groups = new Map<string, Schemas["Refusal"][]>();
  for (const refusal of refusals.filter(({ code }) => code !== "queued")) {
    const id = `refusal ${refusal.seq} ${refusal.agent}`;
    groups.set(id, [...(groups.get(id) ?? []), refusal]);
  }
  return [...groups].flatMap(([id, [first, ...others]]) => {
    if (!first) return [];
    const { seq, agent, code, path } = first;
    const kind = [first, ...others].every((refusal) => CONFLICT_CODES.includes(refusal.code))
      ? "conflict"
      : "refusal";
    const more = others.length > 0 ? `and ${counted(others.length, "other")}` : "";
    const label = `Refused after #${seq}, ${agent}: ${words(code)} ${path ?? ""} ${more}`.trim();
    return { id, seq, lane: agent, kind, label, selection: { refusal: seq } };
  });
}
