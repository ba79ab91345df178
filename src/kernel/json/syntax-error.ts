import { JsonError, lineAndColumn } from "./error.js";

const COMMON_SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^'/, `found a single quote. Use double quotes ("), and check that your shell keeps them`],
  [/^[“”„‘’]/, `found a curly quote. Use straight double quotes (")`],
  [/^(\/[/*]|#)/, "JSON has no comments. Remove the comment"],
  [/^[-+]?(NaN|Infinity|nan|inf)\b/, "JSON has no NaN or Infinity. Send null or a string"],
  [
    /^(True|False|None|TRUE|FALSE|NULL)\b/,
    "write true, false and null in lower case. In Python, use json.dumps",
  ],
  [/^undefined\b/, "JSON has no undefined. Send null or leave the member out"],
  [/^```/, "found a Markdown code fence. Send only the JSON inside it"],
  [/^[\u00a0\u2000-\u200d\u202f\u2060\u3000\ufeff]/, "found an invisible or non-breaking space. Remove it"],
];

export function syntaxError(text: string, offset: number, advice: string): JsonError {
  return new JsonError("syntax", `Invalid JSON at ${lineAndColumn(text, offset)}: ${advice}.`);
}

export function unexpected(text: string, offset: number, expected: string): JsonError {
  if (offset >= text.length) {
    const advice = text.trim() === "" ? "the text is empty" : "the text ends early";
    return syntaxError(text, offset, `${advice}; expected ${expected}`);
  }
  const ahead = text.slice(offset, offset + 16);
  const slip = COMMON_SLIPS.find(([pattern]) => pattern.test(ahead));
  return syntaxError(text, offset, slip?.[1] ?? `expected ${expected}`);
}

/** Explains why the string that opens at `start` does not parse. */
export function badString(text: string, start: number, end: number): JsonError {
  for (let at = start + 1; at < end; at += 1) {
    if (text.charCodeAt(at) < 0x20) {
      const advice =
        "a string holds a raw line break or control character. Close the string, or escape it (\\n, \\t)";
      return syntaxError(text, at, advice);
    }
    if (text[at] !== "\\") continue;
    if (!/^(["\\/bfnrt]|u[0-9a-fA-F]{4})/.test(text.slice(at + 1, at + 6))) {
      return syntaxError(text, at, "a string holds an unknown escape. Write a backslash as \\\\");
    }
    at += 1;
  }
  return syntaxError(text, start, `this string is never closed. End it with a straight double quote (")`);
}
