import { z } from "zod";
import { defineOperation } from "../commit/operation.js";
import { nameProblem } from "../names.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { type RecordKind, sortable } from "../state/records.js";
import type { Records } from "../state/snapshot.js";

export const CHECKPOINT_TOPIC = "checkpoints";

/** Keyed by name. It stands for the state that its own commit left, so its version is its `seq`. */
export const Checkpoint: RecordKind<{ specVersion: number }> = {
  name: "checkpoint",
  keep: "both",
  links: ({ version }) => [{ topic: CHECKPOINT_TOPIC, sort: sortable(version) }],
};

export function isSeqText(text: string): boolean {
  return /^\d+$/.test(text);
}

export const createCheckpoint = defineOperation({
  name: "checkpoint.create",
  description: "Names the state that this commit leaves, to diff, restore or fork from later.",
  input: {
    name: schemas.checkedString((name) =>
      isSeqText(name)
        ? "must not be all digits, which would be read as a seq; add a letter"
        : nameProblem(name),
    ),
  },
  result: z.object({ name: z.string(), seq: schemas.seq, specVersion: schemas.version }),
  needs: ({ name }) => [[Checkpoint, name]],
  async apply(draft, { name }) {
    const taken = await draft.state.get(Checkpoint, name);
    if (taken) {
      throw new Refusal(
        "already_exists",
        `The checkpoint ${quote(name)} is at seq ${taken.version}, and cannot move. Choose another name.`,
      );
    }
    const { specVersion } = draft.access.workflow;
    await draft.put(Checkpoint, name, { meta: { specVersion } }, "checkpoint.create");
    return { name, seq: draft.seq, specVersion };
  },
});

export const pointShape = {
  checkpoint: schemas.name.optional().describe("A checkpoint's name."),
  at: schemas.integer(1).optional().describe("A commit's `seq`, in place of `checkpoint`."),
};

export type Point = z.infer<z.ZodObject<typeof pointShape>>;

/** The `seq` that a checkpoint or a number names; undefined if neither is given. */
export async function seqOfPoint(state: Records, { checkpoint, at }: Point): Promise<number | undefined> {
  if (checkpoint === undefined) {
    if (at === undefined || at <= state.seq) return at;
    throw new Refusal("invalid_request", `There is no commit ${at} yet: the workflow is at ${state.seq}.`);
  }
  if (at !== undefined) throw new Refusal("invalid_request", "Send `checkpoint` or `at`, not both.");
  const found = await state.get(Checkpoint, checkpoint);
  if (found) return found.version;
  throw new Refusal(
    "not_found",
    `There is no checkpoint ${quote(checkpoint)}. GET …/checkpoints lists them.`,
  );
}
