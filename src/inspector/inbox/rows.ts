import type { Schemas } from "../../client/index.js";
import { type Item, type ItemName, KIND_LABELS, isWaiting } from "./item.js";

/** An item as the list names it, and as its card is headed. */
export interface Row extends ItemName {
  readonly label: string;
  readonly title: string;
  readonly from: string;
  readonly since: string;
  /** Absent while it waits. */
  readonly outcome?: string | undefined;
  readonly mine?: boolean;
}

function titleOfPaths(paths: readonly (string | undefined)[]): string {
  return [...new Set(paths)].filter(Boolean).join(", ") || "Access for a time";
}

export function rowOfWaiting(item: Schemas["AttentionItem"]): Row {
  const { workflow, kind, id, from, since, title = id, paths, conflict, forYou } = item;
  return {
    ...{ workflow, kind, id, from, since, mine: forYou !== false },
    label: conflict ? "Conflict" : KIND_LABELS[kind],
    title: kind === "proposal" ? titleOfPaths(paths as string[]) : title,
  };
}

export function rowOf(workflow: string, item: Item): Row {
  const { kind, record } = item;
  const status = (kind === "handoff" ? record.handoff : record)?.status;
  const common = {
    ...{ workflow, kind, id: record.id, label: KIND_LABELS[kind] },
    title: ("title" in record ? record.title : undefined) ?? record.id,
    outcome: isWaiting(item) ? undefined : status,
  };
  switch (kind) {
    case "approval":
      return { ...common, from: record.requester, since: record.createdAt };
    case "question":
      return { ...common, from: record.askedBy, since: record.createdAt };
    case "effect":
      return { ...common, from: record.agent, since: record.startedAt };
    case "handoff":
      return { ...common, from: record.handoff?.from ?? "", since: record.handoff?.offeredAt ?? "" };
    case "proposal": {
      const title = titleOfPaths(record.ops.map(({ path }) => path));
      return {
        ...common,
        label: record.lost ? "Conflict" : common.label,
        title,
        from: record.agent,
        since: record.at,
      };
    }
  }
}
