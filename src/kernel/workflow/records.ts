import { queryLimits } from "../limits.js";
import { type Link, ONLY, type RecordKind, joinKey, recordId, sortable } from "../state/records.js";
import { searchLinks } from "./search.js";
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
  /** It closed with no task unfinished. Release 0.1.0 did not note that. */
  readonly tasksFinished?: true | undefined;
  readonly labels: readonly string[];
  readonly memoryScopes?: readonly string[] | undefined;
  readonly specVersion: number;
  /** Finds the compiled spec without loading its text. */
  readonly specDigest: string;
  /** Both or neither. The name never changes, and only a migration changes the version. */
  readonly template?: string | undefined;
  readonly templateVersion?: number | undefined;
  /** Of that version's spec. */
  readonly templateDigest?: string | undefined;
}

export type TemplateRef = Pick<WorkflowMeta, "template" | "templateVersion" | "templateDigest">;

export function templateOf({ template, templateVersion, templateDigest }: TemplateRef): TemplateRef {
  return { template, templateVersion, templateDigest };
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
  template: (name = "", version?: number): string =>
    joinKey("workflows", "template", name, String(version ?? "")),
  closedWithTasksLeft: joinKey("workflows", "tasks-left"),
  /** The only one that sorts by time of closing, and not of creation. */
  closed: joinKey("workflows", "closed"),
};

export const MEMBERS_TOPIC = "members";

/** Leads from a name, or a pattern of names, to the workflows that have it as a member. */
function memberLink(name: string): Link {
  return { topic: MEMBERS_TOPIC, sort: name, projectWide: true };
}

/** Leads from a name, or a pattern of names, to the roles that specs give it. */
export const rolesTopic = (member: string): string => joinKey("roles", member);
/** Stands for more roles than are indexed. */
export const MANY_ROLES = "*";

function roleLinks([member, { roles = [] }]: [string, { roles?: string[] }]): Link[] {
  const indexed = roles.length > queryLimits.indexedRolesPerMember ? [MANY_ROLES] : roles;
  return indexed.map((role) => ({ topic: rolesTopic(member), sort: role, projectWide: true }));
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
      ...lentScopes(meta).map(workflowTopics.lending),
      ...(meta.template === undefined
        ? []
        : [
            workflowTopics.template(meta.template),
            workflowTopics.template(undefined, meta.templateVersion),
            workflowTopics.template(meta.template, meta.templateVersion),
          ]),
      ...(isClosed(meta.status) && !meta.tasksFinished ? [workflowTopics.closedWithTasksLeft] : []),
    ].map((topic) => ({ topic, sort: sortable(meta.createdAt), projectWide: true })),
    ...(meta.closedAt === undefined
      ? []
      : [{ topic: workflowTopics.closed, sort: sortable(meta.closedAt), projectWide: true }]),
    ...searchLinks([meta.id, ...meta.labels].join(" ")),
  ],
};

/** Its value is the spec as it was given. */
export const Spec: RecordKind<Record<string, never>> = {
  name: "spec",
  keep: "both",
  links({ value = "{}" }) {
    // No number is read, so the exact parser is not needed.
    const { agents = { "*": {} }, goal = "" } = JSON.parse(value) as {
      agents?: Record<string, { roles?: string[] }>;
      goal?: string;
    };
    return [
      ...Object.keys(agents).map(memberLink),
      ...Object.entries(agents).flatMap(roleLinks),
      ...searchLinks(goal),
    ];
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
