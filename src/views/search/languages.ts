import snowball from "snowball-stemmers";
import { type Token, fold } from "./words.js";

const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

// In a scope of five memories, statistics cannot tell that "does" matters less than "live". These lists can.
export const ENGLISH =
  wordSet(`a about am an and any are as at be been being but by can could did didn do does doesn don for
  from had has have he her hers him his how i if in into is isn it its many me much my of on or our she should so some
  than that the their them then there these they this those to us was we were what when where which who whom whose why
  will with would you your`);
export const GERMAN =
  wordSet(`aber als am an auf aus bei bin bist das dass dein deine dem den denn der des dessen die diese
  diesem diesen dieser dieses du durch ein eine einem einen einer eines er es für gibt habe haben hast hat hatte hatten
  ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im in ist kann können man mein meine mich mir mit oder sein seine seinem
  seinen seiner sich sie sind so um und uns viel viele vom von wann war waren warum was welche welchem welchen welcher
  welches wem wen wer werden wie wir wird wo woher wohin womit wurde wurden zu zum zur`);

/** The other languages that share the Latin alphabet, each with some of its commonest words. */
const COMMON_WORDS = Object.entries({
  basque: "eta da ez bat du ere dira zen baina zuen dute edo",
  catalan: "de la el que en les els amb per una del és va",
  czech: "se na je že ve do pro jako ale jsem byl jsou který",
  danish: "og det at en den til er som på de med af for ikke der har",
  dutch: "de het een van en dat op te voor met niet zijn die was",
  finnish: "ja on ei että oli se hän mutta ovat kun myös joka",
  french: "de la le les et des un une du est que pour dans en il",
  hungarian: "az és hogy nem egy van meg de volt csak már is",
  irish: "agus na ar ag sé tá bhí go le ní sa atá",
  italian: "di che il la per un una non del della con le è sono",
  norwegian: "og det at en den til er som på de med av for ikke har",
  portuguese: "de que da em um uma para com não os por é dos das",
  romanian: "de și şi în la cu pe un din care nu este pentru",
  slovene: "je se na da za so ki pa ne tudi bi sem",
  spanish: "de la el que en los las del por una un con es para",
  swedish: "och att det som en på är av för med till den har inte",
  turkish: "ve bir bu da de için ile çok olarak daha gibi her ne",
}).map(([language, words]) => ({ language, words: wordSet(words) }));

/** These need no guess. */
const BY_SCRIPT = Object.entries({
  arabic: /\p{sc=Arabic}/u,
  armenian: /\p{sc=Armenian}/u,
  russian: /\p{sc=Cyrillic}/u,
  tamil: /\p{sc=Tamil}/u,
});

/** One common word can be chance. */
const LEAST_EVIDENCE = 2;
/** A text of so many words, with no common one, is a list or code. */
const LONGEST_WITHOUT_EVIDENCE = 100;

/**
 * The languages in the Latin alphabet, beside English and German, that a text may be in. A few words seldom show
 * their language, and then it is all of them.
 */
export function languagesOf(tokens: readonly Token[]): string[] {
  const words = tokens.map(({ text }) => text.toLowerCase());
  // The shortest words of English and German are words of many languages.
  const own = words.filter((word) => word.length > 2 && (ENGLISH.has(word) || GERMAN.has(word))).length;
  const counts = COMMON_WORDS.map((common) => words.filter((word) => common.words.has(word)).length);
  const most = Math.max(own, ...counts);
  if (most < LEAST_EVIDENCE && words.length > LONGEST_WITHOUT_EVIDENCE) return [];
  const possible = (count = 0): boolean => most < LEAST_EVIDENCE || 2 * count > most;
  return COMMON_WORDS.filter((_, index) => possible(counts[index])).map(({ language }) => language);
}

const stemmers = new Map(snowball.algorithms().map((name) => [name, snowball.newStemmer(name)]));

export function stem(language: string, word: string): string {
  return stemmers.get(language)?.stem(word) ?? word;
}

/** A lower-case word and its stems, in the language of its script or else in each of `languages`. */
export function possibleStems(word: string, languages: readonly string[]): string[] {
  const tried = /^\p{sc=Latin}+$/u.test(word)
    ? languages
    : BY_SCRIPT.filter(([, script]) => script.test(word)).map(([language]) => language);
  if (tried.length === 0) return [];
  // Two letters are a whole noun in Turkish, and elsewhere the start of too many words.
  const stems = tried.flatMap((language) => {
    const found = stem(language, word);
    return found.length < (language === "turkish" ? 2 : 3) ? [] : found;
  });
  return [...new Set([word, ...stems].map(fold))];
}
