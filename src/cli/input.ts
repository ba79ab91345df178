import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { EXIT, Failure } from "./failure.js";

/** `-` is stdin. */
export function readBytes(file: string): Promise<Buffer> {
  return buffer(file === "-" ? process.stdin : createReadStream(file));
}

export async function readText(file: string): Promise<string> {
  const bytes = await readBytes(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(
      EXIT.usage,
      `${file === "-" ? "The input" : file} is not UTF-8 text. Save it as UTF-8.`,
    );
  }
}
