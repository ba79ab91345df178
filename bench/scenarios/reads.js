import { Key, startEtcd } from "../lib/etcd.js";
import { load } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

export default async function reads(lab) {
  const database = await startPostgres(lab);
  const workflow = await Workflow.create(await startStateboard(lab, await database()));
  const key = new Key(await startEtcd(lab));
  await Promise.all([workflow.write("a"), key.write()]);
  const contenders = {
    Stateboard: () => workflow.verified(load(32, lab.seconds, () => workflow.read("a"))),
    etcd: () => load(32, lab.seconds, () => key.read()),
  };
  return [{ title: "Up-to-date reads of one field, 32 connections", target: "at least etcd", contenders }];
}
