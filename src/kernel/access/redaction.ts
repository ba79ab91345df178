import { type Json, isJsonObject, parseJson, setMember, stringifyJson } from "../json/index.js";

export const REDACTED = "[redacted]";

export type Pointer = readonly string[];

/** The stored text with the pointed-at parts masked; the very same string if none is there. */
export function redact(text: string, pointers: readonly Pointer[]): string {
  if (pointers.length === 0) return text;
  const value = parseJson(text);
  const masked = pointers.reduce(mask, value);
  return masked === value ? text : stringifyJson(masked);
}

/** For an array of a reducer's inputs, where positions mean nothing: each pointer applies to every element. */
export function perElement(pointers: readonly Pointer[]): Pointer[] {
  return pointers.flatMap((pointer) => {
    const asWritten = ["*", ...pointer];
    return isPosition(pointer[0]) ? [asWritten, ["*", ...pointer.slice(1)]] : [asWritten];
  });
}

function isPosition(step: string | undefined): boolean {
  return step !== undefined && /^(\d+|\*|-)$/.test(step);
}

function mask(value: Json, pointer: Pointer): Json {
  const [step, ...rest] = pointer;
  if (step === undefined) return REDACTED;
  if (Array.isArray(value)) {
    // A member's name applies to each element, so wrapping a secret in an array does not publish it.
    const masked = value.map((element, index) => {
      if (!isPosition(step)) return mask(element, pointer);
      return step === "*" || step === "-" || step === String(index) ? mask(element, rest) : element;
    });
    return masked.some((element, index) => element !== value[index]) ? masked : value;
  }
  if (!isJsonObject(value)) return value;
  const masked = {};
  let changed = false;
  for (const [key, member] of Object.entries(value)) {
    const hit = step === "*" || step === key;
    const shown = hit ? mask(member, rest) : member;
    changed ||= shown !== member;
    setMember(masked, key, shown);
  }
  return changed ? masked : value;
}
