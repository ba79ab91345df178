import { startPostgres } from "../lib/postgres.js";
import { startStateboard, versionedWrites } from "../lib/stateboard.js";

export default async function twoServers(lab) {
  const database = await startPostgres(lab);
  const url = await database();
  const boards = [await startStateboard(lab, url), await startStateboard(lab, url)];
  const shape = { workers: 32, groups: 1, seconds: lab.seconds };
  const shares = [];
  const throughBoth = async () => {
    const sample = await versionedWrites(boards, shape);
    const [even, odd] = [0, 1].map((server) =>
      sample.byWorker.reduce((sum, steps, worker) => sum + (worker % 2 === server ? steps : 0), 0),
    );
    shares.push({ share: (100 * Math.min(even, odd)) / (even + odd) });
    return sample;
  };
  return [
    {
      title: "One hot workflow, 32 connections",
      target: "at least 0.6",
      contenders: { "two servers": throughBoth, "one server": () => versionedWrites([boards[0]], shape) },
    },
    {
      title: "The slower server's share in those runs",
      target: "neither starves",
      figure: "share",
      unit: "%",
      rounds: lab.rounds,
      contenders: { "two servers": () => shares.pop() },
    },
  ];
}
