import { Approval } from "../approvals/records.js";
import { awaitsAttention } from "../state/attention.js";
import { referencedRecord } from "../references/references.js";
import { taskLimits } from "../limits.js";
import { dependsOn } from "../state/dependents.js";
import { type Link, ONLY, type RecordKind, joinKey, sortable } from "../state/records.js";
import { Spec } from "../workflow/records.js";

export const taskStatuses = ["blocked", "ready", "running", "completed", "failed", "cancelled"] as const;
export type TaskStatus = (typeof taskStatuses)[number];

export const dependencyPolicies = ["block", "cancel", "fail", "proceed"] as const;

/** The first thing in a blocked task's way. The last two stay until someone replans. */
export const blockReasons = [
  "dependency",
  "approval",
  "condition",
  "retry",
  "question",
  "effect",
  "failedDependency",
  "refusedApproval",
] as const;
export type BlockReason = (typeof blockReasons)[number];

/** An input that changed, or a task upstream that went stale or was reopened. */
export interface StaleCause {
  readonly path?: string | undefined;
  readonly task?: string | undefined;
  readonly reopened?: true | undefined;
  readonly seq: number;
}

export const DEFAULT_ROUNDS = 5;

export interface TaskMeta {
  readonly status: TaskStatus;
  readonly blockedOn?: BlockReason | undefined;
  readonly priority: number;
  /** How many tasks the workflow had before this one. Among equal priorities the oldest goes first. */
  readonly order: number;
  readonly createdBy: string;
  readonly createdAt: number;
  readonly parent?: string | undefined;
  readonly assignee: readonly string[];
  readonly escalateTo?: readonly string[] | undefined;
  readonly escalated?: true | undefined;
  readonly deadline?: number | undefined;
  /** Claims, and failed attempts, since it was created or reopened. Escalating resets only the failures. */
  readonly attempt: number;
  readonly failures: number;
  readonly maxAttempts: number;
  readonly retryDelaySeconds: number;
  readonly retryAt?: number | undefined;
  readonly errorCount: number;
  /** Dependencies that are unfinished, and that failed or were cancelled. */
  readonly openDependencies: number;
  readonly deadDependencies: number;
  readonly onDependencyFailure: (typeof dependencyPolicies)[number];
  /** It has a `TaskGate`. */
  readonly gated?: true | undefined;
  /** It has a `TaskWaits`; `open` until the claim that follows the wait. */
  readonly waits?: "open" | "over" | undefined;
  /** What it locks when it is claimed. */
  readonly resources?: readonly string[] | undefined;
  /** It has `Locks` now. */
  readonly locking?: true | undefined;
  readonly reviews?: readonly string[] | undefined;
  readonly maxRounds?: number | undefined;
  /** How often it has sent work back. */
  readonly rounds?: number | undefined;
  readonly overBudget?: true | undefined;
  /** Set only while it runs. */
  readonly holder?: string | undefined;
  readonly fence?: number | undefined;
  readonly claimedSeq?: number | undefined;
  readonly startedAt?: number | undefined;
  readonly finishedBy?: string | undefined;
  readonly finishedAt?: number | undefined;
  readonly finishedSeq?: number | undefined;
  /** Its latest `Handoff`, if it ever had one. */
  readonly handoff?: HandoffMeta["status"] | undefined;
  readonly stale: boolean;
  readonly staleCauses?: readonly StaleCause[] | undefined;
  /** The size of each `TaskText` that it has. */
  readonly texts: Readonly<Partial<Record<TextPart, number | undefined>>>;
}

export function isFinished(status: TaskStatus): boolean {
  return status === "completed" || status === "failed" || status === "cancelled";
}

export function isStuck({ blockedOn }: TaskMeta): boolean {
  return blockedOn === "failedDependency" || blockedOn === "refusedApproval";
}

export function namesOneAgent(selector: string): boolean {
  return !/^role:|\*$/.test(selector);
}

export function assigneesOf({ assignee, escalated, escalateTo }: TaskMeta): readonly string[] {
  return (escalated && escalateTo) ?? assignee;
}

