import { requireLease } from "../../kernel/access/lease.js";
import { perElement, redact } from "../../kernel/access/redaction.js";
import { storedText } from "../../kernel/fields/reading.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import type { Snapshot } from "../../kernel/state/snapshot.js";
import { holdSource } from "../../store/memories/rows.js";
import type { Reading } from "../../store/store.js";
import { requireField } from "../../views/fields.js";
import { type Remembered, type Source, type Written, rememberOne } from "./write.js";
import type { Writer } from "./writer.js";

export interface Promoted {
  readonly text: string;
  readonly source: Source;
}

/** A field as the text of a memory: a string as it is, anything else as JSON. A given `text` stands in for its value. */
export async function readForPromotion(
  { head, state, access }: Reading<Snapshot>,
  { path, text: wording, lease }: { path: string; text?: string | undefined; lease: string | undefined },
): Promise<Promoted> {
  if (lease !== undefined) await requireLease(state, lease, access.agent);
  const field = await requireField(state, access, path);
  const source = { pk: head.pk, workflow: access.workflow.id, path, version: field.version };
  if (wording !== undefined) return { text: wording, source };
  const stored = await storedText(state, field);
  if (stored === undefined) throw erased(path);
  // Whoever can open the scope will read it, so the promoter's own exemptions do not count.
  const pointers = (access.spec.fields.ruleFor(path)?.redact ?? []).map(({ pointer }) => pointer);
  const json = redact(stored, field.meta.list ? perElement(pointers) : pointers);
  const text = json.startsWith('"') ? (JSON.parse(json) as string) : json;
  if (!/\S/.test(text))
    throw new Refusal("invalid_request", `${quote(path)} is blank. Give \`text\`.`, { path });
  return { text, source };
}

export async function promote(writer: Writer, scope: string, entry: Remembered & Promoted): Promise<Written> {
  const { pk, path, version } = entry.source;
  if (!(await holdSource(writer.session, pk, path, version))) throw erased(path);
  return rememberOne(writer, scope, entry);
}

function erased(path: string): Refusal {
  const detail = `The value of ${quote(path)} has been erased, so there is nothing to promote.`;
  return new Refusal("not_found", detail, { path });
}
