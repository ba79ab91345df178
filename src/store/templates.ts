import type { Selectable } from "kysely";
import type { TemplateVersions } from "../kernel/commit/draft.js";
import { Refusal, quote } from "../kernel/refusal.js";
import type { Session } from "./database/index.js";
import type { TemplateRow } from "./tables.js";

export type StoredTemplate = Selectable<TemplateRow>;

function versionsOf({ kysely }: Session, project: string, name: string) {
  return kysely.selectFrom("templates").where("project", "=", project).where("name", "=", name);
}

export function latestTemplate(
  session: Session,
  project: string,
  name: string,
): Promise<StoredTemplate | undefined> {
  return versionsOf(session, project, name)
    .selectAll()
    .orderBy("version", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** The latest version by default. */
export async function requireTemplate(
  session: Session,
  project: string,
  name: string,
  version?: number,
): Promise<StoredTemplate> {
  const latest = await latestTemplate(session, project, name);
  if (!latest)
    throw new Refusal(
      "not_found",
      `This project has no template ${quote(name)}. GET /v1/templates lists them.`,
    );
  if (version === undefined || version === latest.version) return latest;
  if (version > latest.version)
    throw new Refusal(
      "not_found",
      `The template ${quote(name)} has no version ${version}. Its latest is ${latest.version}.`,
    );
  return versionsOf(session, project, name)
    .selectAll()
    .where("version", "=", version)
    .executeTakeFirstOrThrow();
}

export async function loadTemplateVersions(
  session: Session,
  project: string,
  name: string,
  from: number,
  to: number | undefined,
): Promise<TemplateVersions> {
  const base = await requireTemplate(session, project, name, from);
  const target = await requireTemplate(session, project, name, to);
  const between = await versionsOf(session, project, name)
    .select(["version", "spec", "migration"])
    .where((eb) => eb.between("version", from + 1, target.version))
    .orderBy("version")
    .execute();
  return { base: base.spec, target, between };
}
