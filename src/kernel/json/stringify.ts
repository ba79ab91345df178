import { canonicalNumber } from "./decimal.js";
import { ExactNumber, RawJson, type Json } from "./value.js";

/** Compact, well-formed JSON. Undefined members are dropped, as by JSON.stringify. */
export function stringifyJson(value: unknown): string {
  const text: string | undefined = holdsText(value) ? write(value) : JSON.stringify(value);
  return text ?? "null";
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

function holdsText(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsText);
  if (value instanceof ExactNumber || value instanceof RawJson) return true;
  for (const key in value) {
    if (holdsText((value as Record<string, unknown>)[key])) return true;
  }
  return false;
}

function write(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (value instanceof ExactNumber || value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${Array.from(value, (item) => write(item) ?? "null").join(",")}]`;
  const object = value as Record<string, unknown>;
  if (typeof object.toJSON === "function") return JSON.stringify(object);
  let members = "";
  for (const key of Object.keys(object)) {
    const text = write(object[key]);
    if (text !== undefined) members += `${members === "" ? "" : ","}${JSON.stringify(key)}:${text}`;
  }
  return `{${members}}`;
}
