import { digest } from "../digest.js";
import { Refusal, quote } from "../refusal.js";
import { type RecordKind, joinKey } from "../state/records.js";
import { type Snapshot, first } from "../state/snapshot.js";

export interface LeaseMeta {
  readonly holder: string;
  readonly fence: number;
  readonly tokenDigest: string;
  readonly leaseSeconds: number;
  readonly expiresAt: number;
}

/** Keyed by task. Liveness is not history, so a heartbeat takes no `seq`. */
export const Lease: RecordKind<LeaseMeta> = {
  name: "lease",
  keep: "current",
  links: ({ meta }) => [{ topic: "holders", sort: joinKey(meta.holder, "") }],
  dueAt: ({ meta }) => meta.expiresAt,
};

export interface HeldLease extends LeaseMeta {
  readonly task: string;
}

/** The token names its task, so that a write needs nothing else to be fenced. */
export function leaseToken(task: string, secret: string): string {
  return `${Buffer.from(task).toString("base64url")}.${secret}`;
}

export async function requireLease(state: Snapshot, token: string, agent: string): Promise<HeldLease> {
  const task = Buffer.from(token.split(".", 1)[0] ?? "", "base64url").toString();
  const lease = /^[^\p{Cc}]{1,128}$/u.test(task) ? await state.get(Lease, task) : undefined;
  if (lease?.meta.tokenDigest !== digest(token)) {
    throw new Refusal(
      "lease_lost",
      "The lease token is not live: it expired, or its task was finished, released or handed off. " +
        "Stop working on the task, or claim it again.",
    );
  }
  if (lease.meta.holder !== agent) {
    throw new Refusal(
      "forbidden",
      `The lease on task ${quote(task)} belongs to another agent. Ask it for a handoff.`,
    );
  }
  return { ...lease.meta, task };
}

export async function holdsAnyLease(state: Snapshot, agent: string): Promise<boolean> {
  return (await first(state.links("holders", { prefix: joinKey(agent, "") }))) !== undefined;
}
