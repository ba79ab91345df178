import cluster, { type Worker } from "node:cluster";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type SiblingMessage, Siblings } from "../store/siblings.js";
import type { Log } from "./log.js";
import { SETTINGS } from "./setting-table.js";

const NUMBER_VARIABLE = "STATEBOARD_WORKER_NUMBER";

type FromWorker = SiblingMessage[] | { readonly url: string };

export interface Workers {
  /** Resolves once every worker listens. */
  readonly url: Promise<string>;
  /** Resolves when any worker ends. */
  readonly lost: Promise<unknown>;
  /** Rejects unless each stopped gracefully. */
  close(): Promise<void>;
}

/** Runs this same command `count` times on one port, and passes on the workers' messages and log lines. */
export function startWorkers(
  count: number,
  adminToken: string,
  auditKeys: readonly string[],
  log: Log,
): Workers {
  // Workers that shared a pipe would write into the middle of each other's lines.
  cluster.setupPrimary({ stdio: ["ignore", "inherit", "pipe", "ipc"] });
  const secrets = {
    [SETTINGS.adminToken.variable]: adminToken,
    [SETTINGS.auditKey.variable]: auditKeys.join(","),
  };
  const workers = Array.from({ length: count }, (_, number) =>
    cluster.fork({ ...secrets, [NUMBER_VARIABLE]: number }),
  );
  const relay = (messages: SiblingMessage[]): void => {
    for (const [number, worker] of workers.entries()) {
      const own = messages.filter(({ to }) => to === number);
      if (own.length > 0) worker.send(own, () => undefined);
    }
  };
  const urlOf = (worker: Worker): Promise<string> =>
    new Promise((resolve) => {
      worker.on("message", (message: FromWorker) => {
        if (Array.isArray(message)) relay(message);
        else resolve(message.url);
      });
    });
  const exits = workers.map(({ process: child }) => {
    createInterface(child.stderr as Readable).on("line", (line) => {
      log.write(`${line}\n`);
    });
    return once(child, "close").then(([code]) => code as number | null);
  });
  return {
    url: Promise.all(workers.map(urlOf)).then(([url = ""]) => url),
    lost: Promise.race(exits),
    async close() {
      for (const worker of workers) worker.process.kill();
      // The others may be waiting for an answer from one that has failed.
      const stopped = exits.map(async (exit) => {
        if ((await exit) === 0) return true;
        for (const worker of workers) worker.process.kill("SIGKILL");
        return false;
      });
      if ((await Promise.all(stopped)).includes(false)) throw new Error("A worker process failed");
    },
  };
}

/** Undefined unless `startWorkers` started this process. */
export function joinSiblings(count: number): Siblings | undefined {
  const number = process.env[NUMBER_VARIABLE];
  if (number === undefined) return undefined;
  const siblings = new Siblings(Number(number), count, tellPrimary);
  process.on("message", (messages: SiblingMessage[]) => {
    siblings.receive(messages);
  });
  return siblings;
}

export function tellPrimary(message: FromWorker): void {
  process.send?.(message);
}
