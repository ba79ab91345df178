import { z } from "zod";
import { ExactNumber, type Json, isJsonObject, setMember } from "./json/index.js";
import { limits, approvalLimits } from "./limits.js";
import {
  ARTIFACT_PREFIX,
  agentProblem,
  keyTextProblem,
  nameProblem,
  namePatternProblem,
  pathProblem,
} from "./names.js";

export function checkedString(problemOf: (text: string) => string | undefined): z.ZodString {
  return z.string().check((context) => {
    const message = problemOf(context.value);
    if (message) context.issues.push({ code: "custom", message, input: context.value });
  });
}

/** Python writes `60.0`, which the lossless parser keeps as written; the envelope wants the number. */
function unwrapNumber(input: unknown): unknown {
  return input instanceof ExactNumber ? Number(input.text) : input;
}

export function number(schema: z.ZodNumber): z.ZodType<number> {
  return z.preprocess(unwrapNumber, schema);
}

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  return number(z.int().min(min).max(max));
}

// zod drops a `__proto__` key without a word, so it passes through under a name that no valid key has.
const PROTO_STAND_IN = "\0__proto__";

function renameKey<Value>(object: Record<string, Value>, from: string, to: string): Record<string, Value> {
  if (!Object.hasOwn(object, from)) return object;
  const renamed = {};
  for (const [key, value] of Object.entries(object))
    setMember(renamed, key === from ? to : key, value as Json);
  return renamed;
}

/** An object whose keys the caller chooses. */
export function dictionary<Value>(
  keyProblem: (key: string) => string | undefined,
  value: z.ZodType<Value>,
  maxEntries: number,
): z.ZodType<Record<string, Value>> {
  const key = checkedString((text) => (text === PROTO_STAND_IN ? undefined : keyProblem(text)));
  return z.preprocess(
    (input, context) => {
      if (!isJsonObject(input)) return input;
      // Counted first, so that an oversized object costs no check of its entries.
      if (Object.keys(input).length <= maxEntries) return renameKey(input, "__proto__", PROTO_STAND_IN);
      context.issues.push({ code: "custom", message: `has more than ${maxEntries} entries`, input });
      return {};
    },
    z.record(key, value).overwrite((entries) => renameKey(entries, PROTO_STAND_IN, "__proto__")),
  );
}

/** A field path or `artifact:NAME`. */
export function referenceProblem(text: string): string | undefined {
  return pathProblem(text.startsWith(ARTIFACT_PREFIX) ? text.slice(ARTIFACT_PREFIX.length) : text);
}

/** For a named schema of its own. One made from `jsonValue` is a bare `$ref`, which generated clients cannot follow. */
export const anyJson = z.custom<Json>((input) => input !== undefined, "is required; any JSON value will do");
export const jsonValue = anyJson.meta({
  id: "JsonValue",
  description: "Any JSON value. It comes back as it was written.",
});

export const path = checkedString(pathProblem).meta({
  description: "A slash-separated field path.",
  examples: ["shared/plan"],
});
export const reference = checkedString(referenceProblem).describe("A field path, or `artifact:NAME`.");
export const prefix = checkedString((text) =>
  /^\/?$/.test(text) ? undefined : pathProblem(text.replace(/\/$/, "")),
)
  .overwrite((text) => text.replace(/\/$/, ""))
  .describe("Whole leading segments of a path.");
export const name = checkedString(nameProblem);
export const agentName = checkedString(agentProblem);
export const namePattern = checkedString(namePatternProblem).describe(
  "A name, or the start of one followed by `*`.",
);
export const version = integer(0).describe("The `seq` of the commit that last changed it; 0 means absent.");
export const seq = integer(0).describe("A commit's number in its workflow.");
export const seconds = number(z.number().positive().max(limits.durationSeconds));
export const priority = integer(0, 3);
export const prose = z.string().max(limits.reasonCharacters);
export const correlationId = checkedString((text) => keyTextProblem(text, limits.correlationIdBytes));
export const reads = dictionary(referenceProblem, version, limits.readsPerCommit).describe(
  "The versions that the agent relied on. The commit is refused if any has moved.",
);

/** RFC 3339, which allows a space for the `T` (as Python and psql print it) and lower case; also strftime's `+0100`. */
export const time = z.preprocess(
  (input) =>
    typeof input === "string"
      ? input
          .toUpperCase()
          .replace(/^(.{10}) /, "$1T")
          .replace(/ (?=\d\d:?\d\d$)/, "+")
          .replace(/(?<=[+-]\d\d)(?=\d\d$)/, ":")
      : input,
  z.iso.datetime({
    offset: true,
    error: "must be an RFC 3339 time with its zone, such as 2030-01-31T12:00:00Z",
  }),
);

export const replyTime = z.string().meta({ format: "date-time" });

export function formatTime(epochMilliseconds: number): string {
  return new Date(epochMilliseconds).toISOString();
}

export function secondsAfter(epochMilliseconds: number, duration: number): number {
  return epochMilliseconds + Math.ceil(duration * 1000);
}

export const title = z.string().min(1).max(approvalLimits.titleCharacters);
export const effectId = checkedString(pathProblem).describe("Names one action, such as `refund-1042`.");

/** The latest time that a reply can show. */
export const LAST_TIME = Date.UTC(9999, 11, 31);
