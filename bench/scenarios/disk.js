import { channelWriter, openCheckpointer } from "../lib/langgraph.js";
import { drain, value } from "../lib/load.js";
import { query, startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

const TABLE_BYTES = "SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables";

export default async function disk(lab) {
  const database = await startPostgres(lab);
  const appends = lab.size(1000);

  async function growth(url, append) {
    const bytes = async () => Number((await query(url, TABLE_BYTES))[0].bytes);
    const before = await bytes();
    await drain(1, appends, append);
    return { megabytes: ((await bytes()) - before) / 1e6 };
  }

  const contenders = {
    async Stateboard() {
      const url = await database();
      const workflow = await Workflow.create(await startStateboard(lab, url));
      return workflow.verified(growth(url, () => workflow.append(value())));
    },
    async "LangGraph checkpointer"() {
      const url = await database();
      const save = channelWriter(await openCheckpointer(lab, url), "thread", "log");
      let list = [];
      return growth(url, () => save((list = [...list, value()])));
    },
  };
  const title = `Disk for ${appends} appends of 200 bytes`;
  return [
    { title, target: "under 1.5 MB for 1,000", figure: "megabytes", unit: "MB", rounds: 1, contenders },
  ];
}
