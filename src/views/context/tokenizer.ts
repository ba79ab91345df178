import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";

export const encodings = ["o200k_base", "cl100k_base"] as const;
export type Encoding = (typeof encodings)[number];

/** No token of these encodings is longer. */
const LONGEST_TOKEN_BYTES = 128;

/** A longer text could take long enough to hold up other requests, so a worker thread counts it. */
const INLINE_CHARACTERS = 16_384;
const CACHED_WORDS = 2000;
const WORKER_IDLE_MS = 30_000;

// A marker such as <|endoftext|> in stored text is text.
const AS_TEXT = { disallowedSpecial: new Set<string>() };

const WORKER_SOURCE = `
  const { parentPort } = require("node:worker_threads");
  parentPort.on("message", ({ file, text, most, options }) => {
    const encoding = require(file);
    parentPort.postMessage(encoding.isWithinTokenLimit(text, most, options));
    encoding.clearMergeCache();
  });`;

// Loaded on first use: each table takes tens of megabytes.
const loaders = {
  o200k_base: () => import("gpt-tokenizer/encoding/o200k_base"),
  cl100k_base: () => import("gpt-tokenizer/encoding/cl100k_base"),
};

/** The text's tokens, or Infinity as soon as they are known to be more than `most`. */
export type CountTokens = (text: string, most: number) => Promise<number>;

const cacheClearers = new Set<() => void>();

/** Each encoding remembers the last words that it counted. */
export function forgetCountedWords(): void {
  for (const clear of cacheClearers) clear();
}

export async function tokenCounter(encoding: Encoding): Promise<CountTokens> {
  const { isWithinTokenLimit, setMergeCacheSize, clearMergeCache } = await loaders[encoding]();
  cacheClearers.add(clearMergeCache);
  setMergeCacheSize(CACHED_WORDS);
  return async (text, most) => {
    if (text.length > most * LONGEST_TOKEN_BYTES) return Infinity;
    const inline = text.length <= INLINE_CHARACTERS;
    const tokens = inline
      ? isWithinTokenLimit(text, most, AS_TEXT)
      : await background.count(encoding, text, most);
    return tokens === false ? Infinity : tokens;
  };
}

class BackgroundCounter {
  private worker: Worker | undefined;
  private idle: NodeJS.Timeout | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  count(encoding: Encoding, text: string, most: number): Promise<number | false> {
    const counted = this.turn.then(() => this.run(encoding, text, most));
    this.turn = counted.catch(() => (this.worker = undefined));
    return counted;
  }

  private async run(encoding: Encoding, text: string, most: number): Promise<number | false> {
    clearTimeout(this.idle);
    const worker = (this.worker ??= new Worker(WORKER_SOURCE, { eval: true, execArgv: [] }));
    const file = createRequire(import.meta.url).resolve(`gpt-tokenizer/encoding/${encoding}`);
    worker.postMessage({ file, text, most, options: AS_TEXT });
    const [tokens] = (await once(worker, "message")) as [number | false];
    worker.unref();
    this.idle = setTimeout(() => {
      this.worker = undefined;
      void worker.terminate();
    }, WORKER_IDLE_MS).unref();
    return tokens;
  }
}

const background = new BackgroundCounter();
