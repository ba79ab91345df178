import { startPostgres } from "../lib/postgres.js";
import { startStateboard, versionedWrites } from "../lib/stateboard.js";

export default async function embedded(lab) {
  const database = await startPostgres(lab);
  const [onPostgres, inProcess] = [await startStateboard(lab, await database()), await startStateboard(lab)];
  const shape = { workers: 32, groups: 32, seconds: lab.seconds };
  const contenders = {
    embedded: () => versionedWrites([inProcess], shape),
    Postgres: () => versionedWrites([onPostgres], shape),
  };
  return [{ title: "Versioned writes, 32 connections, syncing to disk", target: "at least 0.5", contenders }];
}
