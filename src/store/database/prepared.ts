/** By a statement's text. */
export const statementNames = new Map<string, string>();

/** Marks a constant statement as one to prepare once on each connection that has no pooler before Postgres. */
export function prepared(name: string, text: string): string {
  statementNames.set(text, name);
  return text;
}
