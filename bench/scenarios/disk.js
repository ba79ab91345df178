import { channelWriter, openCheckpointer } from "../lib/langgraph.js";
import { drain, value } from "../lib/load.js";
import { startPostgres, tableBytes } from "../lib/postgres.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

export default async function disk(lab) {
  const database = await startPostgres(lab);
  const appends = lab.size(1000);

  async function growth(url, append) {
    const before = await tableBytes(url);
    await drain(1, appends, append);
    return { megabytes: ((await tableBytes(url)) - before) / 1e6 };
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
