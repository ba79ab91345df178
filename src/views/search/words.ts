const LONGEST_WORD = 64;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`;
const WORDS = new RegExp(
  String.raw`([${UNSPACED}]+)|${LETTERS}(?:[-_.:/@]${LETTERS}){0,15}(?:(?<=[a-zA-Z])(?:\+\+|#)(?![a-zA-Z]))?|\p{Emoji_Presentation}`,
  "gu",
);
const JOINERS = /[-_.:/@]/;
const CAMEL_HUMPS = /(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{L})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const GROUPED_NUMBER = /(?<!\d[,.'’]?)[1-9]\d{0,2}([,.'’])\d{3}(?:\1\d{3}){0,4}(?!\d|\1\d)/g;
const MEANINGFUL_ALONE = /[\p{sc=Han}\p{sc=Hangul}]/u;

export interface Token {
  readonly text: string;
  /**
   * `unspaced` is one or two characters of a script that has no spaces. `joined` is the whole of INV-2041, user_id or
   * 1.2.3, and is followed by its words.
   */
  readonly kind: "word" | "unspaced" | "joined";
}

/** The words of a text as written. getUserById is followed by get, User, By and Id. C++ and C# keep their signs. */
export function* tokensOf(text: string): Iterable<Token> {
  const plain = text
    .normalize("NFKC")
    .replace(/\u00ad|\u200d|\u2060|\p{Variation_Selector}/gu, "")
    .replace(/(?<=\p{L})['’](?:s|re|ve|ll|d|m|t)(?![\p{L}\p{N}])/giu, "");
  for (const [written, run] of plain.matchAll(WORDS)) {
    if (run !== undefined) {
      yield* charactersAndPairs(run);
      continue;
    }
    const words = written.split(JOINERS);
    if (words.length > 1) yield token(written, "joined");
    for (const word of words) {
      yield token(word, "word");
      // What is longer is an encoding, and no name.
      const parts = word.length > LONGEST_WORD ? [] : word.split(CAMEL_HUMPS);
      if (parts.length > 1) for (const part of parts) yield token(part, "word");
    }
  }
}

/** The digits of each number that is written in groups: 1250 for $1,250.00 or 1.250,00 €. */
export function groupedNumbersIn(text: string): string[] {
  return (text.match(GROUPED_NUMBER) ?? []).map((written) => written.replace(/\D/g, ""));
}

function token(text: string, kind: Token["kind"]): Token {
  return { text: text.length > LONGEST_WORD ? text.slice(0, LONGEST_WORD).toWellFormed() : text, kind };
}

function* charactersAndPairs(run: string): Iterable<Token> {
  const characters = Array.from(run);
  for (const [index, character] of characters.entries()) {
    if (characters.length === 1 || MEANINGFUL_ALONE.test(character))
      yield { text: character, kind: "unspaced" };
    const next = characters[index + 1];
    if (next !== undefined) yield { text: character + next, kind: "unspaced" };
  }
}

/** Without accents. */
export function fold(word: string): string {
  const plain = word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return plain.replaceAll("ß", "ss").normalize("NFC") || word;
}
