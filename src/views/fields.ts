import { z } from "zod";
import type { Access } from "../kernel/access/access.js";
import { fieldNotFound } from "../kernel/fields/operations.js";
import { fieldsUnder, sizeOfField, visibleValue } from "../kernel/fields/reading.js";
import { Field, type FieldMeta } from "../kernel/fields/records.js";
import { describeBytes, limits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import * as schemas from "../kernel/schemas.js";
import type { StateRecord } from "../kernel/state/records.js";
import type { Records } from "../kernel/state/snapshot.js";
import type { Reading } from "../store/store.js";
import { type Page, pageOf, afterKey } from "./page.js";
import { isFound, stateAt, type Listing, type Options, type ViewOf } from "./view.js";

const fieldExample = {
  path: "shared/plan",
  value: { steps: 3 },
  version: 4,
  updatedBy: "lead",
  updatedAt: "2030-01-31T12:00:00.000Z",
};

export const fieldSchema = z
  .object({
    path: z.string(),
    value: schemas.jsonValue
      .optional()
      .describe("Absent only if erased, or in a listing that leaves values out."),
    version: schemas.version,
    updatedBy: z.string(),
    updatedAt: schemas.replyTime,
    expiresAt: schemas.replyTime.optional(),
    itemCount: z.int().optional().describe("For a list."),
    needsCompaction: z.literal(true).optional().describe("The list is past its rule's `compactAfter`."),
    tooLarge: z
      .literal(true)
      .optional()
      .describe("The list is left out for its size; read it from `…/items`."),
    erased: z.literal(true).optional(),
  })
  .meta({ id: "Field", examples: [fieldExample] });

const stateExample = { seq: 4, fields: { "shared/plan": { steps: 3 } }, versions: { "shared/plan": 4 } };

export const stateSchema = z
  .object({
    seq: schemas.seq,
    fields: z.record(z.string(), schemas.jsonValue),
    versions: z.record(z.string(), schemas.version),
  })
  .meta({ id: "State", examples: [stateExample] });

type FieldRecord = StateRecord<FieldMeta>;
type FieldView = ViewOf<typeof fieldSchema> & { version: number };

function describeField(access: Access, { key: path, version, agent, at, meta }: FieldRecord): FieldView {
  const compactAfter = meta.list && access.spec.fields.ruleFor(path)?.source.compactAfter;
  return {
    path,
    value: undefined,
    version,
    updatedBy: agent,
    updatedAt: schemas.formatTime(at),
    expiresAt: meta.expiresAt && schemas.formatTime(meta.expiresAt),
    itemCount: meta.list?.count,
    needsCompaction: (meta.list?.count ?? 0) > (compactAfter ?? Infinity) || undefined,
  };
}

async function withValue(state: Records, access: Access, field: FieldRecord): Promise<FieldView> {
  const value = await visibleValue(state, access, field);
  return { ...describeField(access, field), value, erased: value ? undefined : true };
}

export async function requireField(state: Records, access: Access, path: string): Promise<FieldRecord> {
  await access.requireRead(path);
  const field = await state.get(Field, path);
  if (field) return field;
  access.spec.fields.requireRule(path);
  throw fieldNotFound(path);
}

export async function readField(reading: Reading, path: string, at: number | undefined): Promise<FieldView> {
  const state = stateAt(reading, at);
  return withValue(state, reading.access, await requireField(state, reading.access, path));
}

export function listFields(
  reading: Reading,
  {
    prefix = "",
    search,
    values = true,
    at,
    cursor,
    limit,
  }: Listing<{ prefix: string; search: string; values: boolean }>,
): Promise<Page<FieldView>> {
  const { access } = reading;
  const state = stateAt(reading, at);
  return pageOf(fieldsUnder(state, prefix, afterKey(cursor)), limit, async (field) => {
    if (!isFound(search, field.key) || !(await access.canRead(field.key))) return undefined;
    const bytes = sizeOfField(field);
    const tooLarge = (values && bytes > limits.replyBytes) || undefined;
    if (!values || tooLarge)
      return { item: { ...describeField(access, field), tooLarge }, position: field.key };
    return { item: await withValue(state, access, field), position: field.key, bytes };
  });
}

export async function readState(
  reading: Reading,
  { prefix = "", at }: Options<{ prefix: string; at: number }>,
): Promise<ViewOf<typeof stateSchema>> {
  const { access } = reading;
  const state = stateAt(reading, at);
  const values: [string, unknown][] = [];
  const versions: [string, number][] = [];
  let bytes = 0;
  for await (const field of fieldsUnder(state, prefix)) {
    if (!(await access.canRead(field.key))) continue;
    bytes += sizeOfField(field) + 2 * field.key.length;
    if (bytes > limits.replyBytes) {
      throw new Refusal(
        "too_large",
        `The state is over ${describeBytes(limits.replyBytes)}. Read it in pages from …/fields?at=${state.seq}, and long lists from …/items/{path}.`,
      );
    }
    values.push([field.key, await visibleValue(state, access, field)]);
    versions.push([field.key, field.version]);
  }
  return { seq: state.seq, fields: Object.fromEntries(values), versions: Object.fromEntries(versions) };
}
