import { setImmediate as nextTurn } from "node:timers/promises";
import type { Operation } from "../client/index.js";
import { type WriteOptions, ignoreRefusal } from "./documents.js";
import { label } from "./names.js";
import { readableWrites } from "./readable.js";
import type { Step } from "./step.js";
import type { StoredThread, Written } from "./stored-thread.js";
import {
  type TaskWrites,
  type Values,
  indexed,
  isOfTask,
  newWritesPath,
  statusAfter,
} from "./task-writes.js";
import type { Address, StoredWrites } from "./thread.js";
import { inline, repeats } from "./values.js";

// A checkpoint's commit also takes one task's results, which halves the commits of most steps. It takes no more than
// one, since the audit log names one node for a commit.

const JOINT_BYTES = 32 * 1024;

/** A task's results that wait one turn of the event loop, in which LangGraph puts the step's checkpoint if it is over. */
interface Offer {
  readonly call: TaskWrites;
  readonly values: Promise<Values>;
  /** Settles once the step's earlier writes have. */
  readonly earlier: Promise<unknown>;
  /** With false, they go in a commit of their own. */
  readonly settle: (isStored: boolean | Promise<boolean>) => void;
}

const offers = new WeakMap<Step, Offer>();

interface Put {
  readonly parent: Step | undefined;
  readonly step: Step;
  readonly address: Address;
  /** What refuses the checkpoint of a run that was overtaken. */
  readonly guard: WriteOptions;
  readonly write: (options: WriteOptions) => Promise<Written>;
}

/** With owners, a task's commit is made as its node. */
const mayJoin = ({ saver }: StoredThread, call: TaskWrites): boolean =>
  !saver.access.owners && isOfTask(call) && !statusAfter(call);

/** Gives whether a checkpoint's commit has stored the writes. */
export function offerWrites(
  thread: StoredThread,
  step: Step,
  call: TaskWrites,
  values: Promise<Values>,
): Promise<boolean> {
  takeOffer(step)?.settle(false);
  if (!mayJoin(thread, call)) return Promise.resolve(false);
  return new Promise((settle) => {
    const offer = { call, values, earlier: step.written, settle };
    offers.set(step, offer);
    void nextTurn().then(() => {
      if (offers.get(step) === offer) takeOffer(step)?.settle(false);
    });
  });
}

function takeOffer(step: Step): Offer | undefined {
  const offer = offers.get(step);
  offers.delete(step);
  return offer;
}

/** Stores a checkpoint with writes of its parent, or else with its own. Undefined if nothing was stored. */
export async function putWithWrites(thread: StoredThread, put: Put): Promise<Written | undefined> {
  const { parent, step, address } = put;
  const offer = parent && takeOffer(parent);
  if (parent && offer) {
    const joint = offer.earlier.then(() =>
      isPlain(parent) ? commit(thread, parent, offer, put) : undefined,
    );
    offer.settle(joint.then(Boolean));
    return joint;
  }
  await parent?.written;
  if (parent && !isPlain(parent)) return undefined;
  const { early } = thread.saver.memory;
  const key = thread.keyOf(address);
  const first = early.get(key)?.[0];
  if (!first || !mayJoin(thread, first.call)) return undefined;
  const written = await commit(thread, step, first, put);
  if (written)
    early.set(
      key,
      early.get(key)?.filter((each) => each !== first),
    );
  return written;
}

/** No write of it has failed, and no question has to be withdrawn. */
const isPlain = ({ failures, questions }: Step): boolean => failures.size === 0 && questions.size === 0;

async function commit(
  thread: StoredThread,
  step: Step,
  { call, values: serializing }: Pick<Offer, "call" | "values">,
  { guard, write }: Put,
): Promise<Written | undefined> {
  const { namespace, task, taskPath } = call;
  const { bases } = thread;
  const node = step.nodeOf(taskPath);
  const values = await serializing.catch(() => undefined);
  if (!values || values.reduce((sum, [, { bytes }]) => sum + bytes.length, 0) > JOINT_BYTES) return undefined;
  if (values.some(([channel, value]) => repeats(bases.get(channel), value))) return undefined;
  const document = {
    task,
    taskPath,
    node,
    writes: indexed(values).map(([index, channel, value]) => [index, channel, inline(value)]),
  } satisfies StoredWrites;
  const alongside: Operation[] = [
    ...(guard.alongside ?? []),
    ...readableWrites({ namespace, node, bases }, values),
    { op: "write", path: newWritesPath(call), value: document },
  ];
  // Sent apart, the writes and the checkpoint each meet their own refusal, or get past it.
  const written = await write({ ...guard, alongside, reason: label(node) }).catch(ignoreRefusal);
  if (written) step.record(document);
  return written;
}
