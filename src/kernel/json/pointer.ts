import { JsonError, shorten } from "./error.js";

/** The segments of an RFC 6901 pointer; none for the whole document. */
export function parsePointer(pointer: string): string[] {
  if (pointer === "") return [];
  if (!pointer.startsWith("/")) throw badPointer(pointer, `start it with "/", as in "/items/0/name"`);
  if (/~(?![01])/.test(pointer))
    throw badPointer(pointer, `inside a name, write "~" as "~0" and "/" as "~1"`);
  return pointer
    .slice(1)
    .split("/")
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function badPointer(pointer: string, fix: string): JsonError {
  return new JsonError("patch", `${JSON.stringify(shorten(pointer))} is not a JSON Pointer: ${fix}.`);
}
