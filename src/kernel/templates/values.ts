import type { Draft } from "../commit/draft.js";
import { sizeOfItems } from "../fields/list.js";
import { patched } from "../fields/operations.js";
import type { FieldMeta } from "../fields/records.js";
import { checkedText } from "../fields/reducers.js";
import { identityOf } from "../fields/union.js";
import { type Items, readItems } from "../fields/whole-field.js";
import { isJsonNumber, parseJson, splitArray } from "../json/index.js";
import { pathProblem } from "../names.js";
import { Refusal, asRefusal, quote } from "../refusal.js";
import type { StateRecord } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { encodeValue } from "../values.js";
import type { FieldRule } from "../workflow/field-rules.js";
import { isListReducer } from "../workflow/spec-schema.js";
import type { PathChange } from "./steps.js";

export interface MigratedField {
  readonly field: StateRecord<FieldMeta>;
  readonly items: Items | undefined;
}

const misfit = (detail: string): Refusal => new Refusal("schema_violation", detail);

export function requireRuleAt({ access }: Draft, path: string): FieldRule {
  const problem = pathProblem(path);
  if (problem) throw misfit(`The new path ${problem}.`);
  const rule = access.spec.fields.ruleFor(path);
  if (!rule)
    throw misfit(
      `No rule of the new spec covers ${quote(path)}. Add one, or a step that moves or deletes it.`,
    );
  return rule;
}

export function requireShape({ reducer }: FieldRule, { list }: FieldMeta): void {
  if (isListReducer(reducer) !== (list !== undefined))
    throw misfit(
      `It holds ${list ? "a list" : "a single value"}, which the reducer "${reducer}" cannot continue.`,
    );
}

export async function patchedText(
  draft: Draft,
  path: string,
  text: string,
  patches: PathChange["patches"],
): Promise<string> {
  for (const { version, patch } of patches) {
    const value = await patched({ draft, path }, text, patch, "json-patch").catch((error: unknown) => {
      const refusal = asRefusal(error);
      throw refusal
        ? new Refusal(refusal.code, `A step of version ${version} fails. ${refusal.detail}`)
        : error;
    });
    text = encodeValue(value, "The patched value");
  }
  return text;
}

/** The field, which `state` holds, as it would be at `path` after the patches. Refuses what the draft's spec would not take. */
export async function migrateField(
  draft: Draft,
  state: Records,
  old: StateRecord<FieldMeta>,
  path: string,
  patches: PathChange["patches"],
): Promise<MigratedField> {
  const rule = requireRuleAt(draft, path);
  requireShape(rule, old.meta);
  const identity = rule.reducer === "union" ? (rule.source.key ?? (true as const)) : undefined;
  const migrate = async (stored: string, what: string): Promise<string> => {
    const text = await patchedText(draft, path, stored, patches);
    const value = parseJson(text);
    await checkedText({ draft, path, rule }, value, what);
    if (["sum", "min", "max"].includes(rule.reducer) && !isJsonNumber(value))
      throw misfit(`It holds no number, which the reducer "${rule.reducer}" needs.`);
    if (typeof identity === "string" && identityOf(value, identity) === undefined)
      throw misfit(`${what} lacks the member ${quote(identity)}, which is the union's key.`);
    return text;
  };
  if (!old.meta.list)
    return {
      field: { ...old, key: path, value: await migrate(old.value ?? "null", "The value") },
      items: undefined,
    };

  const { added, authors } = await readItems(state, old.key, old.meta.list);
  const texts: string[] = [];
  for (const item of splitArray(added)) texts.push(await migrate(item, `Item ${texts.length}`));
  const { itemTtlSeconds } = rule.source;
  const list = { ...old.meta.list, bytes: sizeOfItems(texts), identity, itemTtlSeconds };
  return {
    field: { ...old, key: path, meta: { ...old.meta, list } },
    items: { added: `[${texts.join(",")}]`, authors },
  };
}

/** Whether `present` holds the very same text already. */
export async function holdsAlready(
  state: Records,
  present: StateRecord<FieldMeta> | undefined,
  { field, items }: MigratedField,
): Promise<boolean> {
  if (present?.key !== field.key || present.value !== field.value) return false;
  const { list } = present.meta;
  return (
    !list ||
    (list.bytes === field.meta.list?.bytes &&
      (await readItems(state, present.key, list)).added === items?.added)
  );
}
