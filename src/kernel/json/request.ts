import { JsonError, lineAndColumn } from "./error.js";
import { parseJson } from "./parse.js";
import { firstTooWide } from "./scan.js";
import { DEFAULT_MAX_DEPTH, type Json } from "./value.js";

/** Above what fits in a value of 1 MiB: about 132,000 members, or 524,287 items. */
const WIDEST = { members: 150_000, items: 600_000 } as const;

/** Building and checking a huge object or list takes seconds, and counting its commas takes milliseconds. */
export function parseRequestJson(text: string): Json {
  const start = text.length > WIDEST.members ? firstTooWide(text, WIDEST, DEFAULT_MAX_DEPTH) : undefined;
  if (start === undefined) return parseJson(text);
  const [container, parts] =
    text[start] === "{" ? (["object", "members"] as const) : (["list", "items"] as const);
  throw new JsonError(
    "size",
    `The ${container} at ${lineAndColumn(text, start)} has more than ${WIDEST[parts].toLocaleString("en")} ${parts}, ` +
      "which is too many for any part of a request. Split the request, or store the data as an artifact.",
  );
}
