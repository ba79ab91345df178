import { load, range } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { startStateboard } from "../lib/stateboard.js";

const BATCH = 1000;
const VOCABULARY = 5000;
// A word's number is its rank in frequency.
const QUESTIONS = { "very common": "w1 w2 w3", mixed: "w1 w20 w300", common: "w40 w50", rare: "w4000" };

const word = () => `w${Math.floor(VOCABULARY ** Math.random())}`;
const fact = (index) => ({
  text: range(3 + (index % 3))
    .map(word)
    .join(" "),
});

export default async function memorySearch(lab) {
  const database = await startPostgres(lab);
  const boards = new Map();
  for (const size of [lab.size(100_000), lab.size(10_000)]) {
    const board = await startStateboard(lab, await database());
    for (let stored = 0; stored < size; stored += BATCH) {
      const items = range(Math.min(BATCH, size - stored)).map(fact);
      await board.send("POST", "/v1/memories/batch", { scope: "project", items });
    }
    boards.set(`among ${size} memories`, board);
  }
  return Object.entries(QUESTIONS).map(([kind, query]) => {
    const searching = (board) => () =>
      load(1, lab.seconds, () => board.send("POST", "/v1/memories/search", { query }));
    const contenders = Object.fromEntries([...boards].map(([name, board]) => [name, searching(board)]));
    return {
      title: `One search for ${kind} words`,
      target: "at most 5",
      figure: "p50",
      unit: "ms",
      contenders,
    };
  });
}
