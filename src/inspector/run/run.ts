import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { ignoreNotFound } from "../../client/errors.js";
import type { Schemas, Workflow } from "../../client/index.js";
import type { Loaded } from "../api/use-load.js";

/** The workflow on screen, as one agent sees it at one point in time. */
export interface Run {
  /** It acts as the agent being viewed as, if any. */
  readonly api: Workflow;
  readonly workflow: Schemas["Workflow"];
  readonly rights: Schemas["Rights"];
  /** The latest commit. */
  readonly head: number;
  /** The commit that the slider is on; undefined when live. */
  readonly at: number | undefined;
  /** Rises when the past may look different: after an erasure, or a change of who may read what. */
  readonly epoch: number;
  /** Changes when a read at `at` may give another answer. */
  readonly revision: string;
  readonly refusals: Loaded<readonly Schemas["Refusal"][]>;
}

export const RunContext = createContext<Run | undefined>(undefined);

export function useRun(): Run {
  const run = useContext(RunContext);
  if (!run) throw new Error("This belongs on a run's page");
  return run;
}

export function isOpen({ status }: Schemas["Workflow"]): boolean {
  return status === "running" || status === "paused";
}

/** The end of a sentence about what the slider is on. */
export function asOf(at: number | undefined): string {
  return at === undefined ? "" : ` as of #${at}`;
}

/** Null for what does not exist, which in the past is no failure. */
export async function unlessAbsent<Reply>(read: Promise<Reply>): Promise<Reply | null> {
  return (await read.catch(ignoreNotFound)) ?? null;
}
