import snowball from "snowball-stemmers";
import { expect, test } from "vitest";
import { readQuestion } from "../../src/views/search/question.js";
import { scoreTexts } from "../../src/views/search/score.js";
import { indexText } from "../../src/views/search/terms.js";

function scores(question, texts) {
  return scoreTexts(
    readQuestion(question).terms,
    texts.map((text) => indexText(text)),
  );
}

test.each([
  ["C", "Writes C daily", "Writes C++", "Writes C#"],
  ["c#?", "Writes C# daily", "Writes C++", "Writes C"],
  ["C++", "Writes C/C++17 daily", "Writes C#", "Writes C"],
  ["get_user_by_id", "getUserById throws", "Get the id of a user"],
  ["http server", "HTTPServer hangs", "The server hangs"],
  ["INV-2041", "Paid inv2041 late", "Paid INV-2042"],
  ["BA 2490", "Flight BA2490", "Flight BA2491", "Room 2490"],
  ["BA2490", "Flight BA 2490", "Flight BA 2491"],
  ["1250", "Paid $1,250.00 rent", "Paid $250.00", "Paid $11,250", "Paid $1,250,000"],
  ["1250", "Zahlt 1.250,00 € Miete", "Zahlt 12,50 €"],
  ["$1,250", "Paid 1250 in rent", "Paid 1350"],
  ["nodejs", "Uses Node.js daily", "Uses Vue.js"],
  ["Node.js", "Uses nodejs daily", "Uses vuejs"],
  ["1.2.3", "Runs 1.2.3 today", "Runs 3.2.1"],
  ["ann@b.example", "Mail ann@b.example now", "Mail b@ann.example"],
  ["1 March 2026", "Due 2026-03-01T10:00:00Z", "Due 2026-01-03", "Due 2 March 2026"],
  ["2026-03-01", "Due March 1st, 2026", "Due 2026-01-03"],
  ["1. März 2026", "截止2026年3月1日", "Due 3.1.2026"],
  ["March 2026", "Due 3/14/2026", "Due 4/14/2026"],
])("%s puts %s first", (question, ...texts) => {
  const [first, ...others] = scores(question, texts);
  expect(first).toBeGreaterThan(Math.max(...others));
});

const INFLECTED = {
  arabic: ["اجتماع", "الاجتماعات"],
  armenian: ["քաղաք", "քաղաքներ"],
  basque: ["etxea", "etxeak"],
  catalan: ["gat", "gats"],
  czech: ["kniha", "knihami"],
  danish: ["bil", "bilerne"],
  dutch: ["kat", "katten"],
  english: ["run", "running"],
  finnish: ["talo", "talossa"],
  french: ["parler", "parlaient"],
  german: ["Haus", "Häuser"],
  hungarian: ["ház", "házakban"],
  irish: ["bád", "bhád"],
  italian: ["gatto", "gatti"],
  norwegian: ["bil", "bilene"],
  portuguese: ["gato", "gatas"],
  romanian: ["lup", "lupului"],
  russian: ["книга", "книгами"],
  slovene: ["miza", "mizami"],
  spanish: ["hablar", "hablaban"],
  swedish: ["bil", "bilarna"],
  tamil: ["புத்தகம்", "புத்தகங்கள்"],
  turkish: ["ev", "evler"],
};

test.each(snowball.algorithms().filter((name) => name !== "porter"))("%s words are stemmed", (language) => {
  const [word, inflected] = INFLECTED[language];
  expect(scores(word, [inflected, "zebra"]).map(Math.sign)).toEqual([1, 0]);
  expect(scores(inflected, [word, "zebra"]).map(Math.sign)).toEqual([1, 0]);
});

test("a text that shows its language is stemmed in that one alone", () => {
  const texts = ["Il gatto dorme con il cane", "The gatto was what she called him"];
  expect(scores("gatti", texts).map(Math.sign)).toEqual([1, 0]);
});
