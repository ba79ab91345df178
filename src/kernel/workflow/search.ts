import { queryLimits } from "../limits.js";
import type { Link } from "../state/records.js";

/** A link in this topic holds a piece of a workflow's text. The table has an index of each piece's trigrams. */
export const SEARCH_TOPIC = "search";
/** Workflows with more text than is indexed, which every search looks into. */
export const LONG_TEXT_TOPIC = "search-long";

/** Pieces overlap by the longest search, and each fits in an index entry. */
const STEP = 2 * queryLimits.searchCharacters;
const PIECE = STEP + queryLimits.searchCharacters;

/** Lower case, without what a link cannot hold. */
export function searchable(text: string): string {
  return text.toLowerCase().replace(/[^ -\ud7ff\ue000-\u{10ffff}]/gu, " ");
}

export function searchLinks(text: string): Link[] {
  const characters = Array.from(searchable(text.slice(0, 2 * queryLimits.indexedCharacters + 2)));
  if (characters.length > queryLimits.indexedCharacters)
    return [{ topic: LONG_TEXT_TOPIC, sort: "", projectWide: true }];
  const links: Link[] = [];
  for (let start = 0; start < characters.length; start += STEP)
    links.push({ topic: SEARCH_TOPIC, sort: characters.slice(start, start + PIECE).join("") });
  return links;
}
