import { z } from "zod";
import { isJsonObject } from "../json/index.js";
import { limits } from "../limits.js";
import { keyTextProblem, namePatternProblem } from "../names.js";
import * as schemas from "../schemas.js";
import { budgetsSchema } from "./budget-rules.js";
import { effectRulesSchema } from "./effect-rules.js";
import { memoryScope } from "./memory-scope.js";
import { selectors } from "./selectors.js";

export const reducers = ["replace", "append", "union", "merge", "sum", "min", "max", "once"] as const;
export type Reducer = (typeof reducers)[number];

export function isListReducer(reducer: Reducer): boolean {
  return reducer === "append" || reducer === "union";
}

// Patterns and their selectors are checked together when the spec is compiled, and refused as `invalid_spec`.
export const checkedWithSpec = (): undefined => undefined;
export const ruleSelectors = z
  .array(z.string())
  .max(limits.selectorsPerList)
  .describe("Each is an agent's name, `role:NAME`, `*`, `{agent}` or `{task}`.");

const fieldRuleSchema = z
  .strictObject({
    description: schemas.prose.optional(),
    read: ruleSelectors.optional(),
    write: ruleSelectors.optional(),
    propose: ruleSelectors.optional(),
    reducer: z.enum(reducers).optional(),
    key: z
      .string()
      .max(limits.nameBytes)
      .optional()
      .describe("For `union`: the member that identifies an item."),
    schema: schemas.jsonValue.optional().describe("JSON Schema 2020-12 for the resulting value."),
    itemSchema: schemas.jsonValue.optional().describe("JSON Schema 2020-12 for each item of a list."),
    onConflict: z.enum(["reject", "overwrite", "priority", "queue"]).optional(),
    requireVersion: z.boolean().optional().describe("Ask for a version over the agent's own value too."),
    ttlSeconds: schemas.seconds.optional(),
    itemTtlSeconds: schemas.seconds.optional(),
    redact: z
      .array(z.strictObject({ pointer: z.string().max(limits.pathBytes), except: ruleSelectors.optional() }))
      .max(100)
      .optional(),
    compactAfter: schemas.integer(1).optional(),
  })
  .meta({ id: "FieldRule" });

const memberSchema = z
  .strictObject({
    roles: z.array(schemas.name).max(100).optional(),
    maxPriority: schemas.priority.optional(),
  })
  .meta({ id: "Member" });

const labelProblem = (text: string): string | undefined => keyTextProblem(text, limits.labelBytes);
export const label = schemas.checkedString(labelProblem);

export const labelsSchema = z
  .union(
    [
      z.array(label).max(limits.labelsPerWorkflow),
      schemas.dictionary(labelProblem, label, limits.labelsPerWorkflow),
    ],
    {
      error: `must be a list of up to ${limits.labelsPerWorkflow} texts, or an object of as many, each 1 to ${limits.labelBytes} bytes`,
    },
  )
  .meta({
    id: "Labels",
    description: "A list, or an object whose entries are found as `key` and as `key=value`.",
  });

export const specShape = {
  goal: z.string().optional(),
  labels: labelsSchema.optional(),
  agents: schemas
    .dictionary(namePatternProblem, memberSchema, limits.agentsPerSpec)
    .optional()
    .describe("The members; a key may end in `*`. Omitted, every agent of the project is one."),
  fields: schemas
    .dictionary(checkedWithSpec, fieldRuleSchema, limits.rulesPerSpec)
    .optional()
    .describe("Rules by path pattern."),
  defaultFields: z.boolean().optional().describe("False leaves out the default field rules."),
  artifacts: schemas
    .dictionary(
      checkedWithSpec,
      z
        .strictObject({
          read: ruleSelectors.optional(),
          write: ruleSelectors.optional(),
          validate: ruleSelectors.optional(),
        })
        .meta({ id: "ArtifactRule" }),
      limits.rulesPerSpec,
    )
    .optional()
    .describe("Rules by artifact name pattern."),
  effects: effectRulesSchema.optional(),
  taskManagers: selectors.optional(),
  budgets: budgetsSchema.optional(),
  memoryScopes: z
    .array(memoryScope)
    .max(100)
    .optional()
    .describe("Open to the members while the workflow runs. The token that writes the spec must hold each."),
  maxSteps: schemas.integer(1).optional(),
  stallAfterSteps: schemas.integer(1).optional(),
  deadline: schemas.time.optional(),
  onDeadEnd: z
    .enum(["pause", "fail"])
    .optional()
    .describe("What happens once no unfinished task can ever run. `pause` by default."),
  autoComplete: z.boolean().optional(),
  retentionSeconds: schemas.seconds.optional(),
};

const isIgnored = (key: string): boolean => key === "$schema" || key.startsWith("x-");

/** A spec's file may name its schema for an editor, and keep YAML anchors or notes under `x-…`. Neither is stored. */
export function specObject<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess(
    (input) =>
      isJsonObject(input) && Object.keys(input).some(isIgnored)
        ? Object.fromEntries(Object.entries(input).filter(([key]) => !isIgnored(key)))
        : input,
    z.strictObject(shape),
  );
}

export const specSchema = specObject(specShape).meta({ id: "Spec" });

export type SpecSource = z.infer<typeof specSchema>;
export type FieldRuleSource = z.infer<typeof fieldRuleSchema>;

export type Labels = z.infer<typeof labelsSchema>;

/** What a workflow must have to match a filter. A bare key is left out, since the list `["key=value"]` lacks it. */
export function wantedLabels(filter: Labels = []): string[] {
  return Array.isArray(filter) ? filter : Object.entries(filter).map(([key, value]) => `${key}=${value}`);
}

export function flattenLabels(labels: Labels = []): string[] {
  return Array.isArray(labels)
    ? labels
    : Object.entries(labels).flatMap(([key, value]) => [key, `${key}=${value}`]);
}
