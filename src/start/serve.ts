import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import { createServer } from "../server.js";
import { banner, reachableUrl } from "./banner.js";
import { createDataDirectory } from "./data-directory.js";
import { openLog } from "./log.js";
import { keptAdminToken, keptAuditKey } from "./secrets.js";
import { announceServer } from "./server-file.js";
import type { Settings } from "./settings.js";
import { closeInTime, stopSignal } from "./shutdown.js";
import { onceWritable } from "./wait-for-primary.js";

/** Serves until a signal arrives, then ends the process. */
export async function serve(settings: Settings): Promise<never> {
  // Collects garbage sooner. Under 16 kB writes, memory peaks at 225 MB instead of 400, for a third more CPU.
  setFlagsFromString("--heap-growing-percent=30");
  const log = openLog(settings.logLevel);
  const graceful = await serveUntilStopped(settings, log.logger).finally(() => log.finish());
  process.exit(graceful ? 0 : 1);
}

async function serveUntilStopped(settings: Settings, logger: Logger): Promise<boolean> {
  // Listening from the start lets a signal wait for a migration or a new database, instead of cutting it short.
  const stopped = stopSignal();
  const starting = onceWritable(() => start(settings, logger), settings, logger, stopped);
  const signal = await Promise.race([stopped, starting.then(() => stopped)]);
  logger.info({ signal }, "stopping");
  return closeInTime(async () => {
    const server = await starting;
    await server?.close();
  }, logger);
}

async function start(settings: Settings, logger: Logger): Promise<{ close(): Promise<void> }> {
  const { database, dataDir, host, port, basePath, allowedOrigins } = settings;
  if ("dataDir" in database) await createDataDirectory(dataDir);
  const adminToken = settings.adminToken ?? (await keptAdminToken(dataDir));
  const auditKeys = settings.auditKeys ?? [await keptAuditKey(dataDir)];
  const server = await createServer({
    database,
    adminToken,
    auditKeys,
    signIn: settings.signIn,
    logger,
    host,
    port,
    basePath,
    allowedOrigins,
    webhookAllow: settings.webhookAllow,
  });

  const url = reachableUrl(server.url);
  // On Postgres with both secrets supplied, a server needs no writable disk.
  await announceServer(dataDir, url).catch((error: unknown) => {
    logger.warn({ reason: String(error) }, "could not write server.json");
  });
  console.log(banner(url, settings.adminToken === undefined ? adminToken : undefined));
  return server;
}
