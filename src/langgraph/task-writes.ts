import { ERROR, INTERRUPT, type PendingWrite, RESUME, WRITES_IDX_MAP } from "@langchain/langgraph-checkpoint";
import { randomSegment } from "./names.js";
import type { ThreadStatus } from "./status.js";
import { isCalledTask } from "./step.js";
import { type Address, writesPrefix } from "./thread.js";
import type { Serialized } from "./values.js";

/** One call of `putWrites`. */
export interface TaskWrites extends Address {
  readonly task: string;
  readonly taskPath: string;
  readonly writes: readonly PendingWrite[];
}

export type Values = readonly (readonly [channel: string, value: Serialized])[];

/** As opposed to those of a `Command`, or of a program that calls the saver itself. */
export const isOfTask = ({ taskPath }: TaskWrites): boolean => taskPath.startsWith("~");

export const newWritesPath = ({ namespace, id }: Address): string =>
  `${writesPrefix(namespace, id)}/${randomSegment()}`;

export function statusAfter({ namespace, taskPath, writes }: TaskWrites): ThreadStatus["status"] | undefined {
  if (namespace || isCalledTask(taskPath)) return undefined;
  const channels = new Set(writes.map(([channel]) => channel));
  if (channels.has(INTERRUPT)) return "waiting";
  if (channels.has(ERROR)) return "failed";
  return channels.has(RESUME) && taskPath === "" ? "running" : undefined;
}

export function indexed(values: Values): (readonly [index: number, channel: string, value: Serialized])[] {
  return values.map(([channel, value], index) => {
    const special = Object.hasOwn(WRITES_IDX_MAP, channel) ? WRITES_IDX_MAP[channel] : undefined;
    return [special ?? index, channel, value];
  });
}
