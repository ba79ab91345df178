import type { Logger } from "pino";

const SHUTDOWN_SECONDS = 15;

/** Repeats are ignored: one Ctrl-C under npm arrives twice, from the terminal and from npm. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    process.on("SIGINT", resolve).on("SIGTERM", resolve);
  });
}

/** Tells whether `close` succeeded within the bound. */
export async function closeInTime(close: () => Promise<void>, logger: Logger): Promise<boolean> {
  try {
    const closed = await Promise.race([close().then(() => true), deadline()]);
    if (!closed) logger.error(`gave up on a graceful stop after ${SHUTDOWN_SECONDS} seconds`);
    return closed;
  } catch (error) {
    logger.error({ err: error }, "could not stop gracefully");
    return false;
  }
}

function deadline(): Promise<false> {
  return new Promise((resolve) => setTimeout(resolve, SHUTDOWN_SECONDS * 1000, false));
}
