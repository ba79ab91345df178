import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Schemas, Workflow } from "../../client/index.js";

export type Kind = Schemas["AttentionItem"]["kind"];

export interface ItemName {
  readonly workflow: string;
  readonly kind: Kind;
  readonly id: string;
}

export type Item =
  | { readonly kind: "approval"; readonly record: Schemas["Approval"] }
  | { readonly kind: "proposal"; readonly record: Schemas["Proposal"] }
  | { readonly kind: "question"; readonly record: Schemas["Question"] }
  | { readonly kind: "effect"; readonly record: Schemas["Effect"] }
  | { readonly kind: "handoff"; readonly record: Schemas["Task"] };

export const KIND_LABELS: Readonly<Record<Kind, string>> = {
  approval: "Approval",
  question: "Question",
  effect: "Effect",
  proposal: "Proposal",
  handoff: "Handoff",
};

export function isKind(text = ""): boolean {
  return Object.hasOwn(KIND_LABELS, text);
}

export function keyOf({ workflow, kind, id }: ItemName): string {
  return JSON.stringify([workflow, kind, id]);
}

export async function loadItem(api: Workflow, { kind, id }: ItemName): Promise<Item> {
  switch (kind) {
    case "approval": {
      const parts = { params: { approval: id }, query: { current: true } };
      return { kind, record: await api.call("GET W/approvals/{approval}", parts) };
    }
    case "proposal":
      return { kind, record: await api.call("GET W/proposals/{proposal}", { params: { proposal: id } }) };
    case "question":
      return { kind, record: await api.call("GET W/questions/{question}", { params: { question: id } }) };
    case "effect":
      return { kind, record: await api.call("GET W/effects/{effect}", { params: { effect: id } }) };
    case "handoff":
      return { kind, record: await api.call("GET W/tasks/{task}", { params: { task: id } }) };
  }
}

export function isWaiting({ kind, record }: Item): boolean {
  if (kind === "effect")
    return record.status === "unknown" || (record.contested === true && record.status !== "running");
  return (kind === "handoff" ? record.handoff : record)?.status === "pending";
}

/** The fields whose present value bears on the decision. What is fed to a reducer fits whatever the field holds. */
export function comparedFields({ kind, record }: Item): Schemas["Proposal"]["current"] {
  if (kind !== "approval" && kind !== "proposal") return {};
  const isCompared = (path: string, reducer: string | undefined): boolean =>
    record.ops.some((operation) => operation.path === path && (!reducer || operation.op !== "write"));
  return Object.fromEntries(
    Object.entries(record.current ?? {}).filter(([path, { reducer }]) => isCompared(path, reducer)),
  );
}

export function comparedVersions(item: Item): Record<string, number> {
  return Object.fromEntries(
    Object.entries(comparedFields(item)).map(([path, { version }]) => [path, version]),
  );
}

/** Changes when a decision on the item would be about something else. Each decision sends these as preconditions. */
export function versionOf(item: Item): string {
  const { kind, record } = item;
  switch (kind) {
    case "approval":
      return JSON.stringify([record.createdAt, comparedVersions(item)]);
    case "proposal":
      return JSON.stringify(record.moved ?? {});
    case "question":
      return record.createdAt;
    case "effect":
      return record.updatedAt;
    case "handoff":
      return record.handoff?.offeredAt ?? "";
  }
}

/** The item on screen. */
export interface Opened {
  /** It acts as the agent being viewed as, if any. */
  readonly api: Workflow;
  /** What is shown, and decided. It stays as the viewer read it while `latest` waits and differs. */
  readonly shown: Item;
  readonly latest: Item;
  /** Whether the viewer may decide it. */
  readonly mine: boolean;
  /** Shows `latest`. */
  readonly review: () => void;
}

export const OpenedContext = createContext<Opened | undefined>(undefined);

export function useOpened(): Opened {
  const opened = useContext(OpenedContext);
  if (!opened) throw new Error("This belongs in an item of the inbox");
  return opened;
}
