import { once } from "node:events";
import net from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { Connector, hangUp } from "../../src/store/database/postgres/connector.js";
import { freshDatabase, onPostgres, silentLog } from "../support/databases.js";

test.runIf(onPostgres)("a late answer from the old primary does not take a server back to it", async () => {
  const fresh = await freshDatabase({ migrated: false });
  onTestFinished(() => fresh.drop());
  const { host, hostname, port } = new URL(fresh.directUrl);
  const old = net.createServer().listen(0, "127.0.0.1");
  await once(old, "listening");
  const url = fresh.directUrl.replace(host, `127.0.0.1:${old.address().port},${host}`);
  const connector = new Connector(`${url}?sslmode=disable&connect_timeout=300`, silentLog);

  const late = connector.open();
  const [waiting] = await once(old, "connection");
  old.close();
  await connector.search();
  const upstream = net.connect(Number(port), hostname);
  for (const socket of [waiting, upstream]) socket.on("error", () => undefined);
  waiting.pipe(upstream).pipe(waiting);
  hangUp(await late);
  upstream.destroy();
  expect(connector.route.place).toContain(host);
});
