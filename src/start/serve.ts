import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import { createWorker } from "../server.js";
import type { Siblings } from "../store/siblings.js";
import { banner, reachableUrl } from "./banner.js";
import { createDataDirectory } from "./data-directory.js";
import { type Log, openLog } from "./log.js";
import { keptAdminToken, keptAuditKey } from "./secrets.js";
import { announceServer } from "./server-file.js";
import type { Settings } from "./settings.js";
import { closeInTime, stopSignal } from "./shutdown.js";
import { onceWritable } from "./wait-for-primary.js";
import { joinSiblings, startWorkers, tellPrimary } from "./workers.js";

/** Serves until a signal arrives, then ends the process. */
export async function serve(settings: Settings): Promise<never> {
  // Collects garbage sooner. Under 16 kB writes, memory peaks at 225 MB instead of 400, for a third more CPU.
  setFlagsFromString("--heap-growing-percent=30");
  const log = openLog(settings.logLevel);
  const siblings = joinSiblings(settings.workers);
  const serving =
    settings.workers > 1 && !siblings
      ? superviseUntilStopped(settings, log)
      : serveUntilStopped(settings, log.logger, siblings);
  const graceful = await serving.finally(() => log.finish());
  process.exit(graceful ? 0 : 1);
}

async function serveUntilStopped(settings: Settings, logger: Logger, siblings?: Siblings): Promise<boolean> {
  // Listening from the start lets a signal wait for a migration or a new database, instead of cutting it short.
  const stopped = stopSignal();
  const starting = onceWritable(() => start(settings, logger, siblings), settings, logger, stopped);
  const signal = await Promise.race([stopped, starting.then(() => stopped)]);
  logger.info({ signal }, "stopping");
  return closeInTime(async () => {
    const server = await starting;
    await server?.close();
  }, logger);
}

async function superviseUntilStopped(settings: Settings, log: Log): Promise<boolean> {
  const stopped = stopSignal();
  const { adminToken, auditKeys } = await secretsOf(settings);
  const workers = startWorkers(settings.workers, adminToken, auditKeys, log);
  void workers.url.then((url) => announce(settings, url, adminToken, log.logger));
  await Promise.race([stopped, workers.lost]);
  return closeInTime(() => workers.close(), log.logger);
}

async function start(
  settings: Settings,
  logger: Logger,
  siblings?: Siblings,
): Promise<{ close(): Promise<void> }> {
  const { database, dataDir, host, port, basePath, allowedOrigins } = settings;
  if ("dataDir" in database) await createDataDirectory(dataDir);
  const { adminToken, auditKeys } = await secretsOf(settings);
  const options = {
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
    artifactStore: settings.artifactStore,
    embeddings: settings.embeddings,
  };
  const server = await createWorker(options, siblings);
  if (siblings) tellPrimary({ url: server.url });
  else await announce(settings, server.url, adminToken, logger);
  return server;
}

async function secretsOf({
  adminToken,
  auditKeys,
  dataDir,
}: Settings): Promise<{ adminToken: string; auditKeys: string[] }> {
  return {
    adminToken: adminToken ?? (await keptAdminToken(dataDir)),
    auditKeys: auditKeys ?? [await keptAuditKey(dataDir)],
  };
}

async function announce(
  settings: Settings,
  listeningUrl: string,
  adminToken: string,
  logger: Logger,
): Promise<void> {
  const url = reachableUrl(listeningUrl);
  // On Postgres with both secrets supplied, a server needs no writable disk.
  await announceServer(settings.dataDir, url).catch((error: unknown) => {
    logger.warn({ reason: String(error) }, "could not write server.json");
  });
  console.log(banner(url, settings.adminToken === undefined ? adminToken : undefined));
}
