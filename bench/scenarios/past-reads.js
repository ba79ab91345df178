import { VALUE, drain, load } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

export default async function pastReads(lab) {
  const database = await startPostgres(lab);
  const contenders = {};
  for (const commits of [lab.size(100_000), lab.size(1000)]) {
    const workflow = await Workflow.create(await startStateboard(lab, await database()));
    await drain(32, commits, () => workflow.commit("PUT", "/fields/shared/a", { value: VALUE }));
    await workflow.verify();
    const readPast = () => workflow.read("a", `?at=${2 + Math.floor((Math.random() * commits) / 2)}`);
    contenders[`among ${commits} commits`] = () => load(1, lab.seconds, readPast);
  }
  return [{ title: "One read at an old seq", target: "about 1", figure: "p50", unit: "ms", contenders }];
}
