import { etcdWrites, startEtcd } from "../lib/etcd.js";
import { checkpointerWrites, openCheckpointer, openStore, storeWrites } from "../lib/langgraph.js";
import { startPostgres } from "../lib/postgres.js";
import { startBuilds, versionedWrites } from "../lib/stateboard.js";

const BUSY_TARGET = "1.25 × etcd with a p99 no worse; ahead of LangGraph";

export default async function writes(lab) {
  const database = await startPostgres(lab);
  const eachBuild = await startBuilds(lab, database);
  const etcd = await startEtcd(lab);
  const saver = await openCheckpointer(lab, await database());
  const store = await openStore(lab, await database());
  const compare = (title, workers, groups, target) => {
    const shape = { workers, groups, seconds: lab.seconds };
    const contenders = {
      ...eachBuild((board) => versionedWrites([board], shape)),
      etcd: () => etcdWrites(etcd, shape),
      "LangGraph checkpointer": () => checkpointerWrites(saver, shape),
      "LangGraph store": () => storeWrites(store, shape),
    };
    return { title, target, contenders };
  };
  return [
    compare("Versioned writes, 32 connections, one workflow", 32, 1, BUSY_TARGET),
    compare("Versioned writes, 32 connections, 32 workflows", 32, 32, BUSY_TARGET),
    compare("Versioned writes, 1 connection", 1, 1, "0.75 × etcd"),
  ];
}
