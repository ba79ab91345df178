import { Key, startEtcd } from "../lib/etcd.js";
import { load } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { fieldReads, startBuilds } from "../lib/stateboard.js";

export default async function reads(lab) {
  const database = await startPostgres(lab);
  const eachBuild = await startBuilds(lab, database);
  const key = new Key(await startEtcd(lab));
  await key.write();

  const contenders = {
    ...eachBuild((board) => fieldReads(board, { workers: 32, seconds: lab.seconds })),
    etcd: () => load(32, lab.seconds, () => key.read()),
  };
  return [{ title: "Up-to-date reads of one field, 32 connections", target: "at least etcd", contenders }];
}
