import { z } from "zod";
import type { Access } from "../kernel/access/access.js";
import { managesTasks } from "../kernel/tasks/lookup.js";
import type { BoundSelectors, FieldRule, FieldRules } from "../kernel/workflow/field-rules.js";
import type { Pattern } from "../kernel/workflow/pattern.js";
import { isExactSelector, isRoleSelector } from "../kernel/workflow/selectors.js";
import type { SpecSource } from "../kernel/workflow/spec-schema.js";
import type { Reading } from "../store/store.js";
import { type PageRequest, afterKey, pageOf } from "./page.js";

const ANY_MEMBER = "*";
const BYTES_PER_CELL = 80;

const rightsExample = {
  agent: "lead",
  roles: ["coordinator"],
  coordinator: true,
  creator: true,
  taskManager: true,
};

export const rightsSchema = z
  .object({
    agent: z.string(),
    roles: z.array(z.string()),
    coordinator: z.boolean().describe("May set the status and read refusals."),
    creator: z.boolean().describe("May change the spec, restore and fork."),
    taskManager: z.boolean().describe("May create, edit, cancel and reopen tasks."),
  })
  .meta({ id: "Rights", examples: [rightsExample] });

const ruleShape = {
  pattern: z.string(),
  description: z.string().optional(),
  reducer: z.string(),
  onConflict: z.string(),
};
const selectorsSchema = z
  .array(z.string())
  .describe("With `{agent}` filled in, and `{task}` as `holder:TASK`.");

const fieldRuleExample = {
  pattern: "agents/{agent}/**",
  reducer: "replace",
  onConflict: "reject",
  read: ["writer", "role:coordinator"],
  write: ["writer"],
  propose: [],
};

export const fieldRuleSchema = z
  .object({ ...ruleShape, read: selectorsSchema, write: selectorsSchema, propose: selectorsSchema })
  .meta({ id: "RuleInForce", examples: [fieldRuleExample] });

const reachSchema = z
  .array(z.enum(["all", "own", "held"]))
  .describe(
    "Which of the pattern's paths: `all`, those whose `{agent}` is its `own` name, or those of a `{task}` `held` by it. Empty means none.",
  );

const cellSchema = z
  .object({
    read: reachSchema,
    write: reachSchema,
    propose: reachSchema,
    redacted: z.boolean().describe("Parts of a value that it reads can be masked."),
  })
  .meta({ id: "AccessCell" });

const accessTableExample = {
  patterns: [{ pattern: "agents/{agent}/**", reducer: "replace", onConflict: "reject" }],
  items: [
    {
      agent: "writer",
      member: true,
      roles: [],
      access: [{ read: ["own"], write: ["own"], propose: [], redacted: false }],
    },
  ],
  next: null,
};

export const accessTableSchema = z
  .object({
    patterns: z.array(z.object(ruleShape)),
    items: z.array(
      z.object({
        agent: z
          .string()
          .describe("A name, or a pattern that ends in `*`, from the spec's `agents` or its rules."),
        member: z
          .boolean()
          .describe("False if a rule names it and `agents` does not. It then has no rights."),
        roles: z.array(z.string()),
        access: z.array(cellSchema).describe("In the order of `patterns`."),
      }),
    ),
    next: z.string().nullable(),
  })
  .meta({ id: "AccessTable", examples: [accessTableExample] });

type Table = z.infer<typeof accessTableSchema>;
type Reach = z.infer<typeof reachSchema>;

export function describeRights({ access }: Reading): z.infer<typeof rightsSchema> {
  const { agent, roles, isCoordinator: coordinator, isCreator: creator } = access;
  return { agent, roles: [...roles], coordinator, creator, taskManager: managesTasks(access) };
}

function outlineRule({ pattern, reducer, source: { description, onConflict = "reject" } }: FieldRule) {
  return { pattern, description, reducer, onConflict };
}

export function describeRule(rule: FieldRule): z.infer<typeof fieldRuleSchema> {
  const filled = ({ selectors, bindings: { agent = "", task = "" } }: BoundSelectors): string[] =>
    selectors.map((selector) =>
      selector === "{agent}" ? agent : selector === "{task}" ? `holder:${task}` : selector,
    );
  const { read, write, propose } = rule;
  return { ...outlineRule(rule), read: filled(read), write: filled(write), propose: filled(propose) };
}

/** It follows from the spec alone, which every member may read. */
export async function readAccessTable({ access }: Reading, { cursor, limit }: PageRequest): Promise<Table> {
  const { fields, source } = access.spec;
  const rules = fields.rules.flatMap(({ pattern }) => ruleInForce(fields, pattern) ?? []);
  const after = afterKey(cursor) ?? "";
  const agents = new Set([
    access.workflow.creator,
    ...(source.agents ? Object.keys(source.agents) : [ANY_MEMBER]),
    // A name that is no member's is listed, since that is likely a mistake. A pattern stands for members only.
    ...agentsInRules(source).filter((name) => isExactSelector(name) || access.of(name).isMember),
  ]);

  const page = await pageOf([...agents].filter((name) => name > after).sort(), limit, async (agent) => {
    const member = access.of(agent);
    const cells = await Promise.all(rules.map((rule) => cellOf(member, rule)));
    const item = { agent, member: member.isMember, roles: [...member.roles], access: cells };
    return { item, position: agent, bytes: cells.length * BYTES_PER_CELL };
  });
  return { patterns: rules.map(outlineRule), ...page };
}

function agentsInRules({ fields = {}, artifacts = {}, effects = {}, taskManagers }: SpecSource): string[] {
  const lists = [
    ...Object.values(fields).flatMap(({ read, write, propose, redact = [] }) => [
      read,
      write,
      propose,
      ...redact.map(({ except }) => except),
    ]),
    ...[...Object.values(artifacts), ...Object.values(effects)].flatMap((rule) => Object.values(rule)),
    taskManagers,
  ];
  return lists
    .flatMap((list = []) => list)
    .filter((name) => !isRoleSelector(name) && name !== "{agent}" && name !== "{task}");
}

/** Resolves a pattern at a path that it wins, to learn what it inherits. One that wins nowhere is left out. */
function ruleInForce(fields: FieldRules, { text, segments }: Pattern): FieldRule | undefined {
  if (segments.at(-1) !== "**") return fields.ruleFor(text);
  const longest = Math.max(...fields.rules.map(({ pattern }) => pattern.segments.length));
  for (const path = [...segments]; path.length <= longest + 1; path.push("**")) {
    const rule = fields.ruleFor(path.join("/"));
    if (rule?.pattern === text) return rule;
  }
  return undefined;
}

async function cellOf(member: Access, rule: FieldRule): Promise<z.infer<typeof cellSchema>> {
  const read = await reachOf(member, rule.read);
  const unmasked = await Promise.all(rule.redact.map(({ except }) => reachOf(member, except)));
  return {
    read,
    write: await reachOf(member, rule.write),
    propose: await reachOf(member, rule.propose),
    redacted: unmasked.some((reach) => !reach.includes("all") && read.some((part) => !reach.includes(part))),
  };
}

async function reachOf(member: Access, { selectors }: BoundSelectors): Promise<Reach> {
  if (await member.admission({ selectors, bindings: {} })) return ["all"];
  const reach: Reach = [];
  if (await member.admission({ selectors, bindings: { agent: member.agent } })) reach.push("own");
  if (selectors.includes("{task}")) reach.push("held");
  return reach;
}
