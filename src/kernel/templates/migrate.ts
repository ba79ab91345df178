import { z } from "zod";
import type { Draft, TemplateVersions } from "../commit/draft.js";
import { defineOperation } from "../commit/operation.js";
import { storeSpec } from "../lifecycle/spec-operations.js";
import { parseInput } from "../parse-input.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { sortable } from "../state/records.js";
import { type SpecSource, labelsSchema } from "../workflow/spec-schema.js";
import { mergeSpec } from "./merge-spec.js";
import { Migration, stepsAfter } from "./records.js";
import { parseTemplate, templateDigest } from "./spec.js";
import { migrateState } from "./state.js";
import { stepWarnings } from "./step-warnings.js";
import { findWidenings, wideningShape } from "./widening.js";

const ids = (description: string) => z.array(z.string()).describe(description);

const result = z.object({
  template: z.string(),
  from: z.int().describe("The version that it was on."),
  templateVersion: z.int(),
  changed: z.int().describe("How many fields were patched, moved or deleted."),
  staleTasks: ids("Running tasks that were given an input which has changed."),
  staleApprovals: ids("Approvals that cite a changed field."),
  expiredProposals: ids("Pending proposals to which the steps could not be applied."),
  keptEdits: ids("What was edited in the workflow's own spec, and stays so."),
  replacedEdits: ids("What was edited there, and gives way to a change in the template."),
  warnings: ids("In a dry run: the steps that can match no field of this workflow.").optional(),
  ...z.object(wideningShape).partial().shape,
});

export type MigrationResult = z.infer<typeof result>;

export const migrateWorkflow = defineOperation({
  name: "workflow.migrate",
  description:
    "Applies the steps of each version up to this one, and then its spec. For the creator. Only a dry run gives `widens`.",
  input: { templateVersion: schemas.integer(1).optional().describe("The latest by default.") },
  result,
  async apply(draft, input) {
    const before = draft.access;
    before.requireCreator("migrate the workflow");
    const { template, from, versions } = await loadVersions(draft, input.templateVersion);
    const { version: templateVersion, spec: text } = versions.target;
    const unchanged = { changed: 0, staleTasks: [], staleApprovals: [], expiredProposals: [] };
    const noWidenings = draft.request.dryRun && { widens: [], newMembers: [] };
    if (templateVersion === from)
      return {
        template,
        from,
        templateVersion,
        ...unchanged,
        keptEdits: [],
        replacedEdits: [],
        ...noWidenings,
      };

    const { spec, ...edits } = mergeSpec(
      parseTemplate(versions.base).spec,
      before.spec.source,
      parseTemplate(text).spec,
    );
    parseInput(labelsSchema.optional(), spec.labels, "With the new version's, the workflow's labels");
    await storeSpec(draft, spec, { templateVersion, templateDigest: templateDigest(text) });
    for (const { version, migration } of versions.between) {
      const op = version === templateVersion ? "workflow.migrate" : undefined;
      await draft.put(Migration, sortable(version), { meta: { from }, value: migration }, op);
    }
    const steps = await stepsAfter(draft.state, from);
    const changes = await migrateState(draft, steps, before);
    const widenings = draft.request.dryRun && (await findWidenings(draft, before, steps));
    const warnings = draft.request.dryRun ? warningsFor(before.spec.source, versions) : [];
    return {
      template,
      from,
      templateVersion,
      ...changes,
      ...edits,
      ...widenings,
      ...(warnings.length > 0 && { warnings }),
    };
  },
});

function warningsFor(own: SpecSource, { base, between }: TemplateVersions): string[] {
  const { spec } = parseTemplate(base);
  return between.flatMap((version, index) => {
    const before = parseTemplate(between[index - 1]?.spec ?? base).spec;
    return stepWarnings(mergeSpec(spec, own, before).spec, version);
  });
}

async function loadVersions(
  { access, ledger }: Draft,
  to: number | undefined,
): Promise<{ template: string; from: number; versions: TemplateVersions }> {
  const { template, templateVersion: from = 0, templateDigest: digest } = access.workflow;
  if (template === undefined)
    throw new Refusal(
      "invalid_transition",
      "The workflow was not started from a template. Replace its spec instead.",
    );
  if (to !== undefined && to < from)
    throw new Refusal(
      "invalid_transition",
      `The workflow is on version ${from}, and migrations only lead forward. Add a version that undoes the change.`,
    );
  const versions = await ledger.environment.loadTemplate?.(template, from, to);
  if (!versions) throw new Error("No templates can be loaded here");
  // An import can bring a workflow to a project whose template of that name is another.
  if (templateDigest(versions.base) !== digest)
    throw new Refusal(
      "invalid_transition",
      `Version ${from} of ${quote(template)} in this project is not the one that the workflow is on, so its steps may not fit. ` +
        "Import the workflow into a project that has the same versions.",
    );
  return { template, from, versions };
}
