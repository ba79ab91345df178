import { distance } from "fastest-levenshtein";

const COMPARED_CHARACTERS = 200;

/** The candidate that a mistyped word most likely meant. */
export function nearest<Candidate>(
  word: string,
  candidates: Iterable<Candidate>,
  spell: (candidate: Candidate) => string = String,
): Candidate | undefined {
  const plain = (text: string): string =>
    text.slice(0, COMPARED_CHARACTERS).toLowerCase().replace(/[-_]/g, "");
  let best: Candidate | undefined;
  let bestDistance = Infinity;
  for (const candidate of candidates) {
    const [typed, known] = [plain(word), plain(spell(candidate))];
    // `ttl` means `ttlSeconds`, however many letters lie between them.
    const apart = Math.min(
      distance(typed, known),
      typed.length > 2 && known.includes(typed) ? 1.5 : Infinity,
    );
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}
