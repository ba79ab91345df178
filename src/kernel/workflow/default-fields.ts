import type { FieldRuleSource } from "./spec-schema.js";

/** Stored specs rely on these as they are: a change would alter the rules of existing workflows. */
export const defaultFields: Readonly<Record<string, FieldRuleSource>> = {
  "agents/{agent}/**": { write: ["{agent}"], read: ["{agent}", "role:coordinator"] },
  "scratch/{agent}/**": { write: ["{agent}"], read: ["{agent}"], ttlSeconds: 3600 },
  "shared/**": { write: ["role:coordinator"], read: ["*"] },
  "coordinator/**": { write: ["role:coordinator"], read: ["role:coordinator"] },
  decisions: {
    write: ["*"],
    read: ["*"],
    reducer: "append",
    itemSchema: { type: "object", required: ["title", "chosen"], properties: { title: { type: "string" } } },
  },
  "tools/{agent}/*": {
    write: ["{agent}"],
    read: ["{agent}", "role:coordinator"],
    schema: { type: "object", required: ["tool", "raw"], properties: { tool: { type: "string" } } },
  },
};
