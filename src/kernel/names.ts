import { limits } from "./limits.js";

export const SYSTEM_AGENT = "system";
export const PERSON_PREFIX = "person:";
export const ARTIFACT_PREFIX = "artifact:";

/** Each function here returns what is wrong with its input, or undefined when nothing is. */
export function keyTextProblem(text: string, maxBytes: number): string | undefined {
  if (text === "") return "must not be empty";
  if (Buffer.byteLength(text) > maxBytes) return `is longer than ${maxBytes} bytes; shorten it`;
  if (/\p{Cc}/u.test(text)) return "must not contain control characters such as NUL, tab or a line break";
  if (!text.isWellFormed()) return "must not contain half of a surrogate pair";
  return undefined;
}

export function pathProblem(path: string): string | undefined {
  const problem = keyTextProblem(path, limits.pathBytes);
  if (problem) return problem;
  if (/^\/|\/\/|\/$/.test(path)) return "has an empty segment; remove the leading, trailing or doubled slash";
  // HTTP clients resolve these segments away, so such a field could not be named in a URL.
  if (/(^|\/)\.\.?(\/|$)/.test(path)) return 'must not have "." or ".." as a segment';
  if (path.startsWith(ARTIFACT_PREFIX))
    return `must not start with "${ARTIFACT_PREFIX}", which names an artifact`;
  return undefined;
}

/** Ids and agent names can stand as one segment of a path. */
export function nameProblem(name: string): string | undefined {
  const problem = keyTextProblem(name, limits.nameBytes);
  if (problem) return problem;
  if (/[/*{}]/.test(name)) return "must not contain /, *, { or }";
  if (name === "." || name === "..") return 'must not be "." or ".."';
  if (name !== name.trim()) return "must not start or end with a space";
  return undefined;
}

export function agentProblem(name: string): string | undefined {
  if (name === SYSTEM_AGENT)
    return `"${SYSTEM_AGENT}" is reserved for the server's own commits; choose another name`;
  if (name.startsWith("role:")) return 'must not start with "role:"; roles are given in a workflow\'s spec';
  return nameProblem(name);
}

/** A name, or a name's start followed by `*`. */
export function namePatternProblem(pattern: string): string | undefined {
  if (pattern === "*") return undefined;
  if (pattern.slice(0, -1).includes("*")) return "may have * only at its end";
  return nameProblem(pattern.endsWith("*") ? `${pattern.slice(0, -1)}_` : pattern);
}

export function matchesName(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : pattern === name;
}

/** A prefix matches whole segments; the empty one matches every path. */
export function isUnderPrefix(path: string, prefix: string): boolean {
  return prefix === "" || path === prefix || path.startsWith(`${prefix}/`);
}
