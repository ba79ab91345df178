import { LRUCache } from "lru-cache";
import { datesIn, termsOfDate } from "./dates.js";
import { languagesOf, possibleStems, stem } from "./languages.js";
import { type Token, fold, groupedNumbersIn, tokensOf } from "./words.js";

// Terms are stored, so a change to what this folder yields needs a migration that has every memory indexed again.
// They are made here rather than by Postgres, whose parser depends on the database's locale.

const SHORTEST_STEMMED = 3;
const AFFIX_LETTERS = 5;
/** Stemming in many languages is slow, and a text can show the signs of all of them. */
const GUESSED_WORDS = 2000;

const termsOfWord = new LRUCache<string, string[]>({
  max: 50_000,
  memoMethod(word) {
    const folded = fold(word);
    if (!/^[a-z]+$/.test(folded)) {
      const start = /^[\p{L}\p{M}]{5}(?=[\p{L}\p{M}]*$)/u.exec(folded);
      return start ? [folded, `${start[0]}-`] : [folded];
    }
    // Both stemmers in turn, since a short text does not show its language. Keyboards without ä, ö and ü type ae, oe, ue.
    const english = stem("english", folded).replace(/(?<=[^aeiouq][aou])e(?=[^aeiou])/g, "");
    const both = stem("german", english);
    // The English stem keeps apart what the German one would run together, such as car and care.
    const terms = [both, ...(english.length < SHORTEST_STEMMED ? [] : [`=${english}`])];
    if (both.length < AFFIX_LETTERS - 1) return terms;
    // The ends of a word find the parts of compounds: Farbe in Lieblingsfarbe.
    return [...terms, `${both.slice(0, AFFIX_LETTERS)}-`, `-${both.slice(1 - AFFIX_LETTERS)}`];
  },
});

/** The token's own term, then looser or stricter forms of it. */
export function termsOf({ text, kind }: Token): readonly string[] {
  if (kind === "unspaced") return [text];
  if (kind === "word") return termsOfWord.memo(text.toLowerCase());
  // So user_id, user-id and userId have one term, while 1-23 and 12-3 have two.
  const whole = text.toLowerCase().replace(/(?<!\d)[-_]|[-_](?!\d)/g, "");
  // Node.js is also typed as nodejs. Initials stay apart, or U.S. would be the word "us".
  const forms = /^[a-z]{2,}\.[a-z]+$/.test(whole) ? [whole, whole.replace(".", "")] : [whole];
  return forms.flatMap((form) => termsOfWord.memo(form).slice(0, 1));
}

const guesses = new LRUCache<string, string[]>({ max: 50_000 });

/** Gives a token's stems in languages other than English and German. */
export function guesserFor(languages: readonly string[]): (token: Token) => readonly string[] {
  const prefix = languages.map((language) => language.slice(0, 2)).join("");
  return ({ text, kind }) => {
    if (kind !== "word" || (languages.length === 0 && /^\w+$/.test(text))) return [];
    const key = `${prefix} ${text}`;
    let terms = guesses.get(key);
    if (!terms) {
      terms = possibleStems(text.toLowerCase(), languages).map((found) => `~${found}`);
      guesses.set(key, terms);
    }
    return terms;
  };
}

/** Empties the caches, which may hold words of an erased text. */
export function forgetWords(): void {
  termsOfWord.clear();
  guesses.clear();
}

export interface Indexed {
  readonly counts: ReadonlyMap<string, number>;
  /** In words. */
  readonly length: number;
}

/** `languages` are those to stem in, beside English and German. By default, those that the text may be in. */
export function indexText(text: string, languages?: readonly string[]): Indexed {
  const tokens = [...tokensOf(text)];
  const guess = guesserFor(languages ?? languagesOf(tokens));
  const counts = new Map<string, number>();
  const count = (term: string): unknown => counts.set(term, (counts.get(term) ?? 0) + 1);
  for (const [index, token] of tokens.entries()) {
    termsOf(token).forEach(count);
    if (index < GUESSED_WORDS) guess(token).forEach(count);
  }
  datesIn(text).flatMap(termsOfDate).forEach(count);
  groupedNumbersIn(text).forEach(count);
  return { counts, length: tokens.filter(({ kind }) => kind !== "joined").length };
}
