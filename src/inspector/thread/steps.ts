import { sha256 } from "@noble/hashes/sha2.js";
import type { Schemas } from "../../client/index.js";

const UPDATE_PATH = /^(?:subgraphs\/(?<outer>.+)\/)?channels\/(?<channel>[^/]+)\/(?<node>[^/]+)$/;

const nameOf = (node: string): string => (node === "__start__" ? "input" : node);

/** What a field under `channels/` stands for. A node in a subgraph is named after the nodes around it. */
export function updateAt(path = ""): { channel: string; node: string } | undefined {
  const { outer, channel, node } = UPDATE_PATH.exec(path)?.groups ?? {};
  if (!channel || !node) return undefined;
  return { channel, node: [...(outer?.split("/") ?? []), nameOf(node)].join(" › ") };
}

/** Not `crypto.subtle`, which a page on plain HTTP lacks. */
function digest(value: unknown): string {
  const base64 = btoa(String.fromCharCode(...sha256(new TextEncoder().encode(JSON.stringify(value)))));
  return base64.slice(0, 27).replaceAll("+", "-").replaceAll("/", "_");
}

/** The id of each checkpoint that these commits stored, by the name of its folder under `writes/`. */
function checkpointIds(commits: readonly Schemas["AuditEntry"][]): Map<string | undefined, string> {
  const stored = commits.flatMap(({ ops = [] }) =>
    ops.filter(({ path }) => path?.startsWith("checkpoints/")),
  );
  return new Map(
    stored.flatMap(({ value }) => {
      const { namespace, id } = (value ?? {}) as { namespace?: string; id?: string };
      return typeof id === "string" ? [[digest([namespace, id]), id] as const] : [];
    }),
  );
}

/** The runs of nodes among commits, both newest first. */
export function stepsOf(commits: readonly Schemas["AuditEntry"][]) {
  const ids = checkpointIds(commits);
  const steps = commits.flatMap(({ seq, at, reason, ops = [] }) => {
    const updates = ops.flatMap((operation) => {
      const update = operation.op === "write" && updateAt(operation.path);
      return update ? { ...operation, ...update } : [];
    });
    const folder = ops
      .find(({ op, path }) => op === "write" && path?.startsWith("writes/"))
      ?.path?.split("/")[1];
    const node = updates[0]?.node ?? (folder && reason && nameOf(reason));
    const asks = ops.some(({ op }) => op === "question.ask");
    return node ? { seq, at, node, updates, asks, checkpoint: ids.get(folder) ?? "" } : [];
  });
  // LangGraph saves in the background, so a later node's commit may come first. Checkpoint ids rise with time.
  const placed = steps
    .filter(({ checkpoint }) => checkpoint)
    .sort((a, b) => (a.checkpoint > b.checkpoint ? -1 : Number(a.checkpoint < b.checkpoint)));
  return steps.map((step) => (step.checkpoint ? (placed.shift() ?? step) : step));
}