export const taskTopics = {
  status: (status: TaskStatus): string => joinKey("tasks", status),
  /** Across workflows, by time: the tasks that failed or were cancelled, or only those with this id. */
  ended: (status: TaskStatus, id = ""): string => joinKey("tasks-ended", status, id),
  ready: (selector: string): string => joinKey("ready", selector),
  queues: "task-queues",
  conditions: "task-conditions",
  /** Sorted by resource: each that is held, or is kept for a task's first pick. */
  locks: "locks",
  /** The resources of ready tasks, sorted by `joinKey(rank, resource)`. */
  wanted: "locks-wanted",
  /** Blocked tasks that no other task's progress will free, the stuck ones first. */
  held: "tasks-held",
};

/** Sorts the highest priority first. */
export function rankOf(priority: number, order: number): string {
  return sortable(taskLimits.priority - priority) + sortable(order);
}

function endedLinks(id: string, { status, finishedAt = 0 }: TaskMeta): Link[] {
  const topics = [taskTopics.ended(status), taskTopics.ended(status, id)];
  return topics.map((topic) => ({ topic, sort: sortable(finishedAt), projectWide: true }));
}

/** Keyed by id. It changes at every step, so whatever is large lives in the records below. */
export const Task: RecordKind<TaskMeta> = {
  name: "task",
  keep: "both",
  links: ({ key, meta }) => [
    { topic: taskTopics.status(meta.status), sort: "" },
    ...(meta.status === "failed" || meta.status === "cancelled" ? endedLinks(key, meta) : []),
    ...(meta.status === "ready" ? assigneesOf(meta) : []).map((selector) => ({
      topic: taskTopics.ready(selector),
      sort: rankOf(meta.priority, meta.order),
    })),
    ...(meta.status === "ready" ? (meta.resources ?? []) : []).map((resource) => ({
      topic: taskTopics.wanted,
      sort: joinKey(rankOf(meta.priority, meta.order), resource),
    })),
    ...(meta.blockedOn && meta.blockedOn !== "dependency"
      ? [{ topic: taskTopics.held, sort: isStuck(meta) ? "0" : "1" }]
      : []),
    ...(meta.parent === undefined ? [] : [dependsOn("task", meta.parent)]),
  ],
  dueAt({ meta: { status, retryAt = Infinity, deadline = Infinity, escalated } }) {
    const due = Math.min(retryAt, escalated ? Infinity : deadline);
    return isFinished(status) || due === Infinity ? undefined : due;
  },
};

export interface PlanMeta {
  readonly dependsOn: readonly string[];
  readonly inputs: readonly string[];
}

/** Keyed by task. Its value is the title. */
export const TaskPlan: RecordKind<PlanMeta> = {
  name: "task-plan",
  keep: "both",
  links: ({ meta }) => meta.dependsOn.map((task) => dependsOn(Task.name, task)),
};

export type TextPart = "input" | "outputSchema" | "result" | "feedback" | "note" | "handoff";

/** Keyed by `joinKey(task, part)`. */
export const TaskText: RecordKind<Record<string, never>> = { name: "task-text", keep: "both" };

export const errorCauses = ["failed", "leaseExpired", "deadline", "dependency", "budget"] as const;

export interface ErrorMeta {
  readonly attempt: number;
  readonly agent?: string | undefined;
  readonly cause: (typeof errorCauses)[number];
  readonly retryable: boolean;
}

/** Its value is `{message, code?, tried?, details?}`. */
export const TaskError: RecordKind<ErrorMeta> = { name: "task-error", keep: "both" };

export function errorKey(task: string, index: number): string {
  return joinKey(task, sortable(index));
}

export interface Condition {
  readonly path: string;
  readonly exists?: boolean | undefined;
  readonly minItems?: number | undefined;
  readonly needsCompaction?: boolean | undefined;
  /** The key of the `FieldCopy` that the value must equal. */
  readonly copy?: string | undefined;
  /** Equal for conditions that ask the same. Those that release 0.1.0 stored have none. */
  readonly signature?: string | undefined;
}

export interface GateMeta {
  readonly when: readonly Condition[];
  readonly approval?: string | undefined;
  /** False once the task is finished, so that writes no longer pay for it. */
  readonly watching: boolean;
}

