import { once } from "node:events";
import pino from "pino";

const MAX_BUFFERED_BYTES = 16 * 1024 * 1024;
const FLUSH_MILLISECONDS = 2000;
// A write for each line would cost each request a trip to the thread pool. Text, unlike bytes, is measured whole again
// for each line that is added.
const BATCHING = { contentMode: "buffer", minLength: 32 * 1024, maxWrite: 64 * 1024, periodicFlush: 100 };

export interface Log {
  readonly logger: pino.Logger;
  /** A whole line of another process. */
  write(line: string): void;
  /** Waits, for a bounded time, until all lines are written. Nothing may be logged afterwards. */
  finish(): Promise<void>;
}

/** JSON lines on stderr. A slow or absent reader costs log lines, never requests or unbounded memory. */
export function openLog(level: string): Log {
  // Asking process.stderr for its descriptor also makes a pipe non-blocking, so no write can hang an exit.
  const { fd } = process.stderr;
  const destination = pino.destination({ fd, sync: false, maxLength: MAX_BUFFERED_BYTES, ...BATCHING });
  const write = (line: string): void => void destination.write(Buffer.from(line) as unknown as string);
  const logger = pino({ level, timestamp: cachedIsoTime() }, { write });

  let droppedLines = 0;
  destination.on("drop", () => droppedLines++);
  destination.on("drain", () => {
    if (droppedLines === 0) return;
    logger.warn({ droppedLines }, "log lines were dropped because stderr was not read quickly enough");
    droppedLines = 0;
  });

  async function finish(): Promise<void> {
    logger.level = "silent";
    const drained = once(destination, "drain", { signal: AbortSignal.timeout(FLUSH_MILLISECONDS) });
    // An idle stream drains only after a write.
    Object.assign(destination, { minLength: 0 });
    write("");
    // Left alive, pino would retry the stuck pipe at exit for ever.
    await drained.catch(() => {
      destination.destroy();
    });
  }

  return { logger, write, finish };
}

/** The replies of one batch are logged within the same few milliseconds, and formatting a date is slow. */
function cachedIsoTime(): () => string {
  let [formattedAt, text] = [0, ""];
  return () => {
    const now = Date.now();
    if (now !== formattedAt) [formattedAt, text] = [now, pino.stdTimeFunctions.isoTime()];
    return text;
  };
}
