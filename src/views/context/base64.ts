const SHORTEST_DECLARED = 256;
/** Anything shorter could be a key or a signature that the reader needs. */
const SHORTEST_UNDECLARED = 1024;
const BASE64 = new RegExp(`(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{${SHORTEST_DECLARED}}[A-Za-z0-9+/]*={0,2}`, "g");
const DECLARES_BASE64 =
  /(?:;base64,|"base64","data":"|media_?type":"[^"]*","data":"|mime_?type":"[^"]*","data":")$/i;
const DECLARATION_CHARACTERS = 128;

/** JSON text with a placeholder for each image or other file in base64, which tells a model nothing. */
export function withoutBase64(text: string): string {
  return text.replace(BASE64, (run, at: number) => {
    const isDeclared = DECLARES_BASE64.test(text.slice(Math.max(at - DECLARATION_CHARACTERS, 0), at));
    const looksEncoded =
      run.length >= SHORTEST_UNDECLARED && [/[G-Z]/, /[g-z]/, /\d/].every((kind) => kind.test(run));
    if (!isDeclared && !looksEncoded) return run;
    // The run may begin with the rest of an escape, such as \n.
    const escaped = text[at - 1] === "\\" ? run.slice(0, run.startsWith("u") ? 5 : 1) : "";
    return `${escaped}[${Buffer.byteLength(run.slice(escaped.length), "base64")} bytes of base64, not shown]`;
  });
}
