import type { CommitRequest, Draft } from "../kernel/commit/draft.js";
import { Refusal, asRefusal, quote } from "../kernel/refusal.js";
import { ONLY } from "../kernel/state/records.js";
import { parseTemplate, templateDigest, withOverrides } from "../kernel/templates/spec.js";
import { Workflow, templateOf } from "../kernel/workflow/records.js";
import type { SpecSource } from "../kernel/workflow/spec-schema.js";
import { loadSpec } from "../kernel/workflow/spec.js";
import { randomId } from "../store/random.js";
import { unlessGone } from "../store/reading/unless-gone.js";
import { requireTemplate } from "../store/templates.js";
import type { Caller } from "./caller.js";
import { commit } from "./commits.js";

interface CreateRequest extends SpecSource, Pick<CommitRequest, "reason" | "correlationId" | "receipt"> {
  readonly id?: string | undefined;
  readonly template?: string | undefined;
  readonly templateVersion?: number | undefined;
  readonly ops?: CommitRequest["ops"] | undefined;
}

type Creation = NonNullable<CommitRequest["create"]>;

export async function createWorkflow(caller: Caller, request: CreateRequest) {
  const { id = randomId("wf"), template, templateVersion, ops = [], ...rest } = request;
  const { reason, correlationId, receipt, ...given } = rest;
  requireTemplateName(request);
  let create: Omit<Creation, "id"> =
    template === undefined ? { spec: given } : await fromTemplate(caller, template, templateVersion, given);
  const { workflow, seq, status, results } = await commit(caller, {
    create: { id, ...create },
    ops,
    reason,
    correlationId,
    receipt,
  });
  // A retry must name the version that its first attempt took.
  if (template !== undefined && templateVersion === undefined && caller.idempotency())
    create = (await unlessGone(asCreated(caller, workflow))) ?? create;
  const { goal, labels = [] } = create.spec;
  const from = { template, templateVersion: create.from?.templateVersion };
  return { id: workflow, seq, status, goal, labels, creator: caller.actor.agent, ...from, results };
}

export function requireTemplateName({
  template,
  templateVersion,
}: Pick<CreateRequest, "template" | "templateVersion">): void {
  if (template === undefined && templateVersion !== undefined)
    throw new Refusal("invalid_request", "body.templateVersion: needs `template`, the template's name.");
}

async function fromTemplate(
  { store, actor }: Caller,
  template: string,
  version: number | undefined,
  { goal, labels, ...rules }: SpecSource,
): Promise<Omit<Creation, "id">> {
  const [extra] = Object.keys(rules);
  if (extra !== undefined)
    throw new Refusal(
      "invalid_request",
      `body.${extra}: comes from the template. Beside \`template\`, send only id, goal, labels and ops.`,
    );
  const stored = await requireTemplate(store.database, actor.project, template, version);
  const { ops, spec } = parseTemplate(stored.spec);
  const seed = async (draft: Draft): Promise<void> => {
    for (const [index, input] of ops.entries())
      await draft.apply(input).catch((error: unknown) => {
        const refusal = asRefusal(error);
        if (!refusal) throw error;
        const { code, detail, members } = refusal;
        throw new Refusal(code, `ops[${index}] of the template ${quote(template)}: ${detail}`, members);
      });
  };
  const from = { template, templateVersion: stored.version, templateDigest: templateDigest(stored.spec) };
  return { spec: withOverrides(spec, { goal, labels }), isSpecStored: true, from, seed };
}

function asCreated({ store, reader }: Caller, workflow: string): Promise<Omit<Creation, "id"> | undefined> {
  return store.readPinned({ ...reader, workflow }, async ({ state }) => {
    const meta = (await state.at(1).get(Workflow, ONLY))?.meta;
    return meta && { spec: (await loadSpec(state.at(1), meta)).source, from: templateOf(meta) };
  });
}
