import { z } from "zod";
import type { Access } from "../access/access.js";
import { hasEffectRight } from "../access/effect-rights.js";
import { grantsOf } from "../access/grants.js";
import type { Pointer } from "../access/redaction.js";
import type { Draft } from "../commit/draft.js";
import { parseErasablePath } from "../fields/erasable.js";
import { heldPath } from "../fields/records.js";
import { parsePointer } from "../json/index.js";
import { templateLimits } from "../limits.js";
import { Artifact, artifactNamedBy, artifactReference } from "../references/artifact.js";
import { canReadReference } from "../references/references.js";
import type { BoundSelectors } from "../workflow/field-rules.js";
import { isRoleSelector } from "../workflow/selectors.js";
import type { CompiledSpec } from "../workflow/spec.js";
import { type PathChange, type Step, changeOfPath } from "./steps.js";

export const wideningSchema = z
  .object({
    path: z
      .string()
      .describe(
        "A field, `artifact:NAME` or `/effects/ID`. One that you may not read stands under its rule's pattern.",
      ),
    movedTo: z
      .string()
      .optional()
      .describe("Set if they can read it there. Otherwise it is at `path`, or in its history."),
    agents: z.array(z.string()).describe("Who could not read all of it so far: names, or patterns of names."),
  })
  .meta({ id: "Widening" });

type Widening = z.infer<typeof wideningSchema>;

export const wideningShape = {
  widens: z.array(wideningSchema).describe("Old values that more agents could read afterwards."),
  mayWidenMore: z.literal(true).optional().describe("The search stopped at its limit."),
  newMembers: z
    .array(z.string())
    .describe("They see the workflow's tasks, questions and log from the start."),
};

export type Widenings = z.infer<z.ZodObject<typeof wideningShape>>;

/** One agent's rights under the old spec and under the new. */
type Rights = readonly [before: Access, after: Access];

/** Read rules cover history too, so this looks at every path that ever held a value. */
export async function findWidenings(
  draft: Draft,
  before: Access,
  steps: readonly Step[],
): Promise<Widenings> {
  const after = draft.access;
  const rightsOf = (agent: string): Rights => [before.of(agent), after.of(agent)];
  const granted = (await grantsOf(draft.state)).map(({ agent }) => agent);
  const names = new Set([
    before.workflow.creator,
    ...namesIn(before.spec),
    ...namesIn(after.spec),
    ...granted,
  ]);
  const members = [...names].map(rightsOf).filter(([, is]) => is.isMember);
  const newMembers = members.filter(([was]) => !was.isMember).map(([{ agent }]) => agent);
  const widens = new Map<string, Widening>();
  let checks = 0;

  for await (const path of everHeldPaths(draft)) {
    const change = isField(path) ? changeOfPath(steps, path) : undefined;
    for (const to of new Set([path, change?.to ?? path])) {
      // An `{agent}` rule names whoever a segment does.
      const candidates = [
        ...members,
        ...to
          .split("/")
          .map(rightsOf)
          .filter(([, is]) => isBound(is, to)),
      ];
      checks += candidates.length;
      if (checks > templateLimits.readChecks || widens.size === templateLimits.pathsShown)
        return { widens: [...widens.values()], mayWidenMore: true, newMembers };
      await draft.yieldIfBusy();
      const agents = new Set<string>();
      for (const rights of candidates)
        if (await gains(rights, path, to, to === change?.to ? change.patches : []))
          agents.add(rights[0].agent);
      if (agents.size === 0) continue;
      const isShown = await canRead(before, path);
      const [shown, shownTo] = isShown
        ? [path, to]
        : [patternOf(before.spec, path), patternOf(after.spec, to)];
      // A name that only a hidden path gave would tell of that path.
      const named = [...agents].map((agent) => (isShown || names.has(agent) ? agent : "{agent}"));
      const movedTo = to === path ? undefined : shownTo;
      const key = JSON.stringify([shown, movedTo]);
      const all = new Set([...(widens.get(key)?.agents ?? []), ...named]);
      widens.set(key, { path: shown, movedTo, agents: [...all].slice(0, templateLimits.agentsShown) });
    }
  }
  return { widens: [...widens.values()], newMembers };
}

