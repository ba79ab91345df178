import { drain } from "../lib/load.js";
import { query, startPostgres } from "../lib/postgres.js";
import { measured } from "../lib/report.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

const HOT_BYTES = "SELECT pg_total_relation_size('workflows') + pg_total_relation_size('records') AS bytes";

/** One head and 32 fields, rewritten over and over. Only history should grow. */
export default async function bloat(lab) {
  const database = await startPostgres(lab);
  const url = await database();
  const workflow = await Workflow.create(await startStateboard(lab, url));
  async function kilobytesAfter(writes) {
    await drain(32, 32, async (worker) => {
      while (workflow.commits < writes) await workflow.write(worker);
    });
    return Number((await query(url, HOT_BYTES))[0].bytes) / 1000;
  }
  const [few, many] = [lab.size(10_000), lab.size(100_000)];
  const [early, late] = [await kilobytesAfter(few), await workflow.verified(kilobytesAfter(many))];
  return [
    measured("Tables of current state, with their indexes, under one hot workflow", "no growth", "kB", {
      [`after ${many} writes`]: late,
      [`after ${few} writes`]: early,
    }),
  ];
}
