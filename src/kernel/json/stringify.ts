import { canonicalNumber } from "./decimal.js";
import { ExactNumber, RawJson, isContainer, type Json, type JsonObject } from "./value.js";

const VALUES_PER_STEP = 4096;

/** Compact, well-formed JSON. Undefined members are dropped, as by JSON.stringify. */
export function stringifyJson(value: unknown): string {
  return writeIfSpecial(value) ?? writePlain(value) ?? "null";
}

/** One text for all equal values: keys sorted by UTF-16 unit, one spelling for each number. */
export function canonicalJson(value: Json): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (value instanceof ExactNumber) return canonicalNumber(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  const members: string[] = [];
  for (const key of Object.keys(value).sort()) {
    const member = value[key];
    if (member !== undefined) members.push(`${JSON.stringify(key)}:${canonicalJson(member)}`);
  }
  return `{${members.join(",")}}`;
}

/** The text of `canonicalJson`, with a pause after every few thousand values. */
export function* canonicalJsonInSteps(whole: Json): Generator<void, string> {
  let count = 0;

  function* write(value: Json[] | JsonObject): Generator<void, string> {
    const keys = Array.isArray(value) ? undefined : Object.keys(value).sort();
    const parts: string[] = [];
    for (const key of keys ?? (value as Json[]).keys()) {
      if (++count % VALUES_PER_STEP === 0) yield;
      const part = (value as JsonObject)[key];
      if (part === undefined) continue;
      const text = isContainer(part) ? yield* write(part) : canonicalJson(part);
      parts.push(keys ? `${JSON.stringify(key)}:${text}` : text);
    }
    return keys ? `{${parts.join(",")}}` : `[${parts.join(",")}]`;
  }

  return isContainer(whole) ? yield* write(whole) : canonicalJson(whole);
}

/** Undefined for a value that holds no exact number or raw JSON: the native writer is faster there. */
function writeIfSpecial(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (value instanceof ExactNumber || value instanceof RawJson) return value.text;
  if (Array.isArray(value)) {
    const special = value.map(writeIfSpecial);
    if (special.every((text) => text === undefined)) return undefined;
    return `[${Array.from(special, (text, index) => text ?? writePlain(value[index]) ?? "null").join(",")}]`;
  }
  const members = value as Record<string, unknown>;
  let special: Map<string, string> | undefined;
  for (const key in members) {
    const text = writeIfSpecial(members[key]);
    if (text !== undefined) (special ??= new Map()).set(key, text);
  }
  if (special === undefined) return undefined;
  let written = "";
  for (const key in members) {
    const member = members[key];
    if (member !== undefined)
      written += `${written === "" ? "" : ","}${writePlain(key) ?? ""}:${special.get(key) ?? writePlain(member) ?? "null"}`;
  }
  return `{${written}}`;
}

function writePlain(value: unknown): string | undefined {
  return JSON.stringify(value);
}
