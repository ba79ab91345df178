import { PGlite, protocol, type messages } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import type { Result } from "../driver.js";
import { isFatal, reasonOf } from "../errors.js";
import type { WireValue } from "../values.js";
import { diskSync } from "./disk-sync.js";
import { noTimers } from "./no-timers.js";
import { readResult } from "./read-result.js";

const { serialize } = protocol;
const DESCRIBE_AND_EXECUTE = Buffer.concat([serialize.describe({ type: "P" }), serialize.execute()]);
const LAST_MESSAGES = new Set(["commandComplete", "emptyQuery", "error"]);

const SETTINGS = [
  // The default, fdatasync, is a stub in PGlite.
  "wal_sync_method=fsync",
  "min_wal_size=32MB",
  "max_wal_size=128MB",
  "timezone=UTC",
];
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
  ...SETTINGS.flatMap((setting) => ["-c", setting]),
];

/**
 * One running PGlite, for one caller at a time. It is spoken to in the wire protocol, which skips
 * its own value conversions and the round trip that it spends on learning parameter types.
 */
export class Engine {
  readonly #pglite: PGlite;
  /** Once set, the engine's memory cannot be trusted and it must never run again. */
  crash: Error | undefined;

  private constructor(pglite: PGlite) {
    this.#pglite = pglite;
  }

  static async start(directory: string | undefined): Promise<Engine> {
    let complaint: string | undefined;
    const onStderr = (line: string): boolean => {
      complaint ??= /(?:FATAL|PANIC):\s+(.*)/.exec(line)?.[1];
      return false;
    };
    const options = { startParams: START_PARAMS, extensions: { vector, diskSync, noTimers }, onStderr };
    try {
      return new Engine(await keepingExitCode(() => PGlite.create({ ...options, dataDir: directory })));
    } catch (cause) {
      throw new Error(complaint ?? reasonOf(cause), { cause });
    }
  }

  async run(text: string, values: WireValue[]): Promise<Result> {
    if (values.length === 0) return readResult(await this.#send(serialize.query(text), true));
    const request = [serialize.parse({ text }), serialize.bind({ values }), DESCRIBE_AND_EXECUTE];
    const replies = await this.#send(Buffer.concat(request), true);
    // Sync commits. It goes apart because PGlite would run it even after a crash in mid-statement.
    return readResult(replies.concat(await this.#send(serialize.sync(), false)));
  }

  async close(): Promise<void> {
    // A clean shutdown writes memory to disk; after a crash only the log can be trusted.
    if (this.crash) (this.#pglite.Module.FS as { quit(): void }).quit();
    else await keepingExitCode(() => this.#pglite.close());
  }

  async #send(request: Uint8Array, isStatement: boolean): Promise<messages.BackendMessage[]> {
    try {
      const replies = await keepingExitCode(() =>
        this.#pglite.execProtocolStream(request, { syncToFs: false, throwOnError: false }),
      );
      const fatal = replies.find(isFatal);
      if (fatal instanceof Error) throw fatal;
      // PGlite swallows a trap in the WASM, which then shows only as a missing answer.
      if (isStatement && !replies.some(({ name }) => LAST_MESSAGES.has(name))) {
        throw new Error("the engine stopped without an answer");
      }
      return replies;
    } catch (error) {
      this.crash = error instanceof Error ? error : new Error(reasonOf(error));
      throw this.crash;
    }
  }
}

/** Emscripten reports its own exits through `process.exitCode`, which is ours to set. */
async function keepingExitCode<T>(work: () => Promise<T>): Promise<T> {
  const { exitCode } = process;
  try {
    return await work();
  } finally {
    process.exitCode = exitCode;
  }
}
