import { type Json, RawJson, depthOf, parseJson, stringifyJson } from "./json/index.js";
import { describeBytes, limits } from "./limits.js";
import { Refusal } from "./refusal.js";

/** A caller's value as the text to store, within the limits. `what` names it in a refusal. */
export function encodeValue(value: Json, what: string): string {
  if (depthOf(value) > limits.valueDepth) {
    throw new Refusal(
      "invalid_request",
      `${what} is nested deeper than ${limits.valueDepth} levels; flatten it.`,
    );
  }
  const text = stringifyJson(value);
  const bytes = Buffer.byteLength(text);
  if (bytes > limits.valueBytes) {
    throw new Refusal(
      "too_large",
      `${what} is ${describeBytes(bytes)} as JSON, over the limit of ${describeBytes(limits.valueBytes)}. ` +
        "Store it as an artifact, or split it.",
    );
  }
  return text;
}

export function decodeValue(text: string | undefined): Json | undefined {
  return text === undefined ? undefined : parseJson(text);
}

/** Stored text as a member of a reply, without parsing it. */
export function rawValue(text: string | undefined): RawJson | undefined {
  return text === undefined ? undefined : new RawJson(text);
}
