import { memoryLimits } from "../../kernel/limits.js";
import { datesIn, termsOfDate } from "./dates.js";
import { irregularForms } from "./irregular-forms.js";
import { ENGLISH, GERMAN, languagesOf } from "./languages.js";
import { guesserFor, termsOf } from "./terms.js";
import { type Token, groupedNumbersIn, tokensOf } from "./words.js";

const CHINESE =
  /^[的了是在吗嗎呢吧什么麼哪谁誰怎这這那些我你您他她它们們何]+$|^(?:哪里|哪裡|哪儿|哪个|多少|如何|为什)$/;
const HIRAGANA = /\p{sc=Hiragana}/u;
const JAPANESE =
  /^(?:です|すか|ます|した|まし|てい|いま|どこ|だれ|いつ|なに|なん|どん|んな|なぜ|どう|どの|[はがをにのでとか]{1,2})$/;

const VARIANT_WEIGHT = 0.3;
const GUESS_WEIGHT = 0.6;
const IDENTIFIER_WEIGHT = 2;
const PAIR_WEIGHT = 0.6;
const KANA_WEIGHT = 0.3;
const SHORTEST_PART = 4;
const LONGEST_PART = 12;

export interface QuestionTerm {
  /** The own term of the word that it comes from. */
  readonly word: string;
  readonly weight: number;
  /**
   * `variant` is another form of the word, and `guess` its stem in a language that the question may be in. `weak` adds
   * to a score, but makes no hit alone: vacation and station only end alike.
   */
  readonly role: "own" | "variant" | "guess" | "weak";
}

export interface Question {
  readonly terms: ReadonlyMap<string, QuestionTerm>;
  /** A text that is indexed for this question alone needs stems in no others. */
  readonly languages: readonly string[];
}

/** The terms to look for. Words that only hold the question together are left out, unless it has no others. */
export function readQuestion(text: string): Question {
  const question = text.slice(0, memoryLimits.queryCharacters);
  const tokens = [...tokensOf(question)];
  // One language's filler is the other's content: war, die, hat.
  const hits = (list: ReadonlySet<string>): number =>
    tokens.filter(({ text }) => list.has(text.toLowerCase())).length;
  const fillers = hits(GERMAN) > hits(ENGLISH) ? GERMAN : ENGLISH;
  const hasLowerCase = /\p{Ll}/u.test(question);
  const isFiller = ({ text, kind }: Token, index: number): boolean => {
    if (kind === "unspaced") return CHINESE.test(text) || JAPANESE.test(text);
    const isName =
      hasLowerCase && /^(?:\p{Lu}{2,}|Will|Don|Can)$/u.test(text) && (index > 0 || !/\p{Ll}/u.test(text));
    return !isName && fillers.has(text.toLowerCase());
  };
  const content = tokens.filter((token, index) => !isFiller(token, index));

  const languages = languagesOf(tokens);
  const guess = guesserFor(languages);
  const terms = new Map<string, QuestionTerm>();
  const add = (
    [word = "", ...variants]: readonly string[],
    weight: number,
    guesses: readonly string[] = [],
  ) => {
    terms.set(word, { word, weight, role: "own" });
    for (const term of variants) {
      if ((terms.get(term)?.role ?? "weak") !== "weak") continue;
      const role = term.startsWith("-") && term !== `-${word}` ? "weak" : "variant";
      terms.set(term, { word, weight: VARIANT_WEIGHT, role });
    }
    for (const term of guesses) terms.set(term, { word, weight: GUESS_WEIGHT, role: "guess" });
  };
  for (const token of content.length > 0 ? content : tokens) {
    const forms = termsOf(token);
    const [stem = ""] = forms;
    const verbForms = fillers === GERMAN ? otherVerbForm(stem) : [];
    const others =
      token.kind === "word"
        ? [...lastParts(stem), ...verbForms, ...withoutSigns(token), ...numberOf(token)]
        : [];
    add([...forms, ...others], weightOf(token), guess(token));
    for (const text of irregularForms(token.text)) {
      const [term = ""] = termsOf({ text, kind: "word" });
      if (!terms.has(term)) terms.set(term, { word: stem, weight: 1, role: "guess" });
    }
  }
  for (const digits of groupedNumbersIn(question)) add([digits], 1);
  // BA 2490 may be stored as BA2490.
  for (const [index, token] of tokens.entries()) {
    const number = tokens[index + 1]?.text ?? "";
    if (!/^\d+$/.test(number) || !/^[a-z]+$/i.test(token.text) || isFiller(token, index)) continue;
    const joined = termsOf({ text: token.text + number, kind: "joined" });
    if (!terms.has(joined[0] ?? "")) add(joined, IDENTIFIER_WEIGHT);
  }
  // A date counts for as many words as it has parts, which another way to write it may not share.
  for (const date of datesIn(question)) add(termsOfDate(date), date.year && date.day ? 3 : 2);
  return { terms, languages };
}

/** The C of C++, which is all that an index of release 0.1.0 holds of it. */
function withoutSigns({ text, kind }: Token): readonly string[] {
  const bare = text.replace(/[+#]+$/, "");
  return bare === text ? [] : termsOf({ text: bare, kind }).slice(0, 1);
}

/** The 2490 of BA2490, which may be stored as BA 2490. A shorter number says too little alone. */
function numberOf({ text }: Token): string[] {
  return /^[a-z]+(\d{3,})$/i.exec(text)?.slice(1) ?? [];
}

/** What the last part of a compound could be: Farbe, in Lieblingsfarbe. */
function lastParts(stem: string): string[] {
  if (!/^[a-z]+$/.test(stem)) return [];
  const longest = Math.min(LONGEST_PART, stem.length - SHORTEST_PART);
  return Array.from({ length: longest - SHORTEST_PART + 1 }, (_, extra) =>
    stem.slice(-SHORTEST_PART - extra),
  );
}

/** The German stemmer leaves a verb's -t on, which parts wohnt from wohnen. */
function otherVerbForm(stem: string): string[] {
  return /^[a-z]{3,}$/.test(stem) ? [stem.endsWith("t") ? stem.replace(/e?t$/, "") : `${stem}t`] : [];
}

function weightOf({ text, kind }: Token): number {
  if (kind === "joined" && /\d/.test(text)) return IDENTIFIER_WEIGHT;
  if (kind !== "unspaced" || Array.from(text).length === 1) return 1;
  // A pair counts on top of its characters, and Hiragana mostly spells grammar.
  return HIRAGANA.test(text) ? KANA_WEIGHT : PAIR_WEIGHT;
}
