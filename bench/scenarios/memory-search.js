import { load, range } from "../lib/load.js";
import { query as runSql, startPostgres } from "../lib/postgres.js";
import { startStateboard } from "../lib/stateboard.js";

const BATCH = 1000;
const VOCABULARY = 5000;
const TURNS_PER_EPISODE = 20;
// A word's number is its rank in frequency.
const QUESTIONS = { "very common": "w1 w2 w3", mixed: "w1 w20 w300", common: "w40 w50", rare: "w4000" };

const word = () => `w${Math.floor(VOCABULARY ** Math.random())}`;

/** Beside a baseline, which may know no episodes, it also measures what they add. Else beside a tenth of the size. */
export default async function memorySearch(lab) {
  const database = await startPostgres(lab);
  const size = lab.size(100_000);
  const texts = range(size).map((index) =>
    range(3 + (index % 3))
      .map(word)
      .join(" "),
  );
  const plain = texts.map((text) => ({ text }));
  const filled = async (memories, checkout) => {
    const url = await database();
    const board = await startStateboard(lab, url, checkout);
    for (let stored = 0; stored < memories.length; stored += BATCH)
      await board.send("POST", "/v1/memories/batch", {
        scope: "project",
        items: memories.slice(stored, stored + BATCH),
      });
    // Or the contender that autovacuum reaches first would win.
    await runSql(url, "VACUUM ANALYZE");
    return board;
  };
  const inEpisodes = texts.map((text, index) => ({
    text,
    episode: `${Math.floor(index / TURNS_PER_EPISODE)}`,
  }));
  const others = lab.baseline
    ? { baseline: filled(plain, lab.baseline), "in episodes": filled(inEpisodes) }
    : { [`among ${lab.size(10_000)} memories`]: filled(plain.slice(0, lab.size(10_000))) };
  const boards = await Promise.all(
    Object.entries({ [`among ${size} memories`]: filled(plain), ...others }).map(async ([name, board]) => [
      name,
      await board,
    ]),
  );
  return Object.entries(QUESTIONS).map(([kind, query]) => {
    const searching = (board) => () =>
      load(1, lab.seconds, () => board.send("POST", "/v1/memories/search", { query }));
    const contenders = Object.fromEntries(boards.map(([name, board]) => [name, searching(board)]));
    return {
      title: `One search for ${kind} words`,
      target: lab.baseline ? "at most 1.5" : "at most 5",
      figure: "p50",
      unit: "ms",
      contenders,
    };
  });
}
