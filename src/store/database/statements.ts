/** A comment, a quoted text, or the end of a statement. */
const TOKEN = /--.*|'[^']*'|"[^"]*"|(\$\w*\$)[^]*?\1|;/g;

/** Splits a script of ours. It must have no block comment, no `\'` and no `BEGIN ATOMIC`. */
export function statementsOf(script: string): string[] {
  const ends = [...script.matchAll(TOKEN)].filter(([token]) => token === ";").map(({ index }) => index + 1);
  return [0, ...ends].map((start, n) => script.slice(start, ends[n])).filter((text) => text.trim() !== "");
}
