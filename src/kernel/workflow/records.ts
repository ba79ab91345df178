import { type Link, ONLY, type RecordKind, joinKey, recordId, sortable } from "../state/records.js";
import { selectorsOf } from "./selectors.js";

export const workflowStatuses = [
  "running",
  "paused",
  "completed",
  "failed",
  "cancelled",
  "archived",
] as const;
export type WorkflowStatus = (typeof workflowStatuses)[number];

export function isClosed(status: WorkflowStatus): boolean {
  return status !== "running" && status !== "paused";
}

export interface WorkflowMeta {
  readonly id: string;
  readonly status: WorkflowStatus;
  readonly creator: string;
  readonly createdAt: number;
  readonly closedAt?: number | undefined;
  readonly labels: readonly string[];
  readonly memoryScopes?: readonly string[] | undefined;
  readonly specVersion: number;
  /** Finds the compiled spec without loading its text. */
  readonly specDigest: string;
  /** Both or neither. The name never changes, and only a migration changes the version. */
  readonly template?: string | undefined;
  readonly templateVersion?: number | undefined;
}

export type TemplateRef = Pick<WorkflowMeta, "template" | "templateVersion">;

export function templateOf({ template, templateVersion }: TemplateRef): TemplateRef | undefined {
  return template === undefined ? undefined : { template, templateVersion };
}

/** The memory scopes that a workflow opens to its members now. */
export function lentScopes({ status, memoryScopes = [] }: WorkflowMeta): readonly string[] {
  return status === "running" ? memoryScopes : [];
}

export const workflowTopics = {
  lending: (scope: string): string => joinKey("workflows", "lending", scope),
  all: "workflows",
  status: (status: WorkflowStatus): string => joinKey("workflows", "status", status),
  label: (label: string): string => joinKey("workflows", "label", label),
  openOfTemplate: (template: string): string => joinKey("workflows", "open", template),
};

export const MEMBERS_TOPIC = "members";

/** Leads from a name, or a pattern of names, to the workflows that have it as a member. */
function memberLink(name: string): Link {
  return { topic: MEMBERS_TOPIC, sort: name, projectWide: true };
}

/** Loaded for every request, so it holds no text of any size. */
export const Workflow: RecordKind<WorkflowMeta> = {
  name: "workflow",
  keep: "both",
  links: ({ meta }) => [
    memberLink(meta.creator),
    ...[
      workflowTopics.all,
      workflowTopics.status(meta.status),
      ...meta.labels.map(workflowTopics.label),
      ...(meta.template === undefined || isClosed(meta.status)
        ? []
        : [workflowTopics.openOfTemplate(meta.template)]),
      ...lentScopes(meta).map(workflowTopics.lending),
    ].map((topic) => ({ topic, sort: sortable(meta.createdAt), projectWide: true })),
  ],
};

/** Its value is the spec as it was given. */
export const Spec: RecordKind<Record<string, never>> = {
  name: "spec",
  keep: "both",
  links({ value = "{}" }) {
    // Only keys are read, so the exact parser is not needed.
    const { agents } = JSON.parse(value) as { agents?: object };
    return (agents ? Object.keys(agents) : ["*"]).map(memberLink);
  },
};

/** A workflow has one of these entries in `MEMBERS_TOPIC` if one of the agents is a member. Admins need none. */
export function memberEntries(members: readonly { agent: string }[]): string[] {
  const entries = members.flatMap(({ agent }) => [
    recordId(agent, recordId(Workflow.name, ONLY)),
    ...selectorsOf({ agent, roles: new Set() }).map((name) => recordId(name, recordId(Spec.name, ONLY))),
  ]);
  return [...new Set(entries)];
}

/** Its value is `{outcome?, reason?}` of the last status change. */
export const StatusNote: RecordKind<Record<string, never>> = { name: "status-note", keep: "both" };
