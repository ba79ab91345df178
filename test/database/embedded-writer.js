// A process for tests to kill: it writes rows and prints each one once it is acknowledged.
import { writeSync } from "node:fs";
import { pino } from "pino";
import { openDatabase } from "../../src/store/database/index.js";

const database = await openDatabase({ dataDir: process.argv[2] }, pino({ level: "silent" }));
await database.query("CREATE TABLE written (n int)");
for (let n = 1; n <= 100_000; n++) {
  await database.query("INSERT INTO written VALUES ($1)", [n]);
  writeSync(1, `${n}\n`);
}
