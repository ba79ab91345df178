import { startPostgres } from "../lib/postgres.js";
import { startStateboard, versionedWrites } from "../lib/stateboard.js";

export default async function workers(lab) {
  const database = await startPostgres(lab);
  const one = await startStateboard(lab, await database());
  const two = await startStateboard(lab, await database(), undefined, [], ["--workers=2"]);
  return [1, 32].map((groups) => {
    const shape = { workers: 32, groups, seconds: lab.seconds };
    return {
      title: `Versioned writes, 32 connections, ${groups === 1 ? "one workflow" : `${groups} workflows`}`,
      target: "",
      contenders: {
        "two workers": () => versionedWrites([two], shape),
        "one process": () => versionedWrites([one], shape),
      },
    };
  });
}