async function* everHeldPaths({ before }: Draft): AsyncIterable<string> {
  const seen = new Set<string>();
  for await (const { kind, key } of before.changesAfter(0)) {
    const path = kind === Artifact.name ? artifactReference(key) : heldPath(kind, key);
    if (path === undefined || seen.has(path) || parseErasablePath(path)?.kind === "question") continue;
    seen.add(path);
    yield path;
  }
}

/** A pattern, taken as a name, has the rights of the agents that it matches and that nothing else names. */
function namesIn({ source: { agents, fields = {}, artifacts = {}, effects = {} } }: CompiledSpec): string[] {
  const selectors = [
    ...[fields, artifacts, effects].flatMap((rules) =>
      Object.values(rules).flatMap(({ read = [] }: { read?: string[] }) => read),
    ),
    ...Object.values(fields).flatMap(({ redact = [] }) => redact.flatMap(({ except = [] }) => except)),
  ];
  const named = selectors.filter((selector) => !isRoleSelector(selector) && !/^(\{|\*$)/.test(selector));
  return [...(agents ? Object.keys(agents) : ["*"]), ...named];
}

const isField = (path: string): boolean => !parseErasablePath(path) && artifactNamedBy(path) === undefined;

function canRead(access: Access, path: string): Promise<boolean> {
  const effect = parseErasablePath(path)?.id;
  return effect === undefined ? canReadReference(access, path) : hasEffectRight(access, "read", effect);
}

function patternOf(spec: CompiledSpec, path: string): string {
  if (isField(path)) return spec.fields.ruleFor(path)?.pattern ?? "**";
  return parseErasablePath(path) ? "/effects/**" : artifactReference("**");
}

/** The lists of selectors that open a value, or a part of it. */
function readersOf({ spec }: Access, path: string): BoundSelectors[] {
  const artifact = artifactNamedBy(path);
  if (artifact !== undefined) return [spec.artifacts.selectorsFor("read", artifact) ?? []].flat();
  const rule = isField(path) ? spec.fields.ruleFor(path) : undefined;
  return rule ? [rule.read, ...rule.redact.map(({ except }) => except)] : [];
}

function isBound(access: Access, path: string): boolean {
  return readersOf(access, path).some(({ bindings }) => bindings.agent === access.agent);
}

/** The tasks whose holders they admit, which any member may come to be. */
function holdersOf(access: Access, path: string): (string | undefined)[] {
  return readersOf(access, path).flatMap(({ selectors, bindings }) =>
    selectors.includes("{task}") ? [bindings.task] : [],
  );
}

async function gains(
  [was, is]: Rights,
  path: string,
  to: string,
  patches: PathChange["patches"],
): Promise<boolean> {
  const masks = isField(path) ? await was.redactions(path) : [];
  const couldRead = await canRead(was, path);
  if (couldRead && masks.length === 0) return false;
  if (is.isMember && holdersOf(is, to).some((task) => !holdersOf(was, path).includes(task))) return true;
  if (!(await canRead(is, to))) return false;
  if (!couldRead) return true;
  const newMasks = await is.redactions(to);
  const isMasked = (place: Pointer): boolean => newMasks.some((mask) => startsWith(place, mask));
  const carriedOut = patches.flatMap(({ patch }) => patch.flatMap((step) => ("from" in step ? step : [])));
  return (
    !masks.every(isMasked) ||
    carriedOut.some(
      ({ from, path: place }) =>
        masks.some((mask) => mayOverlap(parsePointer(from), mask)) && !isMasked(parsePointer(place)),
    )
  );
}

function startsWith(pointer: Pointer, start: Pointer): boolean {
  return start.every((step, index) => step === pointer[index]);
}

/** Errs towards yes: a mask reaches through arrays, and `*` stands for any member. */
function mayOverlap(place: Pointer, mask: Pointer): boolean {
  const names = (pointer: Pointer): Pointer => pointer.filter((step) => !/^(\d+|-)$/.test(step));
  const [a, b] = [names(place), names(mask.includes("*") ? mask.slice(0, mask.indexOf("*")) : mask)];
  return startsWith(a, b) || startsWith(b, a);
}
