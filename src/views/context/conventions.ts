import { type Json, canonicalJson, isJsonObject, parseJson, stringifyJson } from "../../kernel/json/index.js";
import { ARTIFACT_PREFIX } from "../../kernel/names.js";
import type { Entry } from "./entry.js";

/** A tool's result without its raw output, which stays one read away. Any other value is left as it is. */
export function withoutRawOutput(entry: Entry): Entry {
  if (!/^tools\/[^/]+\/[^/]+$/.test(entry.name) || entry.value === undefined) return entry;
  const result = parseJson(entry.value);
  if (!isJsonObject(result) || !("raw" in result)) return entry;
  const { raw, normalized, ...rest } = result;
  const shown = {
    ...rest,
    normalized: rest.summary === undefined ? normalized : undefined,
    raw: namesArtifact(raw) ? raw : undefined,
  };
  return {
    ...entry,
    value: stringifyJson(shown),
    note: [entry.note ?? [], "raw output not shown"].flat().join("; "),
  };
}

function namesArtifact(raw: Json | undefined): boolean {
  const name =
    isJsonObject(raw) && Object.keys(raw).every((key) => key === "artifact" || key === "version")
      ? raw.artifact
      : raw;
  if (typeof name !== "string" || name.length > 600 || name.includes("\n")) return false;
  return name !== raw || name.startsWith(ARTIFACT_PREFIX);
}

/** Decisions, newest first, each marked if a later one names its title or `seq` in `supersedes`. */
export async function* markSuperseded(decisions: AsyncIterable<Entry>): AsyncIterable<Entry> {
  const supersededBy = new Map<string, string | undefined>();
  for await (const entry of decisions) {
    const decision = parseJson(entry.value ?? "null");
    const { title = null, supersedes = [] } = isJsonObject(decision) ? decision : {};
    const by = supersededBy.get(canonicalJson(title)) ?? supersededBy.get(canonicalJson(entry.version));
    for (const earlier of Array.isArray(supersedes) ? supersedes : [supersedes]) {
      if (earlier !== null) supersededBy.set(canonicalJson(earlier), entry.part);
    }
    yield by === undefined ? entry : { ...entry, note: `SUPERSEDED by ${by}` };
  }
}
