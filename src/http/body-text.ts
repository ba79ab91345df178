import { TextDecoder } from "node:util";
import { JsonError } from "../kernel/json/index.js";

const UTF8 = new TextDecoder("utf-8", { fatal: true });
const BYTE_ORDER_MARKS = [
  ["utf-8", Buffer.of(0xef, 0xbb, 0xbf)],
  ["utf-16le", Buffer.of(0xff, 0xfe)],
  ["utf-16be", Buffer.of(0xfe, 0xff)],
] as const;

/** As on the web: a byte-order mark decides, then the charset parameter, then UTF-8. */
export function decodeBody(bytes: Buffer, contentType: string | undefined): string {
  const marked = BYTE_ORDER_MARKS.find(([, mark]) => mark.every((byte, index) => bytes[index] === byte));
  const decoder = decoderFor(marked?.[0] ?? /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType ?? "")?.[1]);
  try {
    if (decoder === UTF8) return decoder.decode(bytes);
    // Unless it streams, Node 20 reads windows-1252 as Latin-1 and loses the euro sign and curly quotes.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    throw new JsonError(
      "syntax",
      `The body is not valid ${decoder.encoding.toUpperCase()} text. Send it as UTF-8, or name its encoding, as in "Content-Type: application/json; charset=windows-1252".`,
    );
  }
}

function decoderFor(charset = "utf-8"): TextDecoder {
  if (charset === "utf-8") return UTF8;
  try {
    return new TextDecoder(charset, { fatal: true });
  } catch {
    throw new JsonError(
      "syntax",
      `The charset "${charset.slice(0, 40)}" is not supported. Send the body as UTF-8.`,
    );
  }
}
