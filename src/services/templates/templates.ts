import type { Actor } from "../../kernel/access/actor.js";
import { RawJson, jsonEqual, parseJson, stringifyJson } from "../../kernel/json/index.js";
import { describeBytes, templateLimits } from "../../kernel/limits.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import type { StepSource } from "../../kernel/templates/steps.js";
import { type TemplateSpec, parseTemplate } from "../../kernel/templates/spec.js";
import { stepWarnings } from "../../kernel/templates/step-warnings.js";
import { randomId } from "../../store/random.js";
import { type StoredTemplate, latestTemplate, requireTemplate } from "../../store/templates.js";
import { type PageRequest, afterKey, pageOf } from "../../views/page.js";
import { type Caller, writeToProject } from "../caller.js";
import { commit } from "../commits.js";
import { requireProjectAdmin } from "../identity.js";

export async function putTemplate(
  caller: Caller,
  name: string,
  {
    spec,
    migration = [],
    name: named = name,
  }: { name?: string | undefined; spec: TemplateSpec; migration?: StepSource[] | undefined },
): Promise<{ name: string; version: number; warnings?: string[] }> {
  const { store, actor } = caller;
  const { project, agent } = actor;
  requireProjectAdmin(actor, "change a template");
  if (named !== name)
    throw new Refusal(
      "invalid_request",
      `body.name: ${quote(named)} is not the template ${quote(name)}. Leave it out.`,
    );
  const texts = { spec: stringifyJson(spec), migration: stringifyJson(migration) };
  if (Buffer.byteLength(texts.spec + texts.migration) > templateLimits.bytes)
    throw new Refusal(
      "too_large",
      `The template is over ${describeBytes(templateLimits.bytes)}. Send large values in each run's own \`ops\`.`,
    );
  // A version never changes, so one that could start no workflow is refused now.
  const { ops = [], ...rules } = spec;
  await commit(caller, { create: { id: randomId("wf"), spec: rules }, ops, dryRun: true });
  const isEqual = (stored: StoredTemplate): boolean =>
    (["spec", "migration"] as const).every((part) =>
      jsonEqual(parseJson(stored[part]), parseJson(texts[part])),
    );
  return writeToProject(caller, async (session) => {
    const replyFor = async (version: number) => {
      if (version === 1) return { name, version };
      const before = parseTemplate((await requireTemplate(session, project, name, version - 1)).spec);
      const warnings = stepWarnings(before.spec, { version, migration: texts.migration });
      return { name, version, ...(warnings.length > 0 && { warnings }) };
    };
    for (;;) {
      const latest = await latestTemplate(session, project, name);
      if (latest && isEqual(latest)) return replyFor(latest.version);
      const version = (latest?.version ?? 0) + 1;
      const added = await session.kysely
        .insertInto("templates")
        .values({ project, name, version, ...texts, created_at: store.now(), created_by: agent })
        .onConflict((conflict) => conflict.doNothing())
        .returning("version")
        .executeTakeFirst();
      // Otherwise another request took the number.
      if (added) return replyFor(version);
    }
  });
}

export async function readTemplate({ store, actor }: Caller, name: string, version: number | undefined) {
  requireWholeProject(actor);
  const stored = await requireTemplate(store.database, actor.project, name, version);
  return {
    ...describeTemplate(stored),
    spec: new RawJson(stored.spec),
    migration: new RawJson(stored.migration),
  };
}

export async function listTemplates({ store, actor }: Caller, { cursor, limit }: PageRequest) {
  requireWholeProject(actor);
  const latest = await store.database.kysely
    .selectFrom("templates")
    .distinctOn("name")
    .select(["name", "version", "created_at", "created_by"])
    .where("project", "=", actor.project)
    .where("name", ">", afterKey(cursor) ?? "")
    .orderBy("name")
    .orderBy("version", "desc")
    .limit(limit + 1)
    .execute();
  return pageOf(latest, limit, (row) => ({ item: describeTemplate(row), position: row.name }));
}

/** Any other token can start a workflow from a template, and as its creator read all that the template put there. */
function requireWholeProject({ workflow }: Actor): void {
  if (workflow !== undefined)
    throw new Refusal(
      "forbidden",
      "This token is limited to one workflow, and templates belong to the project.",
    );
}

function describeTemplate(row: Omit<StoredTemplate, "project" | "spec" | "migration">) {
  const { name, version, created_at, created_by } = row;
  return { name, version, createdAt: schemas.formatTime(created_at), createdBy: created_by };
}
