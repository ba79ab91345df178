import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { EXIT, Failure } from "./failure.js";

/** A file's text; `-` is stdin. */
export async function readText(file: string): Promise<string> {
  const bytes = await buffer(file === "-" ? process.stdin : createReadStream(file));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(
      EXIT.usage,
      `${file === "-" ? "The input" : file} is not UTF-8 text. Save it as UTF-8.`,
    );
  }
}
