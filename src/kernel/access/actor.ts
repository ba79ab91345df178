import { SYSTEM_AGENT } from "../names.js";

/** Who a request acts as, once authenticated. */
export interface Actor {
  readonly project: string;
  readonly agent: string;
  /** The token's own agent, when it acts as another. */
  readonly actedBy?: string | undefined;
  readonly admin: boolean;
  /** The one workflow that the token is limited to. */
  readonly workflow?: string | undefined;
  /** Patterns of the end users whose memories it may reach. */
  readonly users?: readonly string[];
  /** What it may do with the memories of the scope `project`; `write` by default. */
  readonly projectMemory?: "read" | "write";
}

export function systemActor(project: string): Actor {
  return { project, agent: SYSTEM_AGENT, admin: true };
}
