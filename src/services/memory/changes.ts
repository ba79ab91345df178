import { requireWritable } from "../../kernel/access/memory-scopes.js";
import { memoryLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import type { VersionCondition } from "../../kernel/state/versions.js";
import { forgetScope } from "../../store/memories/forget.js";
import { pgvectorOf } from "../../store/memories/pgvector.js";
import { type Caller, writeToProject } from "../caller.js";
import { promote, readForPromotion } from "./promote.js";
import { requireMemory, requireReach } from "./reach.js";
import { type Remembered, type Written, correct, forget, remember, rememberOne } from "./write.js";
import type { Writer } from "./writer.js";

export function createMemory(caller: Caller, entry: Remembered & { scope: string }): Promise<Written> {
  return writeMemories(caller, {
    check: () => requireReach(caller, entry.scope),
    entries: [entry],
    write: (writer) => rememberOne(writer, entry.scope, entry),
  });
}

export function createMemories(caller: Caller, scope: string, entries: readonly Remembered[]) {
  if (entries.reduce((total, { text }) => total + text.length, 0) > memoryLimits.batchCharacters) {
    throw new Refusal(
      "too_large",
      `The texts are over ${memoryLimits.batchCharacters} characters together. Send smaller batches.`,
    );
  }
  return writeMemories(caller, {
    check: () => requireReach(caller, scope),
    entries,
    write: async (writer) => ({ items: await remember(writer, scope, entries) }),
  });
}

export function updateMemory(
  caller: Caller,
  id: string,
  correction: Parameters<typeof correct>[2],
): Promise<Written> {
  return writeMemories(caller, {
    check: () => requireMemory(caller, id),
    entries: [correction],
    write: (writer) => correct(writer, id, correction),
  });
}

export function promoteField(
  caller: Caller,
  request: Omit<Remembered, "text"> & { path: string; scope: string; text?: string | undefined },
): Promise<Written> {
  const { store, reader, lease } = caller;
  return writeMemories(caller, {
    async check() {
      const promoted = await store.read(reader, (reading) =>
        readForPromotion(reading, { ...request, lease }),
      );
      await requireReach(caller, request.scope);
      return promoted;
    },
    entries: [request],
    write: (writer, promoted) => promote(writer, request.scope, { ...request, ...promoted }),
  });
}

export function forgetMemory(caller: Caller, id: string, condition: VersionCondition) {
  return writeMemories(caller, {
    check: () => requireMemory(caller, id),
    write: (writer) => forget(writer, id, condition).then(() => ({ forgotten: 1 })),
  });
}

export function forgetMemories(caller: Caller, name: string) {
  requireWritable(caller.actor, name);
  const scope = { project: caller.actor.project, name };
  return writeMemories(caller, {
    check: () => requireReach(caller, name),
    write: async ({ session, now }) => ({ forgotten: await forgetScope(session, scope, now) }),
  });
}

interface MemoryWrite<Checked, Reply> {
  /** Runs before the transaction, since it may open workflows. */
  readonly check: () => Promise<Checked>;
  readonly entries?: readonly { readonly embedding?: readonly number[] | null | undefined }[];
  readonly write: (writer: Writer, checked: Checked) => Promise<Reply>;
}

/** A refusal by `check` waits for the idempotency key: a retry gets its first reply even once its memory is gone. */
async function writeMemories<Checked, Reply extends object>(
  caller: Caller,
  { check, entries = [], write }: MemoryWrite<Checked, Reply>,
): Promise<Reply> {
  const { store, actor } = caller;
  const dimensions = entries.find(({ embedding }) => embedding)?.embedding?.length;
  const checked = await check().catch((error: unknown) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  const embeds = dimensions !== undefined && !(checked instanceof Refusal);
  if (embeds) await pgvectorOf(store.database).require();
  const reply = await writeToProject(caller, (session) =>
    checked instanceof Refusal
      ? Promise.reject(checked)
      : write({ session, actor, now: store.now() }, checked),
  );
  if (embeds) await pgvectorOf(store.database).index(dimensions);
  return reply;
}
