import type { Access } from "../access/access.js";
import { perElement, redact } from "../access/redaction.js";
import { RawJson } from "../json/index.js";
import { describeBytes, limits } from "../limits.js";
import { Refusal, quote } from "../refusal.js";
import type { Revision, StateRecord } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { chunksOf, joinArrays } from "./list.js";
import { Field, type FieldMeta } from "./records.js";

export function sizeOfField({ meta, value }: StateRecord<FieldMeta>): number {
  return meta.list?.bytes ?? value?.length ?? 0;
}

/** A field's whole value as stored, unmasked: for rules, never for replies. Undefined if it was erased. */
export async function storedText(state: Records, field: StateRecord<FieldMeta>): Promise<string | undefined> {
  const { key: path, meta, value } = field;
  if (!meta.list) return value;
  if (meta.list.bytes > limits.replyBytes) {
    throw new Refusal(
      "too_large",
      `The list ${quote(path)} is over ${describeBytes(limits.replyBytes)}. Read it in pages from …/items/${path}.`,
      { path },
    );
  }
  const chunks: string[] = [];
  for await (const { added } of chunksOf(state, path, meta.list)) chunks.push(added);
  return chunks.length === 0 && meta.list.count > 0 ? undefined : joinArrays(chunks);
}

/** A field's value as this agent may see it: undefined if hidden or erased. `state` may be a past one. */
export async function visibleValue(
  state: Records,
  access: Access,
  field: StateRecord<FieldMeta>,
): Promise<RawJson | undefined> {
  if (!(await access.canRead(field.key))) return undefined;
  const text = await storedText(state, field);
  if (text === undefined) return undefined;
  const pointers = await access.redactions(field.key);
  return new RawJson(redact(text, field.meta.list ? perElement(pointers) : pointers));
}

/** An array of items, or of a reducer's operands, of a readable field, masked for this agent. */
export async function visibleItems(access: Access, path: string, arrayText: string): Promise<string> {
  return redact(arrayText, perElement(await access.redactions(path)));
}

/**
 * What a commit did to a field, as this agent may see it. `value` is the items that it added to a list, or any
 * other field's resulting value; `added` is what it fed `merge`, `sum`, `min` or `max`.
 */
export async function visibleChange(
  access: Access,
  { key: path, meta, value, added, erased }: Revision<FieldMeta>,
): Promise<{ value?: RawJson | undefined; added?: RawJson | undefined; erased?: true } | undefined> {
  if (!(await access.canRead(path))) return undefined;
  if (erased) return { erased };
  const items = added === undefined ? undefined : new RawJson(await visibleItems(access, path, added));
  if (meta?.list) return { value: items };
  return {
    value: value === undefined ? undefined : new RawJson(redact(value, await access.redactions(path))),
    added: items,
  };
}

/** The fields at or under a prefix, in path order, whether readable or not. */
export async function* fieldsUnder(
  state: Records,
  prefix: string,
  after?: string,
): AsyncIterable<StateRecord<FieldMeta>> {
  const exact = prefix !== "" && after === undefined ? await state.get(Field, prefix) : undefined;
  if (exact) yield exact;
  yield* state.scan(Field, { prefix: prefix === "" ? "" : `${prefix}/`, after });
}
