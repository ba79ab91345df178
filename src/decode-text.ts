import { TextDecoder, getBOMEncoding } from "@exodus/bytes/encoding.js";

// Making a decoder costs more than decoding a request does.
const decodeUtf8 = decodingWith(new TextDecoder("utf-8", { fatal: true }));

/**
 * As on the web: a byte-order mark decides, then `charset`, then UTF-8. Throws a RangeError for an unknown charset,
 * and a TypeError for invalid bytes, which the library's `legacyHookDecode` would replace without a word.
 */
export function decodeText(bytes: Uint8Array, charset = "utf-8"): string {
  return (charset === "utf-8" && !getBOMEncoding(bytes) ? decodeUtf8 : decoderFor(bytes, charset))(bytes);
}

/** The same for a text that comes in pieces, whose first two bytes or more are `start`. */
export function decoderFor(
  start: Uint8Array,
  charset = "utf-8",
): (bytes?: Uint8Array, options?: { stream: boolean }) => string {
  return decodingWith(new TextDecoder(getBOMEncoding(start) ?? charset, { fatal: true }));
}

function decodingWith(decoder: InstanceType<typeof TextDecoder>): ReturnType<typeof decoderFor> {
  return (bytes, options) => {
    try {
      return decoder.decode(bytes, options);
    } catch (cause) {
      throw new TypeError(`not valid ${decoder.encoding.toUpperCase()} text`, { cause });
    }
  };
}
