export type JsonErrorKind = "syntax" | "depth" | "size" | "number" | "patch" | "test" | "schema";

/** Its message names the cause, the place and the fix, and never quotes a stored value. */
export class JsonError extends Error {
  override readonly name = "JsonError";

  constructor(
    readonly kind: JsonErrorKind,
    message: string,
  ) {
    super(message);
  }
}

export function lineAndColumn(text: string, offset: number): string {
  let line = 1;
  let lineStart = 0;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) {
    line += 1;
    lineStart = at + 1;
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}

export function tooDeep(maxDepth: number, place: string): JsonError {
  return new JsonError(
    "depth",
    `Nesting is deeper than the limit of ${maxDepth} levels ${place}. Flatten the value.`,
  );
}

export function shorten(text: string, maxLength = 120): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength).toWellFormed()}…`;
}
