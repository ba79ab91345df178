import { drain, load, range, timed } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { probe } from "../lib/probe.js";
import { measured } from "../lib/report.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

const LIST_CHARACTERS = 1_000_000;
const SENTENCES_PER_ITEM = 10;
const SYLLABLES = "ba ker lin to mar sen vi dor na pel qua ris tu wen zo hal".split(" ");

/** A few words are common and most are rare, as in real text. */
function word() {
  const rank = Math.floor(50_000 ** Math.random());
  return Array.from(rank.toString(16), (digit) => SYLLABLES[parseInt(digit, 16)]).join("");
}
const words = (count) => range(count).map(word).join(" ");
const name = () => word().replace(/^./, (letter) => letter.toUpperCase());
const sentence = () => `The ${words(5)} of ${name()} was ${Math.floor(9999 * Math.random())} ${words(4)}.`;

async function filled(board, characters) {
  const workflow = await Workflow.create(board);
  for (let size = 0; size < characters;) {
    const item = range(SENTENCES_PER_ITEM).map(sentence).join(" ");
    await workflow.append(item);
    size += item.length;
  }
  return (request) => board.send("POST", `${workflow.url}/context`, { maxTokens: 4000, ...request });
}

export default async function contextPassages(lab) {
  const board = await startStateboard(lab, await (await startPostgres(lab))());
  const other = await Workflow.create(board);
  // Loads the encoding's table, as the first view of either kind does.
  await (
    await filled(board, 50_000)
  )({ fit: "passages" });
  await drain(1, 100, () => other.write("a"));

  const view = await filled(board, lab.size(LIST_CHARACTERS));
  let cold;
  const coldView = async () => (cold = await timed(() => view({ fit: "passages" })));
  const waits = await probe(board.pid, () => other.write("a"), coldView);
  const compared = (title, query) => ({
    title,
    target: "at most 3",
    figure: "p50",
    unit: "ms",
    contenders: Object.fromEntries(
      ["passages", "whole"].map((fit) => [
        fit,
        () => load(1, lab.seconds, () => view({ fit, query: query?.() })),
      ]),
    ),
  });
  return [
    compared("A warm view of a 1 MB list"),
    compared("The same with a query", () => words(6)),
    measured("The first passages view of it", "no stall", "ms", {
      "the view": cold,
      "another workflow's longest write": waits.longest,
      "most server CPU during one such write": waits.mostCpu,
    }),
  ];
}
