import { getMember, isJsonObject, setMember, type Json, type JsonObject } from "./value.js";

/** RFC 7396. Changes neither input; the result shares their untouched parts. */
export function applyMergePatch(document: Json | undefined, patch: Json): Json {
  if (!isJsonObject(patch)) return patch;
  const merged: JsonObject = isJsonObject(document) ? { ...document } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) Reflect.deleteProperty(merged, key);
    else setMember(merged, key, applyMergePatch(getMember(merged, key), value));
  }
  return merged;
}
