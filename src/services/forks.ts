import { type CommitRequest, Draft } from "../kernel/commit/draft.js";
import { settledSeq } from "../kernel/commit/fan-out.js";
import { readForkSource, seedFork } from "../kernel/forks/fork.js";
import type { OriginCheckStep } from "../kernel/forks/origin-check.js";
import { type Point, seqOfPoint } from "../kernel/history/checkpoints.js";
import { Origin } from "../kernel/history/origin.js";
import { ONLY } from "../kernel/state/records.js";
import { templateOf } from "../kernel/workflow/records.js";
import { OriginErased } from "../store/erase.js";
import { randomId } from "../store/random.js";
import type { Reading } from "../store/store.js";
import { describeFork } from "../views/forks.js";
import type { Caller } from "./caller.js";
import { commit } from "./commits.js";

const ATTEMPTS = 3;

interface ForkRequest extends Point, Pick<CommitRequest, "reason" | "correlationId" | "receipt"> {
  readonly id?: string | undefined;
  readonly effects?: "copy" | "none" | undefined;
  readonly spec?: NonNullable<CommitRequest["create"]>["spec"] | undefined;
}

export async function forkWorkflow(caller: Caller, request: ForkRequest) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await copyOrigin(caller, request);
    } catch (error) {
      if (!(error instanceof OriginErased) || attempt === ATTEMPTS) throw error;
    }
  }
}

async function copyOrigin(caller: Caller, request: ForkRequest) {
  const { store, reader } = caller;
  const { id = randomId("wf"), checkpoint, at, effects, spec: given, ...annotations } = request;
  const { origin, source, spec, from, creator, check } = await store.readPinned(reader, (reading) =>
    readOrigin(reading, { checkpoint, at }, effects !== "none"),
  );
  const seed = (draft: Draft): Promise<void> => {
    draft.ledger.storageSteps.push(check);
    return seedFork(draft, source, origin, creator);
  };
  const create = { id, spec: given ?? spec, isSpecStored: given === undefined, from, seed };
  const { workflow, seq, status } = await commit(caller, { ...annotations, create, ops: [] });
  // A retry must name the point that its first attempt took.
  const fork = await store.readPinned({ ...reader, workflow }, describeFork);
  return { id: workflow, seq, status, origin: fork.origin };
}

async function readOrigin({ access, head, state, session }: Reading, point: Point, withEffects: boolean) {
  access.requireCreator("fork the workflow");
  const seq = await settledSeq(state, (await seqOfPoint(state, point)) ?? head.seq);
  const { id, createdAt, creator } = access.workflow;
  const { hash } = await session.kysely
    .selectFrom("audit")
    .select("hash")
    .where("workflow", "=", head.pk)
    .where("seq", "=", seq)
    .executeTakeFirstOrThrow();
  const ancestors = [{ id, createdAt, seq }, ...((await state.get(Origin, ONLY))?.meta.ancestors ?? [])];
  return {
    origin: { workflow: id, seq, hash, checkpoint: point.checkpoint, ancestors },
    source: await readForkSource(state, state.at(seq), withEffects),
    spec: access.spec.source,
    from: templateOf(access.workflow),
    creator,
    check: { name: "fork.check", pk: head.pk, readAt: head.seq } satisfies OriginCheckStep,
  };
}