function linkTo(reference: string, group?: string): Link {
  const { kind, key } = referencedRecord(reference);
  return dependsOn(kind.name, key, group);
}

/** Keyed by task: what it waits for besides other tasks. */
export const TaskGate: RecordKind<GateMeta> = {
  name: "task-gate",
  keep: "both",
  links({ meta: { when, approval, watching } }) {
    if (!watching) return [];
    return [
      ...when.map(({ path, signature }) =>
        signature === undefined
          ? linkTo(path)
          : { topic: taskTopics.conditions, sort: joinKey(path, signature) },
      ),
      ...(when.some(({ needsCompaction }) => needsCompaction !== undefined)
        ? [dependsOn(Spec.name, ONLY)]
        : []),
      ...(approval === undefined ? [] : [dependsOn(Approval.name, approval)]),
    ];
  },
};

export interface PinsMeta {
  /** Where migrations took the inputs whose pins stayed behind. Null stands for deleted. */
  readonly migrated?: readonly (readonly [pinned: string, now: string | null])[] | undefined;
  readonly pins: readonly (readonly [reference: string, version: number])[];
  /** False once the task is completed and stale, when a further change tells nothing new. */
  readonly watching: boolean;
  /** The inputs that have made it stale already. */
  readonly moved?: readonly string[] | undefined;
}

export const MOVED_PINS = "moved";

/** Keyed by task: the versions of its inputs that a running or completed task was given. */
export const TaskPins: RecordKind<PinsMeta> = {
  name: "task-pins",
  keep: "both",
  links({ meta: { pins, watching, moved } }) {
    const hasMoved = new Set(moved);
    return watching
      ? pins.map(([reference]) => linkTo(reference, hasMoved.has(reference) ? MOVED_PINS : ""))
      : [];
  },
};

/** Keyed by `joinKey(task, reference)`: the first and last versions that the task wrote there under its lease. */
export const TaskOutput: RecordKind<{ readonly from: number; readonly to: number }> = {
  name: "task-output",
  keep: "both",
};

export interface QueueMeta {
  /** Of its best task. */
  readonly priority: number;
  readonly since: number;
  /** The workflow is running. */
  readonly open: boolean;
}

/** Where one named agent's queues start in the index. Those of roles and patterns stand together, under no name. */
export function queuesOf(agent = ""): string {
  return joinKey(agent, "");
}

/** Keyed by selector, and there while that selector has a ready task. It leads workers to workflows. */
export const TaskQueue: RecordKind<QueueMeta> = {
  name: "task-queue",
  keep: "both",
  links({ key, meta: { open, priority, since } }) {
    const sort = queuesOf(namesOneAgent(key) ? key : undefined) + rankOf(priority, since);
    return open ? [{ topic: taskTopics.queues, sort, projectWide: true }] : [];
  },
};

export interface Tally extends Readonly<Record<TaskStatus, number>> {
  readonly total: number;
  readonly stale: number;
  /** Blocked tasks that wait only for an approval, a write or a retry. */
  readonly waiting: number;
  /** Blocked tasks that are held by a dead dependency or a refused approval. */
  readonly stuck: number;
  /** Unfinished tasks that have been escalated. */
  readonly escalated: number;
  readonly handoffs: number;
  readonly steps: number;
  /** For `stallAfterSteps`: steps in a row that changed nothing, and the last claim and change. */
  readonly idleSteps: number;
  readonly claimedSeq: number;
  readonly changedSeq: number;
}

export const TaskTally: RecordKind<Tally> = { name: "task-tally", keep: "both" };

export const handoffStatuses = ["pending", "accepted", "declined", "withdrawn"] as const;

export interface HandoffMeta {
  readonly status: (typeof handoffStatuses)[number];
  readonly from: string;
  readonly to: readonly string[];
  readonly offeredAt: number;
  readonly decidedBy?: string | undefined;
  readonly actedBy?: string | undefined;
}

/** Keyed by task: its latest offer. Its value is the reason for declining; what was offered is a `TaskText`. */
export const Handoff: RecordKind<HandoffMeta> = {
  name: "handoff",
  keep: "both",
  links: ({ meta }) => (meta.status === "pending" ? awaitsAttention(Handoff, meta.offeredAt, meta.to) : []),
};
